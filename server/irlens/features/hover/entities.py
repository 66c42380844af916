"""The hovers of functions, types and metadata nodes."""

from collections.abc import Iterator

from irlens.debuginfo.alias_tags import AliasTags
from irlens.debuginfo.demangle import demangle
from irlens.debuginfo.scopes import Subprogram, Variable
from irlens.debuginfo.spelling import declare, spell
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.markup import Code, Section, Text, shorten, table
from irlens.features.common.phrases import counted
from irlens.features.common.sources import Sources
from irlens.features.hover.places import call_chain, declared_at
from irlens.features.hover.values import code
from irlens.features.types.type_hover import TypeDescription, describe_source_type
from irlens.ir.module import Function
from irlens.ir.values import Node
from irlens.syntax.names import decode, name_text

_LONGEST_NODE = 600


def type_sections(description: TypeDescription, sources: Sources) -> Iterator[Section]:
    yield code(description.declaration, description.language)
    if description.table:
        yield Code(description.table)
    yield from map(Text, description.notes)
    yield from declared_at(description.location, sources)


def variable_sections(variable: Variable, language: str, sources: Sources) -> Iterator[Section]:
    yield code(declare(variable.type, variable.name) if variable.type else variable.name, language)
    subprogram = variable.scope and variable.scope.subprogram
    if subprogram:
        kind = f"argument {variable.argument}" if variable.argument else "a variable"
        yield Text(f"{kind} of {subprogram.qualified_name}")
    yield from declared_at(variable.declaration, sources, quoted=True)


def function_sections(analyzer: Analyzer, function: Function, sources: Sources) -> Iterator[Section]:
    subprogram = analyzer.info.subprogram(function)
    if subprogram:
        yield _signature(subprogram)
    else:
        yield code(demangle(name_text(function.name)), analyzer.info.language)
    if function.is_definition:
        facts = analyzer.facts(function)
        named = [(p.name, fact) for p in function.parameters if (fact := facts.of_parameter(p.name)) and fact.expr]
        if rows := [[name, fact.expr or "", spell(fact.type) if fact.type else ""] for name, fact in named]:
            yield Code("\n".join(table(rows, "<<<", indent="")))
        instructions = sum(not instruction.debug for instruction in function.body.instructions)
        yield Text(f"{counted(instructions, 'instruction')} in {counted(len(function.body.blocks), 'block')}")
    else:
        yield Text("not defined in this module")
    yield from declared_at(subprogram.declaration if subprogram else None, sources)


def _signature(subprogram: Subprogram) -> Code:
    name = subprogram.qualified_name
    return code(declare(subprogram.signature, name) if subprogram.signature else name, subprogram.language)


def node_sections(analyzer: Analyzer, node: Node, sources: Sources) -> Iterator[Section]:
    return iter(list(_meaning(analyzer, node, sources)) or _as_written(analyzer, node))


def _meaning(analyzer: Analyzer, node: Node, sources: Sources) -> Iterator[Section]:
    info = analyzer.info
    if node.kind == "DIGlobalVariableExpression":
        node = analyzer.module.metadata.node(node.fields.get("var")) or node
    if node.kind == "DILocation":
        yield from call_chain(info, node.number, sources, in_full=True)
    elif node.kind in ("DILocalVariable", "DIGlobalVariable"):
        if variable := info.variable(node):
            yield from variable_sections(variable, info.language, sources)
    elif node.kind == "DISubprogram":
        if (scope := info.scope(node)) and scope.subprogram:
            yield _signature(scope.subprogram)
            yield from declared_at(scope.subprogram.declaration, sources)
    elif node.kind.endswith("Type"):
        if node.fields.get("tag") == "DW_TAG_member" and (member := info.type(node.fields.get("baseType"))):
            yield code(declare(member, str(node.fields.get("name", ""))), member.language)
        elif source_type := info.type(node):
            yield from type_sections(describe_source_type(source_type), sources)
    elif not node.kind and (tag := AliasTags(analyzer.module).tag(node)):
        base = "" if tag.base == tag.access else f", at byte {tag.offset} of {demangle(tag.base)}"
        yield Code(f"alias tag: {demangle(tag.access)}{base}")


def _as_written(analyzer: Analyzer, node: Node) -> list[Section]:
    line = None if node.number is None else analyzer.module.metadata.line_of(node.number)
    text = "" if line is None else decode(analyzer.module.buffer.line(line)).strip()
    return [Code(shorten(text, _LONGEST_NODE), "llvm")] if text else []
