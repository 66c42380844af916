"""Fields of metadata nodes. Any of them may be missing or of the wrong kind."""

from collections.abc import Iterator

from irlens.debuginfo.locations import Location
from irlens.ir.metadata import Metadata
from irlens.ir.values import Metadatum, Node, Typed

MAX_DEPTH = 64  # a longer chain of types or scopes is taken for a cycle

_NAMING_SCOPES = ("DINamespace", "DICompositeType")


def text(node: Node, key: str) -> str:
    value = node.fields.get(key)
    return value if isinstance(value, str) else ""


def integer(node: Node, key: str) -> int | None:
    value = node.fields.get(key)
    number = value.value if isinstance(value, Typed) else value
    return number if isinstance(number, int) else None


def size_in_bytes(node: Node) -> int | None:
    bits = integer(node, "size")
    return None if bits is None or bits < 0 else (bits + 7) // 8


def has_flag(node: Node, flag: str) -> bool:
    return flag in text(node, "flags")


def child(metadata: Metadata, node: Node, key: str) -> Node | None:
    value = node.fields.get(key)
    return None if isinstance(value, int) else metadata.node(value)


def items(metadata: Metadata, node: Node, key: str) -> tuple[Metadatum, ...]:
    listing = child(metadata, node, key)
    return listing.items if listing else ()


def children(metadata: Metadata, node: Node, key: str) -> list[Node]:
    return [found for item in items(metadata, node, key) if (found := metadata.node(item))]


def enclosing(metadata: Metadata, node: Node) -> Iterator[Node]:
    """The scopes around a node, innermost first."""
    for _ in range(MAX_DEPTH):
        scope = child(metadata, node, "scope")
        if scope is None:
            return
        yield scope
        node = scope


def qualified_name(metadata: Metadata, node: Node) -> str:
    """`geo::Circle::Style`. Unnamed namespaces and classes are left out, as in the source."""
    parts = [text(node, "name")]
    if not parts[0]:
        return ""
    for scope in enclosing(metadata, node):
        if scope.kind not in _NAMING_SCOPES:
            break
        parts.append(text(scope, "name"))
    return "::".join(part for part in reversed(parts) if part)


def file_of(metadata: Metadata, node: Node) -> tuple[str, str]:
    """The name and directory of the node's file."""
    file = node if node.kind == "DIFile" else child(metadata, node, "file")
    return (text(file, "filename"), text(file, "directory")) if file else ("", "")


def declaration_of(metadata: Metadata, node: Node) -> Location | None:
    line = integer(node, "line")
    if not line:
        return None
    name, directory = file_of(metadata, node)
    return Location(name, directory, line) if name else None


def expression_of(node: Node | None) -> tuple[str | int, ...]:
    """The operations of a `DIExpression`."""
    return tuple(item for item in node.items if isinstance(item, (str, int))) if node else ()


def describes_types(unit: Node) -> bool:
    """`NoDebug` is what remarks and sanitizers leave without `-g`: it has locations too."""
    return unit.fields.get("emissionKind") not in ("LineTablesOnly", "DebugDirectivesOnly", "NoDebug")
