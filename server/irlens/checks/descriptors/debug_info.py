"""Debug info that reads a descriptor wrongly."""

from collections.abc import Iterator
from itertools import dropwhile, takewhile

from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Related, Rule, Span
from irlens.checks.literals import replacement, token_span
from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import Array, DescriptorBound, SourceType
from irlens.engine.interpretation.descriptor_cells import EXTENT, LOWER, STRIDE
from irlens.engine.places.descriptor_fields import declared_rank, label
from irlens.engine.unit import Unit
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.descriptor import DescriptorLayout, layout_for, layout_of
from irlens.ir.module import GlobalVariable
from irlens.ir.values import Node, Ref

RULE = Rule(
    "descriptor-debug-info",
    "warning",
    "Debug info reads a bound from the wrong field, or for a rank that the descriptor does not have",
    """\
A debugger finds an array's bounds by the offsets in its subranges. For dimension `d`, from 0, the lower bound is at
`24+24d`, the count at `32+24d` and the stride at `40+24d`, and there is one subrange for each dimension. With any other
it shows the wrong elements, though the program runs correctly.

```llvm
!12 = !DISubrange(count: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 40, DW_OP_deref))
; the extent of dim 1 is at offset 32, but the debug info reads it from 40, the stride of dim 1
```
""",
)

_FIELDS = {LOWER: "lowerBound:", EXTENT: "count:", STRIDE: "stride:"}


def check_module(unit: Unit) -> Iterator[Finding]:
    """Arrays share their subranges, so each is reported once."""
    reported = set()
    for node in unit.module.metadata.search(b"dataLocation:"):
        array = unit.info.type(node)
        for finding in _check_subranges(unit, node, array) if isinstance(array, Array) else ():
            if finding.span not in reported:
                reported.add(finding.span)
                yield finding


def _check_subranges(unit: Unit, node: Node, array: Array) -> Iterator[Finding]:
    layout = layout_for(len(array.subranges), False, unit.module)
    for dimension, subrange in enumerate(array.subranges):
        for part, bound in ((LOWER, subrange.lower), (EXTENT, subrange.count), (STRIDE, subrange.stride)):
            right = layout.dim(dimension, part)
            if not isinstance(bound, DescriptorBound) or bound.offset == right:
                continue
            wanted, read = layout.field_at(right), layout.field_at(bound.offset)
            what = f"the {label(read)}" if read and read.offset == bound.offset else "which is no field of it"
            own = label(wanted) if wanted else "bound"
            message = f"the {own} is at offset {right}, but the debug info reads it from {bound.offset}, {what}"
            line = unit.module.metadata.line_of(node.number or 0) or 0
            span = _offset_span(unit, node, dimension, part, bound.offset) or Span(line)
            related = (Related(f"a descriptor of rank {layout.rank}", Span(line)),)
            fixes = replacement(span, "the offset", right)
            yield Finding(RULE.code, RULE.severity, message, span, array.declaration, related, fixes)


def _offset_span(unit: Unit, array: Node, dimension: int, part: int, offset: int) -> Span | None:
    metadata = unit.module.metadata
    subranges = metadata.node(array.fields.get("elements"))
    subrange = subranges.items[dimension] if subranges and dimension < len(subranges.items) else None
    line = metadata.line_of(subrange.number) if isinstance(subrange, Ref) else None
    if line is None:
        return None
    tokens = dropwhile(lambda token: token.text != _FIELDS[part], unit.module.tokens(line))
    inside = takewhile(lambda token: token.text != ")", tokens)
    return next((token_span(unit.module, line, token) for token in inside if token.text == str(offset)), Span(line))


def check(subject: Subject) -> Iterator[Finding]:
    """A slot with several variables is right if one of them fits, as in `select rank`."""
    variables = subject.trace.variables
    for base, homes in variables.homes.items():
        layout = layout_of(base.type, subject.unit.module) if base.kind is Kind.STACK and base.type else None
        own = (home for home in homes if home.value == Pointer(base) and not home.is_indirect and not home.offset)
        named = [(home, variable) for home in own if (variable := home.variable)] if layout else []
        if layout and named and all(_wrong_rank(variable.type, layout) for _, variable in named):
            home, variable = named[0]
            storage = subject.defined(f"a descriptor of rank {layout.rank}", Pointer(base))
            yield _report(variable, layout, subject.span(home.record), storage)


def check_global(unit: Unit, declared: GlobalVariable) -> Iterator[Finding]:
    layout = layout_of(declared.type, unit.module)
    for variable, _ in unit.info.global_variables(declared) if layout else ():
        if layout and _wrong_rank(variable.type, layout):
            line = unit.module.metadata.line_of(variable.number)
            related = () if line is None else (Related("its debug info", Span(line)),)
            yield _report(variable, layout, Span(unit.module.line_of(declared)), related)


def _wrong_rank(type: SourceType | None, layout: DescriptorLayout) -> bool:
    array = type.bare if type else None
    if not isinstance(array, Array) or array.attribute in (None, "assumed-rank") or layout.rank is None:
        return False
    return len(array.subranges) != layout.rank


def _report(variable: Variable, layout: DescriptorLayout, span: Span, related: tuple[Related, ...]) -> Finding:
    assert variable.type is not None
    message = (
        f"the descriptor of {variable.name} has rank {layout.rank}, "
        f"but its debug info reads the bounds of rank {declared_rank(variable.type)}"
    )
    return Finding(RULE.code, RULE.severity, message, span, variable.declaration, related)
