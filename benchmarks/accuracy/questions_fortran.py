"""Questions about Fortran, answered by the source statement that each instruction came from."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from designators import affine, split_commas, split_designator

from support.listing import Instruction, Listing
from support.spelling import without_groups

Question = dict[str, Any]

_ALLOCATOR = re.compile(r"call .*@(malloc|_FortranA(Allocatable|Pointer)Allocate(Source)?)\(")
_ALLOCATE = re.compile(r"(?:if\(.*\))?allocate\((.*)\)")
_STRING = re.compile(r"'[^']*'|\"[^\"]*\"")


def statements(source: str) -> dict[int, str]:
    """Free-form statements by first line: lower case, without spaces, strings or comments."""
    found: dict[int, str] = {}
    start = 0
    for number, line in enumerate(source.split("\n"), 1):
        text = re.sub(r"\s", "", _STRING.sub("''", line).split("!")[0]).lower()
        if text and not text.startswith("#"):
            start = start or number
            found[start] = found.get(start, "") + text.strip("&")
            start = start if text.endswith("&") else 0
    return found


def ask(listing: Listing, file: str, source: str, optimised: bool) -> Iterator[Question]:
    code = statements(source)
    aliases = set(re.findall(r"[(,](\w+)=>", "\n".join(code.values())))  # either name is a fair answer
    variables = defaultdict(set)
    for node in listing.nodes_like("!DILocalVariable"):
        variables[listing.field(node, "scope")].add(listing.field(node, "name"))
    globals_ = {listing.field(node, "name") for node in listing.nodes_like("!DIGlobalVariable(")}
    definitions = {(i.function, i.result): i.operation for i in listing.instructions if i.result}

    for location, instructions in listing.by_location.items():
        name, line = listing.source_of(location)
        statement = code.get(line, ";").lstrip("0123456789") if name == file else ";"
        if ";" in statement or listing.field(location, "inlinedAt"):
            continue
        visible = set() if optimised else variables[listing.field(location, "scope")] - aliases
        named = variables[listing.field(location, "scope")] | globals_  # -O2 drops most local allocatables
        if found := _ALLOCATE.fullmatch(statement):
            calls = [i.line for i in instructions if _ALLOCATOR.search(i.text)]
            yield from _allocate(found[1], calls, visible, named)
        elif re.split(r"\W", statement)[0] in named:
            stores = [i.line for i in instructions if _stores_element(i, definitions)]
            if stores:
                yield from _assignment(statement, stores, visible, aliases)


def _allocate(arguments: str, calls: list[int], visible: set[Any], named: set[Any]) -> Iterator[Question]:
    items = split_commas(arguments.split("::")[-1])
    items = [item for item in items if not re.match(r"\w+=", item)]
    objects = [split_designator(item) for item in items]
    if len(calls) < len(objects):
        return
    names = [name for name, _ in objects]
    for item, (name, bounds) in zip(items, objects, strict=True):
        if re.split(r"\W", item)[0] not in named:
            continue
        want = {"name": name, "rank": bounds and len(bounds), "siblings": names}
        yield {"measure": "allocate", "lines": calls, "want": want}
        shape = [["1", *bound.split(":")][-2:] for bound in bounds or []]
        if shape and all(_spelled_from(limit, visible) for pair in shape for limit in pair):
            yield {"measure": "bounds", "lines": calls, "want": {"name": name, "shape": shape}}


def _assignment(statement: str, stores: list[int], visible: set[Any], aliases: set[str]) -> Iterator[Question]:
    target, equals, value = statement.partition("=")
    plain = without_groups(target, "(", ")")
    if not equals or value.startswith(">") or ":" in target or target.startswith(("if(", "where(")):
        return
    name, subscripts = split_designator(target)
    if not re.fullmatch(r"[\w%]+", plain) or not subscripts or plain in aliases:
        return
    yield {"measure": "element", "lines": stores, "want": {"name": name, "rank": len(subscripts)}}
    if all(_spelled_from(subscript, visible) for subscript in subscripts):
        yield {"measure": "subscripts", "lines": stores, "want": {"name": name, "subscripts": subscripts}}


def _stores_element(instruction: Instruction, definitions: dict[Any, str]) -> bool:
    found = re.match(r"store [^{[].*, ptr (%(?![\w.]*\.fca\.)[\w.]+),", instruction.text)
    address = definitions.get((instruction.function, found[1]), "") if found else ""
    return address.startswith("getelementptr") and "{ ptr, i64, i32" not in address


def _spelled_from(expression: str, variables: set[Any]) -> bool:
    """Affine in local variables alone: a named constant leaves no trace in the IR."""
    form = affine(expression)
    return bool(variables) and form is not None and all(n.split("%")[0] in variables for n in form if n)
