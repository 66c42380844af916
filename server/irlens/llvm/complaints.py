"""Splits what LLVM's verifier prints into complaints: each a sentence, and then the IR that it is about."""

import re
from dataclasses import dataclass, field

from irlens.syntax.names import NAME

_QUOTED_LENGTH = 200
_TYPE = r"(?:ptr|label|token|half|bfloat|float|double|\w*fp\d+|i\d+|target|[%<\[{])"
# An instruction or a type, a node, a global or a comdat, an operand with its type, the module, or a lone attribute.
_QUOTATION = re.compile(
    rf"\s|#dbg_\w+\(|!\d+ = |!\w*[({{\"]|<0x|[@$]{NAME} = "
    rf"|{_TYPE}(?:.* )?[%@]{NAME}$|(?!label|token){_TYPE}[ (]|; |\S+$"
)


@dataclass(slots=True)
class Complaint:
    headline: str
    quotations: list[str] = field(default_factory=list)

    def text(self, is_placed: bool) -> str:
        """Where its line is not known, the quotation is all that the user has to go by."""
        quoted = "" if is_placed else " ".join(" ".join(self.quotations).split())[:_QUOTED_LENGTH]
        return f"{self.headline} {quoted}".rstrip()


def complaints_in(output: str) -> list[Complaint]:
    complaints: list[Complaint] = []
    for line in filter(None, output.split("\n")):
        if complaints and _QUOTATION.match(line):
            complaints[-1].quotations.append(line)
        else:
            complaints.append(Complaint(line.strip()))
    return complaints
