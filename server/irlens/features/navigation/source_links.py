"""From a place in the IR to the source: an instruction's line, a variable's declaration, a type's, a file."""

from collections.abc import Iterator
from itertools import pairwise

from irlens.checks.finding import Span
from irlens.checks.spans import name_span, span_between
from irlens.debuginfo.locations import Location
from irlens.debuginfo.types import Derived, SourceType
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.pointing import Referent, line_referent, token_referent, token_under
from irlens.features.common.subjects import Subject, global_subject, subject_at
from irlens.features.navigation.source_code import source_places
from irlens.ir.module import Function, Module
from irlens.ir.types import ArrayType, NamedType, PointerType, Type, VectorType
from irlens.ir.values import Node
from irlens.syntax.tokens import TokenKind

_LONGEST_CHAIN = 64  # of pointers and arrays; broken debug info can make it a cycle


def source_lines(analyzer: Analyzer, line: int, column: int) -> list[Location]:
    """Of the instruction, global, function or node on a line, the best first, unless the cursor is in a comment."""
    token = token_under(analyzer.module, line, column)
    if token is None or token.kind is TokenKind.COMMENT:
        return []
    if (places := source_places(analyzer, line)) or subject_at(analyzer, line):
        return places
    declared = _declaration(analyzer, line_referent(analyzer, line))
    return [declared] if declared else []


def declaration(analyzer: Analyzer, line: int, column: int) -> Location | None:
    """Of the variable, function or type under the cursor."""
    return _declaration(analyzer, _referent(analyzer, line, column))


def type_declaration(analyzer: Analyzer, line: int, column: int) -> Location | None:
    referent = _referent(analyzer, line, column)
    if isinstance(referent, Subject):
        return _declared_at(referent.fact.type) if referent.fact else None
    return _declared_at(analyzer.info.for_ir_type(referent)) if isinstance(referent, Type) else None


def ir_type_definition(analyzer: Analyzer, line: int, column: int) -> Span | None:
    """The named IR type of what is under the cursor, for when the source's cannot be shown."""
    referent = _referent(analyzer, line, column)
    t = _ir_type(analyzer.module, referent) if isinstance(referent, Subject) else referent
    while isinstance(t, (ArrayType, VectorType, PointerType)):
        t = t.pointee if isinstance(t, PointerType) else t.element
    entities = analyzer.module.definitions(t.text, line) if isinstance(t, NamedType) else []
    return name_span(analyzer.module, entities[0]) if entities else None


def files(module: Module) -> Iterator[tuple[Span, Location]]:
    """The name in each `!DIFile`, and the file that it means."""
    for node in module.metadata.search(b"!DIFile("):
        name, directory = node.fields.get("filename"), node.fields.get("directory")
        line = None if node.number is None else module.metadata.line_of(node.number)
        if node.kind != "DIFile" or not isinstance(name, str) or line is None:
            continue
        tokens = module.tokens(line)
        for field, string in pairwise(tokens):
            if field.text == "filename:":
                location = Location(name, directory if isinstance(directory, str) else "", 1)
                yield span_between(module, string.start + 1, string.end - 1), location


def _referent(analyzer: Analyzer, line: int, column: int) -> Referent | None:
    module = analyzer.module
    token = token_under(module, line, column)
    if token and token.kind is TokenKind.GLOBAL:
        variable = module.global_variable(token.name)
        return global_subject(analyzer, variable) if variable else module.function(token.name)
    pointed = token and token_referent(analyzer, line, token)
    return pointed.referent if pointed else line_referent(analyzer, line)


def _declaration(analyzer: Analyzer, referent: Referent | None) -> Location | None:
    info = analyzer.info
    if isinstance(referent, Subject):
        return referent.fact.declaration if referent.fact else None
    if isinstance(referent, Function):
        subprogram = info.subprogram(referent)
        return subprogram.declaration if subprogram else None
    if isinstance(referent, Node):
        return _node_location(analyzer, referent)
    return _declared_at(info.for_ir_type(referent)) if referent else None


def _node_location(analyzer: Analyzer, node: Node) -> Location | None:
    if node.kind == "DILocation":
        return analyzer.info.location(node.number)
    file, line = analyzer.module.metadata.node(node.fields.get("file")), node.fields.get("line")
    name, directory = (file.fields.get("filename"), file.fields.get("directory", "")) if file else (None, None)
    if isinstance(name, str) and isinstance(directory, str) and isinstance(line, int):
        return Location(name, directory, line)
    return None


def _declared_at(t: SourceType | None) -> Location | None:
    """A pointer, an array or a qualified type leads to what it is made of."""
    for _ in range(_LONGEST_CHAIN):
        if not isinstance(t, Derived) or t.declaration:
            break
        t = t.target
    return t.declaration if t else None


def _ir_type(module: Module, subject: Subject) -> Type | None:
    if subject.instruction:
        return subject.instruction.source_type or subject.instruction.type
    if subject.function:
        return next((p.type for p in subject.function.parameters if p.name == subject.name), None)
    variable = module.global_variable(subject.name or "")
    return variable.type if variable else None
