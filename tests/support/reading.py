"""What the reader's tests share: sample files, and plain data to compare parses by."""

import dataclasses

from irlens.ir.module import Module
from irlens.ir.types import Type
from irlens.syntax.entities import EntityKind
from support import FIXTURES, ROOT

EVERY_FORM = ROOT / "tests" / "reader" / "every_form.ll"
SAMPLES = [EVERY_FORM, *sorted(FIXTURES.rglob("*.O[02].ll"))]


def sample_id(path):
    return f"{path.parent.name}/{path.name}"


def read(text):
    return Module(text.encode())


def body_of(lines, parameters=""):
    return read(f"define void @f({parameters}) {{\n{lines}\n}}\n").function("@f").body


def plain(item):
    """Instructions and nodes compare by identity; this compares them by content."""
    if isinstance(item, Type):
        return item.text
    if dataclasses.is_dataclass(item):
        return (type(item).__name__, *(plain(getattr(item, field.name)) for field in dataclasses.fields(item)))
    if isinstance(item, dict):
        return {key: plain(value) for key, value in item.items()}
    if isinstance(item, list | tuple):
        return [plain(part) for part in item]
    return repr(item)


def faults(module):
    found = [*module.unreadable_at_top_level(), *(u for f in module.functions() for u in module.unreadable(f))]
    return sorted((u.line, u.last_line, u.message) for u in found)


def _function(module, function):
    blocks = [(b.label, b.line, len(b.instructions), [s.index for s in b.successors]) for b in function.body.blocks]
    header = [function.result, function.parameters, module.attributes(function.attributes), function.dbg]
    return plain([*header, function.body.instructions]), blocks, function.is_closed, list(function.body.definitions)


def everything_read(module):
    """All that the reader says of a module, without byte offsets."""
    entities = list(module.entities(*EntityKind))
    lines = [(module.line_of(entity), module.last_line_of(entity)) for entity in entities]
    nodes = [(e, line) for e, (line, _) in zip(entities, lines, strict=True) if e.kind is EntityKind.METADATA]
    numbers = [module.node_number(int(entity.name[1:]), line) for entity, line in nodes]
    return {
        "entities": [(entity.kind, entity.name, span) for entity, span in zip(entities, lines, strict=True)],
        "functions": [_function(module, function) for function in module.functions()],
        "globals": [
            plain([g.type, g.initializer, g.dbg, module.layout.size(g.type)]) for g in module.global_variables()
        ],
        "types": {name: plain(module.named_type(name)) for name in module.type_names()},
        "nodes": [(plain(module.metadata.node(number)), module.metadata.line_of(number)) for number in numbers],
        "faults": faults(module),
        "whole": (module.triple, module.dumps, module.lacks_metadata),
    }
