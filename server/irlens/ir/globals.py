"""Global variables and aliases."""

from irlens.ir.numbering import source_of
from irlens.ir.parser.cursor import ParseError
from irlens.ir.parser.entities import EntityParser, GlobalParts
from irlens.ir.parser.values import Context
from irlens.syntax.entities import Entity


class GlobalVariable:
    """An alias is read as one too, with what it stands for as its initializer."""

    def __init__(self, entity: Entity, context: Context) -> None:
        self.entity, self.name = entity, entity.name
        self.error: str | None = None  # why the line could not be read to its end
        parts = GlobalParts()
        try:
            EntityParser(source_of(entity), context).global_value(parts)
        except ParseError as error:
            self.error = str(error)
        self.type, self.initializer, self.is_constant = parts.type, parts.value, parts.is_constant
        self.linkage, self.address_space, self.alignment = parts.linkage, parts.address_space, parts.alignment
        self.dbg = parts.dbg

    def __repr__(self) -> str:
        return f"GlobalVariable({self.name})"
