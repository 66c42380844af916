"""A named common block that has different sizes in two units."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from irlens.checks.finding import Finding, Related, Rule, Span
from irlens.checks.interfaces.data import from_ir, from_source
from irlens.checks.interfaces.model import Block, Data
from irlens.checks.interfaces.signatures import is_legacy_name
from irlens.debuginfo.locations import Location
from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import GlobalVariable
from irlens.ir.types import ArrayType, StructType
from irlens.syntax.entities import EntityKind

RULE = Rule(
    "common-size",
    "warning",
    "A named common block has different sizes in two units.",
    """\
Every unit must give a named common block the same size. The linker keeps one of them in silence, so a unit that
missed a change has its variables on top of others, or past the block's end.

```fortran
! library.f
      COMMON /CLOCK/ DT, TIME, NSTEP
! program.f
      COMMON /CLOCK/ DT, TIME
```

It is reported in the units that differ from most, and on a tie in those with the smaller block. A C variable that has
the block's symbol is compared too, with or without its tail padding; clang gives an `extern` one no line.
Blank common may have any size, and members may
differ as long as the size does not. flang merges the blocks of one source file, so a difference within a file is not
seen.
""",
)

_PREPROCESSED = re.compile(r"^(?:.*/)?CMakeFiles/[^/]+\.dir/(?=.*-pp\.\w+$)|-pp\.\w+$")
_UNSEEN = ("@_Q", "@_Z", "@.", "@__", "@llvm.")  # mangled, the compiler's own, and `@__BLNK__`


def blocks_in(analyzer: Analyzer) -> Iterator[tuple[str, Block]]:
    module = analyzer.module
    for entity in module.entities(EntityKind.GLOBAL):  # By name first: flang's tables are slow to parse.
        variable = None if entity.name.startswith(_UNSEEN) else module.global_variable(entity.name)
        if not variable or variable.linkage in ("private", "internal"):
            continue
        size = module.layout.size(variable.type)
        if size:
            name, location = _declaration(analyzer, variable)
            is_common = name is not None or (analyzer.info.language == "fortran" and is_legacy_name(variable.name))
            name = name or variable.name[1:].removesuffix("_")
            data, is_fortran = None if is_common else _element(analyzer, variable), analyzer.info.language == "fortran"
            unpadded = _unpadded(analyzer, variable) or size
            yield variable.name, Block(name, is_common, unpadded, size, location, data, is_fortran)


def _element(analyzer: Analyzer, variable: GlobalVariable) -> Data | None:
    """clang describes no `extern` variable, and flang no `bind(C)` one, of which only the definition counts."""
    declared = next((each.type for each, _ in analyzer.info.global_variables(variable)), None)
    is_fortran = analyzer.info.language == "fortran"
    if is_fortran and variable.initializer is None:
        return None
    if declared:
        return from_source(declared)
    element = variable.type
    while isinstance(element, ArrayType):
        element = element.element
    record = analyzer.unit.tables.for_ir_type(element) if is_fortran else None
    return from_source(record) if record else from_ir(element, is_fortran)


def _declaration(analyzer: Analyzer, variable: GlobalVariable) -> tuple[str | None, Location | None]:
    """The name and place of the `common` statement, or else no name and the place of the variable."""
    metadata = analyzer.module.metadata
    member = next((member for member, _ in analyzer.info.global_variables(variable)), None)
    node = metadata.node(member.number) if member else None
    block = metadata.node(node.fields.get("scope")) if node else None
    if not block or block.kind != "DICommonBlock":
        return None, member.declaration if member else None
    name, line, scope = (
        str(block.fields.get("name")),
        block.fields.get("line"),
        analyzer.info.scope(block.fields.get("scope")),
    )
    # The block's own file is the unit's, which under Ninja is a preprocessed copy with other line numbers.
    routine = scope.subprogram.declaration if scope and scope.subprogram else None
    place = routine or (member.declaration if member else None)
    if not place or not isinstance(line, int) or (routine and line < routine.line):  # a line of an included file
        return name, place
    return name, Location(_PREPROCESSED.sub("", place.file), place.directory, line)


def _unpadded(analyzer: Analyzer, variable: GlobalVariable) -> int | None:
    layout = analyzer.module.layout
    body = layout.resolve(variable.type)
    if not isinstance(body, StructType) or not (offsets := layout.offsets(body)):
        return None
    return offsets[-1] + (layout.size(body.fields[-1]) or 0)


def check(line: int, block: Block, others: Sequence[tuple[str, int, Block]]) -> Finding | None:
    """`others` are the file, line and block of each other unit of the program that has the symbol."""
    votes = Counter(other.size for _, _, other in others if not _same_size(block, other))
    if not votes:
        return None
    size = max(votes, key=lambda size: (votes[size], size))
    if (votes[size], size) < (1 + len(others) - votes.total(), block.size):
        return None
    file, their_line, other = next(entry for entry in others if entry[2].size == size)
    if not block.is_common and not other.is_common:
        return None
    where = (other.source.file if other.source else file).rpartition("/")[2]
    message = f"common block /{block.name}/ has {block.size} bytes here, but {size} in {where}"
    related = Related(f"/{block.name}/ has {size} bytes here", Span(their_line), other.source, file)
    return Finding(RULE.code, RULE.severity, message, Span(line), block.source, (related,), subject=f"/{block.name}/")


def _same_size(one: Block, other: Block) -> bool:
    return one.size <= other.padded_size and other.size <= one.padded_size
