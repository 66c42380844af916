"""Makes a function's graph of statements: its effects and tests first, and then the assignments that they need."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Enumeration
from irlens.engine.expressions.tree import Expr, IrName, Name, Origin, start_of
from irlens.engine.facts.questions import Questions
from irlens.engine.facts.statements import finishing
from irlens.engine.facts.statements.demands import Demands
from irlens.engine.facts.statements.effects import assignment, effect, said
from irlens.engine.facts.statements.fortran import FortranStatements
from irlens.engine.facts.statements.heads import counter_stores, head_of
from irlens.engine.facts.statements.markers import has_effect
from irlens.engine.facts.statements.model import Branch, Choice, Jump, Node, Routine, Statement
from irlens.engine.facts.statements.openmp import regions_of
from irlens.engine.facts.statements.operands import operand, operands
from irlens.engine.facts.statements.speaker import Speaker
from irlens.engine.facts.statements.terms import Terms
from irlens.engine.unit import direct_callee
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.symbols import Kind, Pointer
from irlens.ir.blocks import Block
from irlens.ir.types import VOID
from irlens.ir.values import Instruction


def routine_of(questions: Questions, asked: Collection[Instruction], keeps_stores: bool) -> Routine:
    """What the `asked` instructions assign to a variable is shown even where nothing reads it."""
    terms, function = Terms(questions, keeps_stores), questions.trace.function
    entry = _Graph(terms).build(asked)
    subprogram = terms.unit.info.subprogram(function)
    name = terms.name_of(function)
    types = subprogram.signature.types if subprogram and subprogram.signature else ()
    is_void = function.result is VOID and not any("sret" in each.attributes for each in function.parameters)
    variables = (each[0].variable for each in terms.trace.variables.by_number.values())
    has_result = terms.unit.is_fortran and any(each and each.name == name for each in variables)
    result = None if is_void and not has_result else spell(types[0]) if types else function.result.text
    return Routine(
        name, _parameters(terms), result, questions.language, entry, function.name == "@_QQmain", regions_of(terms)
    )


def _parameters(terms: Terms) -> list[str]:
    """As the source lists them, where the debug info says: one may come in two registers, or have been dropped."""
    if not terms.parameters:
        return list(terms.parameter_names.values())
    return [each.name for each in terms.parameters.values() if each.name and not each.is_artificial]


class _Graph:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._trace = terms.trace
        self._demands = Demands(terms)
        self._fortran = FortranStatements(terms) if terms.language.name == "fortran" else None
        self._blocks = [block for block in terms.flow.order if any(map(self._trace.points.get, block.instructions))]
        self._nodes = {block: Node(block.label, instruction=block.terminator) for block in self._blocks}
        self._heads: dict[Block, Node] = {}  # of counted loops
        self._edges: dict[tuple[Block, Block], Node] = {}
        self._consumed: set[Instruction] = set()  # stores of a counter, which its loop's head says

    def build(self, asked: Collection[Instruction]) -> Node:
        if not self._blocks:
            return Node("")
        ways = {}
        for loop in self._terms.counted.values():
            header = loop.loop.header
            ways[loop] = head_of(self._terms, self._demands, loop, self._nodes[header])
            self._heads[header] = Node(header.label, exit=ways[loop], instruction=loop.tester.terminator)
            self._consumed.update(counter_stores(loop))
        for loop, way in ways.items():  # once all heads are there, since one loop may lead to the next
            way.after = self._edge(loop.tester, loop.after)
        for block in self._blocks:
            self._effects(block)
            self._exit(block)
        self._assignments_by(asked)
        self._demands.settle()
        self._fill()
        entry = self._heads.get(self._blocks[0]) or self._nodes[self._blocks[0]]
        finishing.finish(self._terms, entry, self._demands.results, self._demands.used)
        return entry

    def _assignments_by(self, asked: Collection[Instruction]) -> None:
        counters = self._terms.counter_variables.values()
        for instruction in sorted(asked, key=lambda each: each.line):
            bindings = (
                self._trace.variables.by_operand.get(instruction.result or "", ())
                if instruction.opcode != "phi"
                else ()
            )
            for binding in bindings:
                if binding.frame is None and binding.variable not in counters:
                    self._demands.record(binding)

    def _fill(self) -> None:
        for block, node in self._nodes.items():
            placed = sorted(self._demands.in_block[block], key=lambda each: each[0])
            node.statements = [statement for _, statement in placed if not finishing.is_idle(statement)]
            if block in self._terms.flow.loops:
                first = next(filter(None, map(self._trace.points.get, block.instructions)))
                head, fact = self._heads.get(block, node), self._terms.questions.fact(first, brief=True)
                head.is_head, head.loop = True, fact.loop if fact else None
        for edge, node in self._edges.items():
            node.statements = finishing.in_order(list(self._demands.on_edge[edge].values()))

    def _edge(self, source: Block, target: Block | None) -> Node:
        if target not in self._nodes or target is None:
            return Node("")  # a label that is not defined, or code past the limit of the analysis
        if (source, target) not in self._edges:
            self._edges[source, target] = Node(target.label, exit=Jump(self._heads.get(target) or self._nodes[target]))
        return self._edges[source, target]

    def _effects(self, block: Block) -> None:
        terms, points = self._terms, self._trace.points
        effects = [each for each in block.instructions if each in points and has_effect(terms.unit, each)]
        effects = [each for each in effects if each not in self._consumed and not self._spills_argument(each)]
        plain = ((each, effect(terms.at(points[each]), each)) for each in effects)
        for instruction, statement in self._fortran.of_block(block, effects) if self._fortran else plain:
            if instruction.opcode == "invoke":
                statement.handler = self._edge(block, self._trace.body.by_label.get(instruction.labels[-1]))
            if temporary := self._temporary_written(instruction, statement):
                self._demands.hidden[temporary].append((block, instruction.line, statement))
                continue
            statement.is_effect = True
            if instruction.result:
                self._demands.results[instruction.result] = statement
            self._demands.add(block, instruction.line, statement)

    def _spills_argument(self, store: Instruction) -> bool:
        """At -O0, a function starts by storing each argument in its variable."""
        if store.opcode != "store" or self._trace.points[store].block.index:
            return False
        value, address = self._trace.spelled(store, 0), self._trace.value(store, 1)
        symbol = value.base if isinstance(value, Pointer) and value.offset == 0 else sole_symbol(value)
        homes = self._trace.variables.homes.get(address.base, ()) if isinstance(address, Pointer) else ()
        is_argument = any(each.variable and each.variable.argument and each.frame is None for each in homes)
        is_slot = isinstance(address, Pointer) and address.base.kind is Kind.STACK
        return is_argument and is_slot and symbol is not None and symbol.kind is Kind.PARAMETER

    def _temporary_written(self, instruction: Instruction, statement: Statement) -> str | None:
        """A write to a compiler's temporary matters only where the temporary is not written as what it holds."""
        is_copy = (direct_callee(instruction) or "").startswith("@llvm.mem")
        if instruction.opcode != "store" and not is_copy:
            return None
        address = self._trace.value(instruction, 0 if is_copy else 1)
        if not isinstance(address, Pointer) or address.base.kind is not Kind.STACK or not address.base.is_temporary:
            return None
        target = next(statement.target.trees) if statement.target else next(statement.code.trees).parts()[0]
        return (
            address.base.name if isinstance(start_of(target), IrName) and "volatile" not in instruction.flags else None
        )

    def _exit(self, block: Block) -> None:
        branch, node, terms = block.terminator, self._nodes[block], self._terms
        point = self._trace.points.get(branch) if branch else None
        if branch is None or point is None:
            return
        targets = [self._trace.body.by_label.get(label) for label in branch.labels]
        speaker = terms.at(point)
        if own := next((each for each in targets if each and terms.left_by(block, each)), None):
            node.exit = Jump(self._edge(block, next(each for each in targets if each is not own)))
        elif branch.opcode == "br" and len(targets) == 2 and branch.operands and branch not in terms.implied_tests:
            known = self._trace.value(branch, 0)
            yes, no = (self._edge(block, each) for each in targets)
            is_known = isinstance(known, int) and isinstance(branch.operands[0], int)
            node.exit = Jump(yes if known else no) if is_known else Branch(self._condition(speaker, branch), yes, no)
        elif branch.opcode in ("switch", "indirectbr", "callbr", "catchswitch") and targets:
            node.exit = self._choice(speaker, block, branch, targets)
        elif targets:
            node.exit = Jump(self._edge(block, targets[0]))
        else:
            self._end(speaker, block, branch)

    def _condition(self, speaker: Speaker, branch: Instruction) -> Statement:
        test, opposite = (speaker.computation().condition(branch.operands[0], holds) for holds in (True, False))
        statement = self._test(speaker, test)
        statement.code = replace(statement.code, opposite=opposite)
        return statement

    def _test(self, speaker: Speaker, tree: Expr) -> Statement:
        return self._demands.want(said(speaker, "other", tree))

    def _choice(self, speaker: Speaker, block: Block, branch: Instruction, targets: list[Block | None]) -> Choice:
        code = self._terms.code
        if branch.opcode != "switch":
            value = (
                operands(speaker, branch)[0]
                if branch.opcode == "indirectbr"
                else Name(branch.opcode, Origin.DEBUG_INFO)
            )
            labels = dict(zip(branch.labels, targets, strict=True))
            return Choice(
                self._test(speaker, value),
                [([code(f"&&{label[1:]}")], self._edge(block, each)) for label, each in labels.items()],
                None,
            )
        value = operand(speaker, branch.operands[0], branch.types[0])
        type = value.type.bare if value.type else None
        names = type.enumerators if isinstance(type, Enumeration) else {}
        cases = [
            ([code(names.get(case) or str(case) if isinstance(case, int) else "?")], self._edge(block, each))
            for case, each in zip(branch.operands[1:], targets[1:], strict=False)
        ]
        is_never = targets[0] and [each.opcode for each in targets[0].instructions if not each.debug] == ["unreachable"]
        return Choice(self._test(speaker, value), cases, None if is_never else self._edge(block, targets[0]))

    def _return(self, speaker: Speaker, block: Block, branch: Instruction) -> Statement:
        subprogram, terms = self._terms.subprogram, self._terms
        if not branch.operands:
            return said(speaker, "return", "return")
        types = subprogram.signature.types if subprogram and subprogram.signature else ()
        wanted = types[0] if types and types[0].bare.size == terms.unit.layout.size(branch.types[0]) else None
        value = operand(speaker, branch.operands[0], branch.types[0], wanted)
        if not terms.unit.is_fortran or subprogram is None:
            return said(speaker, "return", "return ", value)
        result = assignment(speaker, Name(subprogram.name, Origin.DEBUG_INFO), value, reads_target=False)
        self._demands.add(block, branch.line, result)
        return said(speaker, "return", "return")

    def _end(self, speaker: Speaker, block: Block, branch: Instruction) -> None:
        earlier = self._demands.in_block[block]
        if branch.opcode == "unreachable" and earlier and earlier[-1][1].kind == "call":
            earlier[-1][1].is_last = True  # the call does not return
            return
        if branch.opcode == "ret":
            statement = self._return(speaker, block, branch)
        elif branch.opcode == "unreachable":
            statement = said(speaker, "unreachable", "unreachable")
        else:
            statement = said(speaker, "other", "resume_unwind()" if self._terms.language.name == "rust" else "throw")
            statement.comment = "the exception goes on"
        statement.is_last = True
        self._demands.add(block, branch.line, statement)
