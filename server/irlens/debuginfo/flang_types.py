"""What flang's debug info leaves out about a derived type, and its IR types and tables supply."""

from collections import defaultdict
from functools import cached_property

from irlens.debuginfo.flang_names import table_symbols, type_name
from irlens.debuginfo.nodes import children, integer, size_in_bytes
from irlens.ir.module import Module
from irlens.ir.types import named_type
from irlens.ir.values import Aggregate, Node

HAS_PARENT_FIELD = 10  # in a type's table


class FlangTypes:
    def __init__(self, module: Module) -> None:
        self._module = module

    def padded_size(self, node: Node) -> int:
        """`size:` leaves out tail padding."""
        aligns = (integer(member, "align") or 0 for member in children(self._module.metadata, node, "elements"))
        alignment = max(max(aligns, default=0) // 8, 1)
        return -(-(size_in_bytes(node) or 0) // alignment) * alignment

    def identifier(self, name: str, size: int) -> str | None:
        """`_QMgeoTcell`. A node's `scope:` is often not the type's module, so go by the IR's type names."""
        layout = self._module.layout
        fitting = [symbol for symbol in self._ir_types.get(name, ()) if layout.size(named_type(symbol)) == size]
        return fitting[0][1:] if len(fitting) == 1 else None

    def may_have_parent(self, identifier: str | None) -> bool:
        """A first component that is named after its type looks like a parent. Only the table tells them apart."""
        for symbol in table_symbols(identifier or ""):
            table = self._module.global_variable(symbol)
            if table and isinstance(table.initializer, Aggregate):
                return table.initializer.elements[HAS_PARENT_FIELD : HAS_PARENT_FIELD + 1] != (0,)
        return True

    @cached_property
    def _ir_types(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for symbol in self._module.type_names():
            if name := type_name(symbol[1:]):
                by_name[name].append(symbol)
        return by_name
