"""What may be written at the cursor, best first."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from irlens.checks.finding import Span
from irlens.checks.ir.scope import values_before, values_on_edge
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.editing.completion_place import Want, place_after
from irlens.features.glossary.intrinsics import INTRINSICS
from irlens.features.glossary.keywords import KEYWORDS
from irlens.features.glossary.opcodes import OPCODES, modifier
from irlens.features.navigation.outline import display_name
from irlens.ir.blocks import Block
from irlens.ir.module import Function, Module
from irlens.ir.parser import parse_type
from irlens.ir.types import PTR, PointerType, Type
from irlens.syntax.entities import EntityKind
from irlens.syntax.keywords import PRIMITIVE_TYPES, TAIL_MARKERS, TERMINATORS
from irlens.syntax.mentions import Role, last_mention, statement_start
from irlens.syntax.names import NAME, canonical_name, decode, name_text
from irlens.syntax.tokens import TokenKind, tokenize

MOST_OFFERS = 300

_TYPED = re.compile(rb'(?:[%@]"[^"]*|[%@]?[-\w$.]*)\Z')
_LONGEST_WORD = 2048  # bytes looked back over for the start of the word being typed
_OPCODE_PLACE = re.compile(
    rf"\s*(?:{NAME}:\s*)?(?P<result>%{NAME}\s*=\s*)?(?P<marker>(?:{'|'.join(TAIL_MARKERS)})\s+)?".encode()
)
_WITHOUT_RESULT = (TERMINATORS - {"invoke", "callbr", "catchswitch"}) | {"store", "fence"}
_UNFIT = 2
_PHI = re.compile(rb"[^;]*?\bphi\b")
_ENTRY_LABEL = re.compile(rf"[^,\]]*,\s*(%{NAME})".encode())
_TYPES = ("i1", "i8", "i16", "i32", "i64", "i128", *sorted(PRIMITIVE_TYPES - {"x86_mmx"}))
_FUNCTIONS = (EntityKind.DEFINE, EntityKind.DECLARE)


@dataclass(frozen=True, slots=True)
class Offer:
    text: str
    kind: Literal["value", "block", "function", "global", "type", "opcode", "keyword"]
    detail: str = ""  # a value's type
    source_name: str = ""
    documentation: str = ""
    prefix: str = ""  # written before the text: a type that is still missing


@dataclass(frozen=True, slots=True)
class Completions:
    span: Span  # what has been typed of the word
    offers: list[Offer]
    is_cut: bool  # so that typing more may bring others


def complete(analyzer: Analyzer, line: int, column: int) -> Completions | None:
    module, text = analyzer.module, analyzer.module.buffer.line(line)
    word = _word_before(text[:column])
    if word is None:
        return None
    start = column - len(word)
    buffer = module.buffer
    before = buffer.slice(buffer.offset_of(statement_start(buffer, line)), buffer.offset_of(line) + start)
    offers = list(_offers(module, line, before, decode(word), text[column:]))
    is_cut = len(offers) > MOST_OFFERS
    if is_cut:
        wanted = decode(word).lstrip('%@"').lower()
        offers = list(islice((offer for offer in offers if wanted in offer.text.lower()), MOST_OFFERS))
    function = module.function_at(line)
    return Completions(Span(line, start, column), [_with_source_name(analyzer, function, it) for it in offers], is_cut)


def _word_before(text: bytes) -> bytes | None:
    """None in a comment, a string or metadata."""
    tokens = list(tokenize(text))
    if tokens and tokens[-1].kind is TokenKind.COMMENT:
        return None
    tail = text[-_LONGEST_WORD:]
    if text.count(b'"') % 2:
        quote = text.rindex(b'"')
        return text[quote - 1 :] if text[quote - 1 : quote] in (b"%", b"@") else None
    match = _TYPED.search(tail[tail.rfind(b'"') + 1 :])
    word = match[0] if match else b""
    return None if text[: len(text) - len(word)].endswith((b"!", b"#")) else word


def _offers(module: Module, line: int, before: bytes, word: str, after: bytes) -> Iterator[Offer]:
    function = module.function_at(line)
    block = function.body.block_at(line - module.line_of(function)) if function else None
    is_in_body = function is not None and function.is_definition and line > module.line_of(function)
    is_name = word[:1] in ("%", "@")
    if is_in_body and (start := _OPCODE_PLACE.fullmatch(before)):
        yield from () if is_name else _opcodes(has_result=bool(start["result"]), is_marked=bool(start["marker"]))
        return
    place = place_after(before)
    if place.want is Want.WORD:
        yield from () if is_name else (_keyword(place.opcode, each) for each in place.words)
        return
    if place.want is Want.RESULT and function and not function.error:
        yield Offer(str(function.result), "type")
        return
    probe = last_mention(before + b" %_")
    role = probe.role if probe else Role.TYPE
    wanted = parse_type(decode(before[slice(*probe.type)])) if probe and probe.type else None
    wanted = PTR if place.want is Want.CALLEE else wanted  # The type before a callee is that of its result.
    is_phi = _PHI.match(before) is not None
    values: list[tuple[str, Type]] = []
    if function and is_in_body:
        values = list(_values(function, block, line - module.line_of(function), after if is_phi else None))
    if role is Role.TYPE and place.want is Want.ADDRESS:
        yield from _addresses(module, values, word)
    elif word[:1] == "@":
        yield from _globals(module, place.want)
    elif role is Role.TYPE:
        yield from _types(module, word)
    elif function and role is Role.BLOCK:
        blocks = block.predecessors if block and is_phi else function.body.blocks[1:]
        yield from (Offer(each.label, "block") for each in blocks)
    else:
        values.sort(key=lambda value: _misfit(value[1], wanted))
        yield from (Offer(name, "value", str(t)) for name, t in values if _misfit(t, wanted) < _UNFIT)
        yield from _globals(module, place.want) if not word and isinstance(wanted, PointerType) else ()
        yield from (Offer(name, "value", str(t)) for name, t in values if _misfit(t, wanted) == _UNFIT)


def _opcodes(has_result: bool, is_marked: bool) -> Iterator[Offer]:
    for opcode, entry in OPCODES.items():
        if (opcode == "call" or not is_marked) and not (has_result and opcode in _WITHOUT_RESULT):
            yield Offer(opcode, "opcode", documentation=entry.text)


def _keyword(opcode: str, word: str) -> Offer:
    entry = modifier(opcode, word) or KEYWORDS.get(word)
    return Offer(word, "keyword", documentation=entry.text if entry else "")


def _types(module: Module, word: str) -> Iterator[Offer]:
    yield from () if word[:1] == "%" else (Offer(name, "type") for name in _TYPES)
    yield from (Offer(name, "type") for name in module.type_names())


def _addresses(module: Module, values: list[tuple[str, Type]], word: str) -> Iterator[Offer]:
    """The address's type is not written yet, so each pointer brings its own."""
    if word[:1] == "@":
        yield from (replace(offer, prefix="ptr ") for offer in _globals(module, Want.ADDRESS))
        return
    yield from () if word[:1] == "%" else [Offer("ptr", "type")]
    yield from (Offer(name, "value", str(t), prefix=f"{t} ") for name, t in values if isinstance(t, PointerType))
    yield from (offer for offer in _types(module, word) if offer.text != "ptr")  # for typed pointers


def _values(function: Function, block: Block | None, line: int, phi_rest: bytes | None) -> Iterable[tuple[str, Type]]:
    if block is None:
        return [(parameter.name, parameter.type) for parameter in function.parameters]
    if phi_rest is None:
        return values_before(function, block, line)
    # Until the entry names its block, any edge may be meant.
    label = _ENTRY_LABEL.match(phi_rest)
    source = function.body.by_label.get(canonical_name(decode(label[1]))) if label else None
    sources = [source] if source else block.predecessors
    return dict.fromkeys(value for each in sources for value in values_on_edge(function, each, block))


def _misfit(t: Type, wanted: Type | None) -> int:
    return 0 if t is wanted else 1 if type(t) is type(wanted) else _UNFIT


def _globals(module: Module, want: Want) -> Iterator[Offer]:
    names = {e.name: e.kind for e in module.entities(*_FUNCTIONS, EntityKind.GLOBAL, EntityKind.ALIAS) if e.name}
    functions = [Offer(name, "function") for name, kind in names.items() if kind in _FUNCTIONS]
    data = [Offer(name, "global") for name, kind in names.items() if kind not in _FUNCTIONS]
    if want is not Want.CALLEE:  # An intrinsic has no address.
        yield from (offer for offer in data + functions if not offer.text.startswith("@llvm."))
        return
    yield from functions
    for name, entry in INTRINSICS.items():
        if f"@llvm.{name}" not in names and not name.startswith("dbg."):
            yield Offer(f"@llvm.{name}", "function", documentation=entry.text)
    yield from data


def _with_source_name(analyzer: Analyzer, function: Function | None, offer: Offer) -> Offer:
    if offer.kind in ("function", "global"):
        name = display_name(offer.text)
        return offer if name == name_text(offer.text) else replace(offer, source_name=name)
    if offer.kind != "value" or function is None:
        return offer
    facts, instruction = analyzer.facts(function), function.body.definitions.get(offer.text)
    fact = facts.of(instruction) if instruction else facts.of_parameter(offer.text)
    if not (fact and fact.expr):
        return offer
    is_address = instruction is not None and fact.role in ("variable", "address") and fact.language != "fortran"
    return replace(offer, source_name="&" * is_address + fact.expr)
