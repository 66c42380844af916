"""The hover of a value: the answer as a declaration, then its layout, its source line, and how it is known."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

from irlens.debuginfo.spelling import canonical, declare, spell
from irlens.debuginfo.types import Alias, Array, Pointer, SourceType
from irlens.engine.facts.model import Allocation, Argument, Descriptor, Fact, SourceObject
from irlens.features.common.markup import WIDTH, Code, Section, Text, table
from irlens.features.common.phrases import (
    argument_texts,
    bounds,
    call_text,
    constant_text,
    contents_text,
    counted,
    descriptor_bounds,
    descriptor_text,
    has_variable_bounds,
    hidden_text,
    loops_around,
    result_text,
    statement_text,
)
from irlens.features.common.temporaries import cure, explanation
from irlens.features.hover.descriptors import descriptor_table
from irlens.features.types.layouts import layout_of_source, render
from irlens.ir.values import Instruction

_FENCES = {"c": "c", "c++": "cpp", "fortran": "fortran", "rust": "rust", "llvm": "llvm"}
_BASES = {"declared": "declared in the debug info", "inferred": "inferred from how it is used"}
_MOST_ROWS = 24
_MOST_DESCRIPTORS = 6


def code(text: str, language: str) -> Code:
    return Code(text, _FENCES.get(language, "text"))


def _wrapped(lines: list[str]) -> Code:
    """An editor would cut a long line of a code block, or wrap it to the margin."""
    return Code(
        "\n".join(
            textwrap.fill(line, WIDTH, subsequent_indent=" " * 6, break_on_hyphens=False, max_lines=4, placeholder=" …")
            for line in lines
        )
    )


def answer(fact: Fact, instruction: Instruction | None) -> Iterator[Section]:
    """What the value is. Nothing, if all that is known of it is where it came from."""
    if headline := list(_headline(fact, instruction)):
        yield code("\n".join(headline), fact.language)
    if statement := statement_text(fact.for_user or fact, instruction):
        yield code(textwrap.fill(statement, WIDTH, subsequent_indent="    ", break_on_hyphens=False), fact.language)
    if details := list(_details(fact)):
        yield _wrapped(details)
    if instruction and fact.arguments and fact.role == "call":
        is_in_headline = bool(fact.callee) and not headline[0].endswith("(…)")
        if not is_in_headline or any(a.parameter or a.type or a.points_into or a.copy_in for a in fact.arguments):
            yield _arguments(fact.arguments, argument_texts(fact, instruction))
    if fact.allocation and fact.allocation.temporary:
        yield Text(" ".join(filter(None, [explanation(fact.allocation.temporary), cure(fact.allocation)])))
    for sentence in (*fact.notes, fact.unknown):
        if sentence:
            yield Text(sentence)
    yield from _layouts(fact)


def evidence(fact: Fact) -> Iterator[Section]:
    if fact.basis:
        yield Text(f"{fact.basis}: {fact.evidence}" if fact.evidence else _BASES[fact.basis])


def _headline(fact: Fact, instruction: Instruction | None) -> Iterator[str]:
    if fact.role == "call" and fact.callee and instruction:
        callee, texts = call_text(fact, instruction)
        call = f"{callee}({', '.join(texts)})"
        yield call if len(call) <= WIDTH or not texts else f"{callee}(…)"
    value = f" = {result_text(fact, instruction)}" if fact.constant is not None and instruction else ""
    name = fact.user_expr or fact.expr
    if name and fact.type and fact.user_expr and isinstance(fact.type, Alias) and fact.type.name.startswith("std::_"):
        yield declare(fact.type.bare, name) + value  # the typedef belongs to a class that the user never names
    elif name and fact.type:
        yield declare(fact.type, name, _bounds(fact)) + value
    elif name:
        yield name + value
    elif value and instruction and instruction.result:
        yield instruction.result + value
    elif fact.type and not (fact.candidates or fact.covers):
        yield declare(fact.type, "?")
    elif fact.descriptors and fact.role != "call":
        yield descriptor_text(fact.descriptors[0])


def _bounds(fact: Fact) -> list[str] | None:
    """What the declared type leaves open, as far as it is known here."""
    array = fact.type and fact.type.bare
    if not isinstance(array, Array) or not (array.attribute or has_variable_bounds(array)):
        return None
    if fact.allocation and fact.allocation.shape:
        return bounds(fact.allocation, fact.language)
    descriptor = own_descriptor(fact)
    return descriptor_bounds(descriptor) if descriptor and descriptor.bounds else None


def own_descriptor(fact: Fact) -> Descriptor | None:
    """The descriptor of the object that the fact names."""
    return next((descriptor for descriptor in fact.descriptors if descriptor.expr == fact.expr), None)


def _details(fact: Fact) -> Iterator[str]:
    if fact.summary:
        yield fact.summary
    if fact.descriptor_field:
        yield fact.descriptor_field
    if fact.user_expr and fact.expr:
        yield f"exactly: {fact.expr}"
    if fact.allocation and fact.allocation.temporary:
        yield hidden_text(fact.allocation, fact.language) + loops_around(fact.allocation)
    if fact.allocation and not own_descriptor(fact):
        is_declared = fact.expr and fact.type and fact.allocation.storage != "heap"
        yield _allocation(replace(fact.allocation, element=None) if is_declared else fact.allocation, fact.language)
    elif fact.type and fact.language != "fortran" and _resolves_typedef(fact.type):
        yield f"{spell(fact.type)} is {canonical(fact.type)}"
    yield from _listed("one of", fact.candidates)
    yield from _listed("covers", fact.covers)


def _resolves_typedef(source_type: SourceType) -> bool:
    """Whether the canonical spelling tells more, and does not just drop qualifiers."""
    return not set(canonical(source_type).replace("*", " ").split()) <= set(
        spell(source_type).replace("*", " ").split()
    )


def _allocation(allocation: Allocation, language: str) -> str:
    where = f"{allocation.storage}, from {allocation.allocator}" if allocation.allocator else allocation.storage
    parts = [contents_text(allocation, language)]
    if allocation.bytes is not None and not parts[0].endswith(size := counted(allocation.bytes, "byte")):
        parts.append(size)
    return f"{where}: {', '.join(parts)}" if parts[0] else where


def _listed(title: str, objects: list[SourceObject]) -> Iterator[str]:
    if objects:
        yield title
        yield from table([[each.expr, spell(each.type) if each.type else ""] for each in objects[:_MOST_ROWS]], "<<")
    if len(objects) > _MOST_ROWS:
        yield f"  and {len(objects) - _MOST_ROWS} more"


def _arguments(arguments: list[Argument], texts: list[str]) -> Code:
    """One line for each, and an indented line for what lies behind it."""
    labels = [argument.parameter or str(at) for at, argument in enumerate(arguments, 1)]
    width = max(map(len, labels))
    lines = []
    for label, text, argument in zip(labels, texts, arguments, strict=False):
        if argument.constant is not None and text != (value := constant_text(argument.constant)):
            text += f" = {value}"
        line = f"{label:<{width}}  {text}" + (f": {spell(argument.type)}" if argument.type else "")
        lines += [line, *(f"{'':<{width}}    {behind}" for behind in _behind(argument))]
    return _wrapped(lines)


def _behind(argument: Argument) -> Iterator[str]:
    if argument.copy_in:
        yield "a contiguous copy, made for this call"
    pointer = argument.type and argument.type.bare
    if argument.pointee and isinstance(pointer, Pointer) and pointer.target.bare is not argument.pointee.bare:
        yield f"points to {spell(argument.pointee)}"
    if (into := argument.points_into) and into.expr and not argument.descriptor:
        language = into.allocation.element.language if into.allocation and into.allocation.element else "c"
        is_whole = into.offset == 0 and (argument.expr or "").removeprefix("&") == into.expr
        if not (is_whole and (argument.whole or not into.allocation)):
            where = "in" if into.offset is None else f"at byte {into.offset} of"
            what = f" ({_allocation(into.allocation, language)})" if into.allocation else ""
            yield f"{where} {into.expr}{what}"


def _layouts(fact: Fact) -> Iterator[Section]:
    own = own_descriptor(fact) if fact.role != "call" else None
    for descriptor in fact.descriptors[:_MOST_DESCRIPTORS]:
        if descriptor is own:
            yield descriptor_table(descriptor, None if fact.descriptor_field else fact.container)
        else:
            yield descriptor_table(descriptor, None, f"descriptor of {descriptor.expr or descriptor.operand}")
    if fact.descriptors:
        return
    source_type, mark = laid_out(fact)
    if layout := source_type and layout_of_source(source_type):
        yield Code(render(layout, mark))


def laid_out(fact: Fact) -> tuple[SourceType | None, int | None]:
    """The type whose layout explains a fact, and the offset to mark in it."""
    if fact.allocation and fact.allocation.storage == "heap":
        return fact.allocation.element, None
    if fact.container:
        return fact.container.type, fact.container.offset
    source_type = fact.type and fact.type.bare
    if isinstance(source_type, (Pointer, Array)):
        return source_type.target, None
    return source_type, None
