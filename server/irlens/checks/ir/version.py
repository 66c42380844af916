"""IR from another release of LLVM than the one that irlens knows."""

import re
from dataclasses import replace
from weakref import WeakKeyDictionary

from irlens.checks.finding import Finding, Rule, Span
from irlens.checks.ir.subject import report
from irlens.ir.module import Module
from irlens.syntax.tokens import Token, TokenKind
from irlens.syntax.vocabulary import is_new_word

KNOWN = 22  # the release that llvmlite bundles
NEWER = "newer syntax"  # the subject of such findings

RULE = Rule(
    "llvm-version",
    "information",
    "The syntax belongs to an older or newer LLVM",
    f"""\
irlens reads the syntax of LLVM 14 to 23, and bundles LLVM {KNOWN}. That rejects some syntax that older releases print,
and knows nothing of what newer ones add. Neither is a fault in the file, so it is reported as a note, and LLVM's
verifier gives no verdict on the rest.

```llvm
store double +inf, ptr %p
```

A file counts as newer if it names a later clang or flang, or has syntax that came with LLVM 23. `irlens check` then
uses an `llvm-as` of such a release if there is one on `PATH`. In an editor, set `llvmAs`.

In a file that names no release, a word that is like none of IR may be new or a mistake. That is a warning.
""",
)

_RELEASE = re.compile(r"(?:clang|flang(?:-new)?|LLVM) version (\d{1,3})\.")
_OF_23 = re.compile(
    r"f0x\w+|[-+](?:inf|qnan|s?nan\(.*)|[-+]?0x\w+\..*|b\d+|elementwise|denormal_fpenv|prefalign|nooutline|noipa|flatten"
)
# What a search of the whole text can find quickly.
_SIGNS_OF_23 = (b" f0x", b" +inf", b" -inf", b" +qnan", b"module asm(", b" denormal_fpenv(")
_MOST_SIGNS = 20  # of each, that are looked at: strings and comments may hold any number
_PRINTED_FLOAT = re.compile(r"-?\d\.\d{6,}e[-+]\d+")
_FLOAT_TYPE = re.compile(rb"\b(?:half|bfloat|float|x86_fp80|fp128|ppc_fp128)\b")
_HAS_SIGNS: WeakKeyDictionary[Module, tuple[int, bool]] = WeakKeyDictionary()


def release_of(module: Module) -> int | None:
    """That of the newest compiler which had a hand in the module."""
    metadata = module.metadata
    idents = (item for node in map(metadata.node, metadata.named("llvm.ident")) if node for item in node.items)
    producers = (node.fields.get("producer") for node in map(metadata.node, metadata.named("llvm.dbg.cu")) if node)
    found = (_RELEASE.search(text) for text in (*idents, *producers) if isinstance(text, str))
    return max((int(match[1]) for match in found if match), default=None)


def is_newer(module: Module) -> bool:
    release = release_of(module)
    if release is not None:
        return release > KNOWN
    if _HAS_SIGNS.get(module, (None,))[0] != module.generation:
        _HAS_SIGNS[module] = module.generation, any(_has_sign(module, sign) for sign in _SIGNS_OF_23)
    return _HAS_SIGNS[module][1]


def _has_sign(module: Module, sign: bytes) -> bool:
    at = -1
    for _ in range(_MOST_SIGNS):
        if (at := module.buffer.data.find(sign, at + 1)) < 0:
            break
        if _has_syntax_of_23(module, module.buffer.line_of(at)):
            return True
    return False


def _has_syntax_of_23(module: Module, line: int) -> bool:
    tokens = module.tokens(line)
    words = (token.text for token in tokens if token.kind in (TokenKind.NUMBER, TokenKind.WORD, TokenKind.TYPE))
    return any(map(_OF_23.fullmatch, words)) or [token.text for token in tokens[:3]] == ["module", "asm", "("]


def of_unread_line(module: Module, complaint: str, span: Span, is_sure: bool) -> Finding | None:
    """For a line that irlens cannot read, if a newer LLVM might. Unless `is_sure`, it looks like a misspelling."""
    if is_newer(module):
        return newer(module, complaint, span)
    tokens = [token for token in module.tokens(span.line) if token.kind is not TokenKind.COMMENT]
    words = [token.text for token in tokens if _is_new(token)]
    # Prose has many such words, and a line that is being typed has nothing after its last.
    is_code = any(token.kind not in (TokenKind.WORD, TokenKind.PUNCTUATION) for token in tokens[-3:])
    is_whole = is_code and tokens[-1].text not in (",", "=") and not (tokens[-1].text in words and len(tokens) <= 3)
    return _doubt(module, words[0], complaint, span) if is_sure and is_whole and 0 < len(words) <= 3 else None


def of_rejected_token(module: Module, complaint: str, span: Span) -> Finding | None:
    """For what LLVM's parser rejects, if a newer one might not."""
    if is_newer(module) or _has_syntax_of_23(module, span.line):
        return newer(module, complaint, span)
    token = module.token_at(module.buffer.offset_of(span.line) + (span.start or 0))
    if token and complaint.startswith("floating point constant") and _FLOAT_TYPE.search(module.buffer.line(span.line)):
        # A literal no longer has to be exact. Only LLVM itself writes one in this form.
        return (
            newer(module, complaint, span)
            if any(_PRINTED_FLOAT.fullmatch(it.text) for it in module.tokens(span.line))
            else None
        )
    is_new = token is not None and (_is_new(token) or token.text.startswith(("DW_", "DIFlag", "DISPFlag")))
    return _doubt(module, token.text, complaint, span) if token and is_new else None


def _is_new(token: Token) -> bool:
    word = token.text.strip("!#:")
    is_word = token.kind in (TokenKind.WORD, TokenKind.FIELD, TokenKind.RECORD) or token.text.startswith("!DI")
    return is_word and word.isidentifier() and not word.startswith(("DW_", "DIFlag", "DISPFlag")) and is_new_word(word)


def _doubt(module: Module, word: str, complaint: str, span: Span) -> Finding | None:
    if release_of(module) is not None:
        return None
    message = f"{word.rstrip(':')} is a mistake, or syntax newer than LLVM {KNOWN}'s: {complaint}"
    return Finding(RULE.code, "warning", message, span, subject=NEWER)


def newer(module: Module, complaint: str, span: Span) -> Finding:
    release = release_of(module) or 0
    origin = f"is from LLVM {release}, and may use" if release > KNOWN else "uses"
    message = f"this file {origin} syntax newer than LLVM {KNOWN}'s: {complaint}"
    return replace(report(RULE, message, span), subject=NEWER)


def older(complaint: str, span: Span) -> Finding:
    return report(RULE, f"this is syntax of an older LLVM, which LLVM {KNOWN} does not read: {complaint}", span)
