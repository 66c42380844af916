"""Finds the lines that the verifier's complaints are about.

The verifier gives no positions. It quotes IR as LLVM reprints it: with alignments added, pointers made opaque, and
values and metadata numbered afresh. So quotations are parsed, and compared by what reprinting keeps.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass

from irlens.checks.finding import Span
from irlens.ir.local_names import fresh_numbers
from irlens.ir.module import Function, Module
from irlens.ir.parser.statements import read_statements
from irlens.ir.parser.values import Context
from irlens.ir.types import FloatType, IntType, Type
from irlens.ir.values import Instruction, Metadatum, Node
from irlens.llvm.complaints import Complaint
from irlens.syntax.names import NAME, canonical_name, encode

_OPERAND = re.compile(rf"(?![ !]).*?([%@]{NAME})$|([@$]{NAME}) = ")
_NODE = re.compile(r"(!\d+) = (.*)")
_SYMBOL = re.compile(r"@[-\w.]+")
_NUMBERED_NODE = re.compile(rb"!\d+")
_LEADING_TYPE = re.compile(r"^ \S.*?(?=  \S)")  # LLVM prints no line break between a type and an instruction


@dataclass(frozen=True, slots=True)
class _Site:
    function: Function
    line: int
    dbg: int | None


class _Types(Context):
    def __init__(self, module: Module) -> None:
        self._module = module

    def resolve(self, t: Type) -> Type:
        return self._module.layout.resolve(t)

    def node(self, m: Metadatum) -> Node | None:
        return None


def place(module: Module, complaints: list[Complaint]) -> list[Span | None]:
    quoted = [_instructions(module, complaint) for complaint in complaints]
    sites = _sites(module, [instruction for instructions in quoted for instruction in instructions])
    alike = Counter((c.headline, *c.quotations) for c in complaints)
    seen: Counter[Hashable] = Counter()
    spans = []
    for complaint, instructions in zip(complaints, quoted, strict=True):
        key = (complaint.headline, *complaint.quotations)
        names = [canonical_name(m[1] or m[2]) for m in map(_OPERAND.match, complaint.quotations) if m]
        candidates = _candidates(instructions, names, sites)
        # Equal complaints about equal instructions come in the order of the text.
        line = candidates[seen[key]].line if len(candidates) == alike[key] else None
        if line is None and len({site.function for site in candidates}) == 1:
            line = module.line_of(candidates[0].function)
        if line is None and not candidates:
            line = _line_of_node(module, complaint)
        if line is None and not candidates:
            line = _line_of_name(module, names + _SYMBOL.findall(complaint.headline))
        seen[key] += 1
        spans.append(None if line is None else Span(line))
    return spans


def _instructions(module: Module, complaint: Complaint) -> list[Instruction]:
    """Those that it quotes, with the one at fault last. Only after a phi do its operands follow."""
    lines = (_LEADING_TYPE.sub("", line) for line in complaint.quotations if line.startswith((" ", "#dbg_")))
    statements = read_statements("\n".join(lines), 0, _Types(module))
    found = [statement for statement in statements if isinstance(statement, Instruction) and not statement.error]
    return found[::-1] if complaint.headline.startswith("PHI") else found


def _key(instruction: Instruction, numbers: Mapping[str, str]) -> Hashable:
    values = (instruction.result, instruction.call and instruction.call.callee, *instruction.operands)
    kept = [_kept(value, numbers) for value in (*values, *instruction.labels)]
    scalars = [t for t in (instruction.type, *instruction.types) if isinstance(t, (IntType, FloatType))]
    attachments = frozenset(instruction.attachments or ())
    return instruction.opcode, *kept, *scalars, frozenset(instruction.flags), attachments


def _kept(value: object, numbers: Mapping[str, str]) -> Hashable:
    if isinstance(value, str):
        # An intrinsic's name is mangled afresh.
        return ".".join(value.split(".")[:2]) if value.startswith("@llvm.") else numbers.get(value, value)
    return value if isinstance(value, int) and value > 0 else None


def _sites(module: Module, quoted: list[Instruction]) -> dict[Hashable, list[_Site]]:
    """Where each of these instructions stands, in one pass over the functions."""
    sites: dict[Hashable, list[_Site]] = {_key(instruction, {}): [] for instruction in quoted}
    opcodes = {instruction.opcode for instruction in quoted}
    for function in module.functions() if quoted else ():
        if any(encode(opcode.removeprefix("dbg_")) in function.text for opcode in opcodes):
            first, numbers = module.line_of(function), fresh_numbers(function)
            for instruction in function.body.instructions:
                if instruction.opcode in opcodes and (key := _key(instruction, numbers)) in sites:
                    sites[key].append(_Site(function, first + instruction.line, instruction.dbg))
    return sites


def _candidates(quoted: list[Instruction], names: list[str], sites: dict[Hashable, list[_Site]]) -> list[_Site]:
    """Each further clue narrows the sites of the instruction at fault, unless none would be left."""
    found = sites[_key(quoted[-1], {})] if quoted else []
    for other in quoted[:-1]:
        functions = {site.function for site in sites[_key(other, {})]}
        found = [site for site in found if site.function in functions] or found
    found = [site for site in found if site.function.name in names] or found
    return [site for site in found if site.dbg == quoted[-1].dbg] or found


def _line_of_node(module: Module, complaint: Complaint) -> int | None:
    for match in filter(None, map(_NODE.match, complaint.quotations)):
        lines = list(_nodes_like(module, encode(match[2])))
        same_number = module.metadata.line_of(int(match[1][1:]))
        if same_number in lines or len(lines) == 1:
            return same_number if same_number in lines else lines[0]
    return None


def _nodes_like(module: Module, text: bytes) -> Iterator[int]:
    """The lines of the nodes that differ from this one only in the numbers of other nodes."""
    pattern = rb"!\d+".join(map(re.escape, _NUMBERED_NODE.split(text)))
    offsets = [match.start() for match in re.finditer(b"= " + pattern, module.buffer.data)]
    return map(module.buffer.line_of, offsets)


def _line_of_name(module: Module, names: list[str]) -> int | None:
    for name in names:
        if name[0] != "%" and (entities := module.definitions(name)):
            return module.line_of(entities[0])
    lines = [line for name in names[:1] for line in _local_definitions(module, name)]
    return lines[0] if len(lines) == 1 else None


def _local_definitions(module: Module, name: str) -> Iterator[int]:
    """Of a block or a parameter, in any function."""
    for function in module.functions():
        if any(parameter.name == name for parameter in function.parameters):
            yield module.line_of(function)
        elif encode(name[1:] + ":") in function.text and (block := function.body.by_label.get(name)):
            yield module.line_of(function) + block.line
