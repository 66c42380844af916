"""Type-based alias tags, which name types and variables even where there is no debug info."""

from typing import NamedTuple

from irlens.debuginfo.nodes import MAX_DEPTH
from irlens.ir.module import Module
from irlens.ir.values import Metadatum, Node, Ref, Typed


class AliasTag(NamedTuple):
    base: str  # the struct that the access goes through, or `access` again: "cell", "_ZTS4Cell"; "" if untagged
    access: str  # "double", "p1 _ZTS4Cell", "any pointer", "descriptor member"
    offset: int  # within `base`
    path: tuple[str, ...]  # the ancestors of `access`, nearest first

    @property
    def variable(self) -> str | None:
        """flang's symbol, without `@`, from a name such as `dummy arg data/_QMgeoFscaleEa`."""
        kind, *rest = self.access.split("/")
        return rest[0] if rest and kind.endswith(" data") else None


class AliasTags:
    def __init__(self, module: Module) -> None:
        self._metadata = module.metadata
        self._tags: dict[int, AliasTag | None] = {}

    def tag(self, reference: Metadatum) -> AliasTag | None:
        """What a `!tbaa` attachment says."""
        if not isinstance(reference, Ref):
            return self._read(self._metadata.node(reference))
        if reference.number not in self._tags:
            self._tags[reference.number] = self._read(self._metadata.node(reference))
        return self._tags[reference.number]

    def _read(self, node: Node | None) -> AliasTag | None:
        match node.items if node else ():
            case (Ref() | Node() as base, Ref() | Node() as access, Typed(value=int(offset)), *_):
                base_names, names = self._names(base), self._names(access)
                return AliasTag(base_names[0], names[0], offset, tuple(names[1:])) if base_names and names else None
        return None

    def _names(self, reference: Metadatum) -> list[str]:
        """A type's name and its ancestors', in either of LLVM's two formats."""
        names: list[str] = []
        while len(names) < MAX_DEPTH and (node := self._metadata.node(reference)):
            match node.items:
                case (str(name), *rest):
                    reference = rest[0] if rest else None
                case (parent, Typed(), str(name), *_):
                    reference = parent
                case _:
                    break
            names.append(name)
        return names
