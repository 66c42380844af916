"""Array bounds and string lengths."""

from irlens.debuginfo.nodes import child, expression_of, integer, size_in_bytes, text
from irlens.debuginfo.types import Attribute, Bound, Character, DescriptorBound, Subrange, VariableBound
from irlens.ir.metadata import Metadata
from irlens.ir.values import Node


def read_bound(metadata: Metadata, node: Node, key: str) -> Bound:
    stated = integer(node, key)
    source = child(metadata, node, key) if stated is None else None
    if source is None:
        return stated
    if source.kind in ("DILocalVariable", "DIGlobalVariable") and source.number is not None:
        return VariableBound(source.number)
    match expression_of(source):
        case ("DW_OP_push_object_address", "DW_OP_plus_uconst", int(offset), *rest) if rest in ([], ["DW_OP_deref"]):
            return DescriptorBound(offset)
        case ("DW_OP_constu" | "DW_OP_consts", int(value)):
            return value
    return None


def read_subrange(metadata: Metadata, node: Node, default_lower: int, attribute: Attribute | None) -> Subrange:
    lower = default_lower if node.fields.get("lowerBound") is None else read_bound(metadata, node, "lowerBound")
    if attribute == "assumed-shape" and isinstance(lower, DescriptorBound):
        lower = default_lower  # flang 19 reads it from the descriptor, where it means nothing
    count, upper = read_bound(metadata, node, "count"), read_bound(metadata, node, "upperBound")
    if isinstance(count, int) and count < 0:
        count = None
    elif count is None and isinstance(lower, int) and isinstance(upper, int):
        count = max(upper - lower + 1, 0)
    elif count is None and lower == 1 and isinstance(upper, VariableBound):
        count = upper
    return Subrange(lower, count, read_bound(metadata, node, "stride"))


def array_attribute(node: Node) -> Attribute | None:
    fields = node.fields
    if "rank" in fields:
        return "assumed-rank"
    if "allocated" in fields:
        return "allocatable"
    if "associated" in fields:
        return "pointer"
    return "assumed-shape" if "dataLocation" in fields else None


def read_character(metadata: Metadata, node: Node) -> Character:
    size = size_in_bytes(node)
    length = read_bound(metadata, node, "stringLengthExpression") or read_bound(metadata, node, "stringLength")
    kind = 1
    if text(node, "encoding") == "DW_ATE_UCS":  # flang writes this for both wide kinds
        kind = 2 if size and size % 4 else 4
    if length is None and size is not None:
        length = size // kind
    return Character("fortran", "", size if isinstance(length, int) else None, kind, length)
