"""One word's meaning."""

from dataclasses import dataclass

_LANGREF = "https://llvm.org/docs/LangRef.html"


@dataclass(frozen=True, slots=True)
class Entry:
    kind: str  # "instruction", "flag", "function attribute"
    text: str
    anchor: str

    @property
    def url(self) -> str:
        return f"{_LANGREF}#{self.anchor}"


def section(kind: str, anchor: str, texts: dict[str, str]) -> dict[str, Entry]:
    """Entries that share a place in the Language Reference. A `{}` in the anchor stands for the word."""
    return {
        word: Entry(kind, text, anchor.format(word.replace("_", "-").replace(".", "-"))) for word, text in texts.items()
    }
