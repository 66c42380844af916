"""The last touches on a graph of statements: fewer values with only an IR name, and each instruction's statement."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, count

from irlens.debuginfo.scopes import Variable
from irlens.engine.expressions.tree import UNKNOWN, Address, Call, Constant, Expr, IrName, Name, Operation, start_of
from irlens.engine.facts.statements.coalescing import coalesced
from irlens.engine.facts.statements.code import Code, listed
from irlens.engine.facts.statements.effects import is_reference
from irlens.engine.facts.statements.fortran_loops import restore_do_loops
from irlens.engine.facts.statements.liveness import liveness
from irlens.engine.facts.statements.markers import has_effect
from irlens.engine.facts.statements.model import Branch, Choice, Counting, Jump, Node, Statement, reachable
from irlens.engine.facts.statements.promotion import promoted_places
from irlens.engine.facts.statements.terms import Terms
from irlens.engine.values.symbols import Pointer

_SUFFIXED = re.compile(r"(%[A-Za-z_][\w.]*?)(?:\.(?:i\d*|sroa|\d+|lcssa\d*)){3,}")
_LONGEST_MERGED = 110
_MOST_EMPTY_NODES = 3
_LAZY = ("?", "&&", "||")


def is_idle(statement: Statement) -> bool:
    """`x = x`, as when a value goes back to where it was loaded from."""
    parts = statement.code.parts
    if len(parts) != 3 or parts[1] != " = " or parts[0] != parts[2] or statement.is_effect:
        return False
    target, value = ([node.variable for node in tree.walk() if isinstance(node, Name)] for tree in statement.code.trees)
    return all(ours is theirs or not (ours and theirs) for ours, theirs in zip(target, value, strict=True))


def in_order(copies: list[Statement]) -> list[Statement]:
    """An edge sets all its phis at once, so each copy comes before those that overwrite what it reads."""
    left = [each for each in copies if not is_idle(each)]
    ordered: list[Statement] = []
    reads = {each: set(next(iter(list(each.code.trees)[1:])).walk()) for each in left}
    while left:
        free = next(
            (
                each
                for each in left
                if not any(each.code.parts[0] in reads[other] for other in left if other is not each)
            ),
            None,
        )
        if free is None:
            targets, values = (listed(each.code.parts[at] for each in left) for at in (0, 2))
            instructions = [instruction for each in left for instruction in each.instructions]
            return [*ordered, Statement("assignment", left[0].code.with_parts(*targets, " = ", *values), instructions)]
        ordered.append(free)
        left.remove(free)
    return ordered


def finish(terms: Terms, entry: Node, results: dict[str, Statement], used: set[str]) -> None:
    for name in used & results.keys():
        statement = results[name]
        if len(statement.code.parts) == 1:
            (value,) = statement.code.parts
            value = Address(value) if isinstance(value, Call) and is_reference(value.type) else value
            statement.target = statement.code.with_parts(IrName(name))
            statement.code = statement.code.with_parts(IrName(name), " = ", value)
    _rewrite(reachable(entry), lambda node: terms.aliases.get(node.text) if isinstance(node, IrName) else None)
    _rewrite(reachable(entry), _better_names(terms, reachable(entry)))
    nodes = _chained(reachable(entry))
    _return_directly(nodes)
    _step_before_testing(reachable(entry))
    nodes = reachable(entry)
    counts = Counter(
        node.text for each in nodes for code in _codes(each) for node in code.walk() if isinstance(node, IrName)
    )
    for node in nodes:
        _use_in_place(node, counts)
    if terms.unit.is_fortran:
        restore_do_loops(nodes)
    renamed = coalesced(nodes, terms)
    _rewrite(nodes, lambda node: renamed.get(node) if isinstance(node, IrName) else None)
    places = {} if terms.keeps_stores else promoted_places(nodes, terms)
    _rewrite(nodes, lambda node: places.get(node) if isinstance(node, IrName) else None)
    for node in nodes:
        node.statements = [statement for statement in node.statements if not is_idle(statement)]
    _rewrite(nodes, _shorter_names(terms, nodes))
    if terms.unit.is_fortran:
        _associate_pointers(terms, nodes)
    _claim_operands(terms, nodes)


def _statements(node: Node) -> list[Statement]:
    return [*node.statements, node.exit.test] if isinstance(node.exit, Branch | Choice | Counting) else node.statements


def _codes(node: Node) -> Iterator[Code]:
    yield from (statement.code for statement in _statements(node))
    if isinstance(node.exit, Counting):
        yield from (node.exit.first, node.exit.end)


def _rewrite(nodes: list[Node], change: Callable[[Expr], Expr | None]) -> None:
    def rewritten(code: Code) -> Code:
        return code.rewritten(change) if any(map(change, code.walk())) else code

    for node in nodes:
        for statement in _statements(node):
            statement.code, statement.target = (
                rewritten(statement.code),
                statement.target and rewritten(statement.target),
            )
        if isinstance(way := node.exit, Counting):
            way.first, way.last, way.end = map(rewritten, (way.first, way.last, way.end))


def _chained(nodes: list[Node]) -> list[Node]:
    """Joins each node with the next where nothing else leads to that, as after an `invoke`."""
    entries = Counter(each for node in nodes for each in node.successors)
    entries.update(each.handler for node in nodes for each in node.statements if each.handler)
    entries[nodes[0]] += 1
    joined = set()
    for node in nodes:
        while node not in joined and isinstance(node.exit, Jump) and entries[following := node.exit.target] == 1:
            if following is node or following.is_head:
                break
            joined.add(following)
            node.statements += following.statements
            node.exit, node.instruction = following.exit, following.instruction or node.instruction
    return [node for node in nodes if node not in joined]


def _return_directly(nodes: list[Node]) -> None:
    """Compilers send all of a function's `return`s to one block, with the values in phis or a temporary."""
    for node in nodes:
        end = node
        for _ in range(_MOST_EMPTY_NODES):
            end = end.exit.target if isinstance(end.exit, Jump) and (end is node or not end.statements) else end
        if end is node or len(end.statements) != 1 or not (ending := end.statements[0]).is_last or ending.handler:
            continue
        own = replace(ending, instructions=list(ending.instructions), needs=[])
        while node.statements and _is_only_for(last := node.statements[-1], own):
            own.code, own.needs = own.code.after(last.code), own.needs + last.needs
            own.instructions[:0] = node.statements.pop().instructions
        if own.code is not ending.code:
            node.statements.append(own)
            node.exit = None


def _is_only_for(definition: Statement, ending: Statement) -> bool:
    if not definition.is_definition or definition.handler or definition.code.parts[1:2] != (" = ",):
        return False
    name = definition.code.parts[0]
    return (
        isinstance(name, IrName)
        and list(ending.code.walk()).count(name) == 1
        and (ending.kind == "return" or definition.is_register)
    )


def _step_before_testing(nodes: list[Node]) -> None:
    """`if (p->next == NULL) break; p = p->next;` is `p = p->next; while (p != NULL)`, if nothing reads `p` later."""
    entries = Counter(each for node in nodes for each in node.successors)
    found = []
    for node in nodes:
        ways = ((way.yes, way.no), (way.no, way.yes)) if isinstance(way := node.exit, Branch) else ()
        for back, out in ways:
            is_back = isinstance(back.exit, Jump) and back.exit.target.is_head and back.label == back.exit.target.label
            is_edge = is_back and entries[back] == 1 and back.instruction is None and back.statements
            if is_edge and all(each.is_register and len(each.code.parts) == 3 for each in back.statements):
                found.append((node, back, out))
    names = {start_of(next(each.code.trees)) for _, back, _ in found for each in back.statements}
    live = liveness(nodes, names).on_entry if found else {}
    for node, back, out in found:
        assert isinstance(node.exit, Branch)
        if test := _in_next_terms(node.exit.test.code, back.statements, live[out]):
            node.exit.test.code = test
            node.statements += back.statements
            back.statements = []


def _in_next_terms(test: Code, copies: list[Statement], live: set[Expr]) -> Code | None:
    """The test as it reads once the copies are made. None unless it then uses one, and needs no earlier value."""
    targets = {value: target for target, value in (each.code.trees for each in copies)}
    stepped = {start_of(target) for target in targets.values()}
    rest = test.rewritten(lambda node: UNKNOWN if node in targets else None)
    if stepped & live or rest.parts == test.parts or stepped.intersection(rest.walk()):
        return None
    return test.rewritten(lambda node: None if isinstance(node, Constant) else targets.get(node))


def _use_in_place(node: Node, counts: Counter[str]) -> None:
    """A value that only the next statement uses needs no name."""
    kept: list[Statement] = []
    statements = _statements(node) if not isinstance(node.exit, Counting) else node.statements
    for statement in statements:
        while kept and _merge(
            kept[-1], statement, counts, is_test=statement not in node.statements[-1:] and statement is statements[-1]
        ):
            kept.pop()
        kept.append(statement)
    node.statements = kept[: len(kept) - (len(statements) - len(node.statements))]


def _merge(first: Statement, second: Statement, counts: Counter[str], is_test: bool) -> bool:
    name, *rest = first.code.parts
    if not (first.is_definition and isinstance(name, IrName) and counts[name.text] == 2 and rest[:1] == [" = "]):
        return False
    value = rest[1]
    reads = second.code.with_parts(
        *second.code.parts[second.code.parts[:1] == (name,) and len(second.code.parts) > 1 :]
    )
    is_eager = not first.code.has_effect or not any(
        isinstance(each, Operation) and each.operator in _LAZY for each in reads.walk()
    )
    if (
        isinstance(value, str)
        or name not in reads.walk()
        or not is_eager
        or (first.handler and (second.handler or is_test))
    ):
        return False
    if len(first.code.text) + len(second.code.text) > _LONGEST_MERGED and second.code.parts[-1] != name:
        return False
    second.code = second.code.after(first.code)
    second.instructions += first.instructions
    second.needs = [each for each in second.needs + first.needs if each is not first]
    second.handler, second.comment = first.handler or second.handler, second.comment or first.comment
    if first.allocation and not is_test:
        second.kind, second.allocation = second.kind if second.is_last else "allocation", first.allocation
    return True


def _better_names(terms: Terms, nodes: list[Node]) -> Callable[[Expr], Expr | None]:
    """Inlining brings variables of one name together, and each gets a number."""
    names = (node for each in nodes for code in _codes(each) for node in code.walk() if isinstance(node, Name))
    variables = dict.fromkeys(name.variable for name in names if name.variable)
    own = terms.unit.info.subprogram(terms.trace.function)
    owners: dict[str, list[object]] = {name: [own] for name in terms.parameter_names.values()}

    counters = set(terms.counter_variables.values())

    def owner_of(variable: Variable) -> object:
        if variable in terms.registers.keys and variable not in counters and not variable.argument:
            return variable  # The optimiser may keep it alive beyond its scope, beside another of its name.
        is_here = variable.number in terms.trace.variables.by_number  # and not from a region's fork
        return variable.scope.subprogram if variable.scope and is_here and not variable.is_global else own

    for variable in sorted(variables, key=lambda each: (each.scope and each.scope.subprogram) is not own):
        if owner_of(variable) not in (known := owners.setdefault(variable.name, [])):
            known.append(owner_of(variable))

    def better(node: Expr) -> Expr | None:
        variable = node.variable if isinstance(node, Name) else None
        if (
            variable is None
            or not isinstance(node, Name)
            or not (number := owners[variable.name].index(owner_of(variable)))
        ):
            return None
        return Name(f"{node.text}_{number + 1}", node.origin, node.type, variable)

    return better


def _shorter_names(terms: Terms, nodes: list[Node]) -> Callable[[Expr], Expr | None]:
    """Each pass adds to a value's name, until `%iter` is `%iter.sroa.0.0139.i.i`."""
    used = (node.text for each in nodes for code in _codes(each) for node in code.walk() if isinstance(node, IrName))
    shorter: dict[str, str] = {}
    taken = set(terms.trace.body.definitions) | set(terms.parameter_names)
    for name in dict.fromkeys(used):
        if found := _SUFFIXED.fullmatch(name):
            numbered = (f"{found[1]}_{number}" for number in count(2))
            shorter[name] = next(each for each in chain([found[1]], numbered) if each not in taken)
            taken.add(shorter[name])
    return lambda node: IrName(shorter[node.text], node.type) if type(node) is IrName and node.text in shorter else None


def _associate_pointers(terms: Terms, nodes: list[Node]) -> None:
    """What a register has of a Fortran pointer is its target's address."""
    pointers = {each.variable for each in terms.registers.bindings if isinstance(each.value, Pointer)}
    for statement in (each for node in nodes for each in node.statements if each.is_register):
        match statement.code.parts:
            case (Name() as target, " = ", value) if target.variable in pointers:
                statement.code = statement.code.with_parts(target, " => ", value)


def _claim_operands(terms: Terms, nodes: list[Node]) -> None:
    """An instruction that only computes belongs to the first statement that uses its value."""
    statements = [statement for node in nodes for statement in _statements(node) if statement.instructions]
    definitions = terms.trace.body.definitions
    claimed = {instruction for statement in statements for instruction in statement.instructions}
    for statement in sorted(statements, key=lambda each: each.instructions[0].line):
        for instruction in statement.instructions:
            for value in instruction.operands if instruction.opcode != "phi" else ():
                made = definitions.get(value) if isinstance(value, str) else None
                if (
                    made
                    and made not in claimed
                    and made.opcode not in ("phi", "alloca")
                    and not has_effect(terms.unit, made)
                ):
                    claimed.add(made)
                    statement.instructions.append(made)
