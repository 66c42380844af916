"""flang's symbols. Source names are in lower case, so every capital letter is a marker."""

import re
from dataclasses import dataclass

_NAME = r"[a-z0-9_$]"
_SYMBOL = re.compile(rf"_Q((?:[MSF]{_NAME}*|B\d+)*)(EC|[PETNC])([a-z0-9_$.X]*)((?:KN?\d+)*)")
_SCOPE = re.compile(rf"[MSF]({_NAME}+)")
_TYPE = re.compile(rf"(_Q(?:[MSF]{_NAME}*|B\d+)*)T({_NAME}+)((?:KN?\d+)*)")
_TABLE = re.compile(rf"(_Q(?:[MSF]{_NAME}*|B\d+)*)E[X.]dt[X.]({_NAME}+)((?:[X.]\d+)*)")
_TABLE_KINDS = {
    "dt": "type info for",
    "c": "components of",
    "v": "bindings of",
    "p": "procedure pointers of",
    "s": "special bindings of",
    "b": "bounds of",
    "di": "initial value of",
    "kp": "kind parameters of",
    "n": "name of",
}


@dataclass(frozen=True, slots=True)
class FlangName:
    scopes: tuple[str, ...]
    entity: str
    table: str = ""  # for one of the type-info tables, which: "components of"

    def __str__(self) -> str:
        return f"{self.table} {'::'.join((*self.scopes, self.entity))}".lstrip()


def parse_symbol(symbol: str) -> FlangName | None:
    """`_QMgeoFrunB1Esv` is `sv` in `geo` and `run`. The symbol has no sigil."""
    if symbol == "_QQmain":
        return FlangName((), "main program")
    found = _SYMBOL.fullmatch(symbol)
    if not found or not found[3]:
        return None
    scopes = tuple(_SCOPE.findall(found[1]))
    entity = found[3].replace("X", ".")
    if entity.startswith("."):
        table, _, subject = entity[1:].partition(".")
        if table not in _TABLE_KINDS:
            return None
        name, *rest = subject.split(".")
        kinds = ",".join(part for part in rest if part.isdecimal())
        parts = [f"{name}({kinds})" if kinds else name, *(part for part in rest if not part.isdecimal())]
        return FlangName(scopes, "%".join(parts), _TABLE_KINDS[table])
    kinds = ",".join(found[4].replace("N", "-").split("K")[1:])
    return FlangName(scopes, f"{entity}({kinds})" if kinds else entity)


def type_name(identifier: str) -> str | None:
    """`_QMgeoTpkK8` gives `pk`, which is what the debug info calls it."""
    found = _TYPE.fullmatch(identifier)
    return found[2] if found else None


def table_symbols(identifier: str) -> tuple[str, ...]:
    """The names that a type's table may have: flang 19 writes a dot where later versions write `X`."""
    found = _TYPE.fullmatch(identifier)
    if not found:
        return ()
    symbol = f"@{found[1]}E.dt.{found[2]}{found[3].replace('K', '.')}"
    return symbol.replace(".", "X"), symbol


def identifier_of_table(symbol: str) -> str | None:
    """`@_QMgeoEXdtXcell` gives `_QMgeoTcell`."""
    found = _TABLE.fullmatch(symbol.removeprefix("@"))
    return f"{found[1]}T{found[2]}{re.sub('[X.]', 'K', found[3])}" if found else None
