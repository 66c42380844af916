"""Where a module has the code of a source line, and which source line a line of IR leads to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from irlens.debuginfo.locations import Location
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.sources import Sources
from irlens.features.common.subjects import frames, source_of, statement_of, subject_at
from irlens.features.navigation.lookup import inlined_into, instructions_for_source, is_in_file
from irlens.ir.module import Function

_LONGEST_STATEMENT = 256  # lines; Fortran allows 255 continuations
_DEEPEST_SCOPE = 64  # and the end of a chain that is a cycle
_FIXED_FORM = (".f", ".for", ".ftn", ".f77")
_FREE_FORM = (".f90", ".f95", ".f03", ".f08", ".f18", ".cuf")
_STRING_OR_FORTRAN_COMMENT = re.compile(r"""'[^']*'|"[^"]*"|!.*""")
_STRING_OR_C_COMMENT = re.compile(r'"(?:\\.|[^"\\])*"|//.*|/\*.*?(?:\*/|$)|^\s*(?:#|\*[ /]|\*$).*')


@dataclass(frozen=True, slots=True)
class Code:
    """What one function has of a source line."""

    function: Function
    lines: list[int]  # of the module, in order
    start: int  # the one to put the cursor on


def file_in(analyzer: Analyzer, file: str, sources: Sources) -> Location | None:
    """The file as the debug info names it, if one of its functions is defined or inlined here."""
    scopes = (analyzer.info.scope(node) for node in analyzer.module.metadata.search(b"distinct !DISubprogram("))
    files = dict.fromkeys(Location(scope.file, scope.directory, 1) for scope in scopes if scope)
    return next((each for each in files if is_in_file(each, file, sources)), None)


def code_of_line(analyzer: Analyzer, file: str, line: int, text: Sequence[str], sources: Sources) -> list[Code]:
    """`line` counts from 1 in the file's `text`. One with no code of its own stands for its whole statement."""
    return _code(analyzer, file, [line], sources) or _code(analyzer, file, statement_lines(file, text, line), sources)


def _code(analyzer: Analyzer, file: str, lines: Sequence[int], sources: Sources) -> list[Code]:
    module, info = analyzer.module, analyzer.info
    marked: dict[Function, set[int]] = defaultdict(set)
    hoisted: dict[Function, set[int]] = defaultdict(set)  # flang gives an `alloca` the line that first needs it
    for line in lines:
        for function, relative in _headed_by(analyzer, file, line, sources):
            marked[function].add(relative)
        for function, instructions in instructions_for_source(analyzer, file, line, sources):
            for each in instructions:
                if not each.debug:
                    (marked if statement_of(info, each) else hoisted)[function].add(each.line)
    found = []
    for function in {**marked, **hoisted}:
        first = module.line_of(function)
        all_lines = sorted(first + each for each in marked[function] | hoisted[function])
        found.append(Code(function, all_lines, first + min(marked[function] or hoisted[function])))
    return sorted(found, key=lambda code: code.start)


def _headed_by(analyzer: Analyzer, file: str, line: int, sources: Sources) -> Iterator[tuple[Function, int]]:
    """For a function's header: its `define` or, if only inlined copies are left, their lines."""
    info = analyzer.info
    for node in analyzer.module.metadata.search(f"line: {line},".encode()):
        scope = info.scope(node) if node.kind == "DISubprogram" else None
        subprogram = scope and scope.subprogram
        at = subprogram and subprogram.declaration
        if not (subprogram and at and at.line == line and is_in_file(at, file, sources)):
            continue
        own = [each for each in analyzer.module.functions() if each.is_definition and each.dbg == node.number]
        yield from ((function, 0) for function in own)
        for host in () if own else inlined_into(analyzer, subprogram.linkage_name):
            for each in host.body.instructions:
                positions = (info.position(number) for number, _ in frames(info, each.dbg))
                if not each.debug and any(p and p.scope.subprogram is subprogram for p in positions):
                    yield host, each.line


def statement_lines(file: str, text: Sequence[str], line: int) -> list[int]:
    """The other lines, from 1, of the statement that `line` is part of."""
    first = max(line - _LONGEST_STATEMENT, 1)
    stripped = (
        (at, _code_of(file, each)) for at, each in enumerate(text[first - 1 : line + _LONGEST_STATEMENT], first)
    )
    statement: list[int] = []
    previous = ""
    for at, code in stripped:
        if not code.strip():
            continue
        if not _goes_on(file, previous, code):
            if line in statement:
                break
            statement = []
        statement.append(at)
        previous = code
    return [each for each in statement if each != line] if line in statement else []


def _code_of(file: str, text: str) -> str:
    """Without comments, and with each string as one letter."""
    is_fixed = file.lower().endswith(_FIXED_FORM)
    if is_fixed and text[:1] in ("c", "C", "*"):
        return ""
    pattern = _STRING_OR_FORTRAN_COMMENT if is_fixed or file.lower().endswith(_FREE_FORM) else _STRING_OR_C_COMMENT
    return pattern.sub(lambda found: "s" if found[0][0] in "'\"" else "", text).rstrip()


def _goes_on(file: str, previous: str, code: str) -> bool:
    if file.lower().endswith(_FIXED_FORM):
        return code[:5].strip(" ") == "" and code[5:6] not in ("", " ", "0")
    if file.lower().endswith(_FREE_FORM):
        return previous.endswith("&")
    return bool(previous) and not previous.endswith((";", "{", "}"))


def source_places(analyzer: Analyzer, line: int) -> list[Location]:
    """Where a line of IR may lead, the best first: the user's own frames from the innermost, then the libraries'."""
    module, info = analyzer.module, analyzer.info
    function, subject = module.function_at(line), subject_at(analyzer, line)
    if subject:
        chain = sorted(frames(info, subject.dbg), key=lambda frame: frame[1])
        places = [place for number, _ in chain if (place := _with_line(analyzer, number))]
        is_variable = subject.fact is not None and subject.fact.role == "variable"
        declared = source_of(info, subject) if is_variable and not (chain and chain[-1][1]) else None
        return [declared, *places] if declared and declared.line else places
    if not (function and function.is_definition):
        return []
    relative = line - module.line_of(function)
    if relative == 0:
        subprogram = info.subprogram(function)
        return [subprogram.declaration] if subprogram and subprogram.declaration else []
    block = next((block for block in function.body.blocks if block.line == relative), None)
    first = next((each for each in block.instructions if statement_of(info, each)), None) if block else None
    return source_places(analyzer, module.line_of(function) + first.line) if first else []


def _with_line(analyzer: Analyzer, dbg: int) -> Location | None:
    """Code that was merged from several lines has line 0, and the scope that holds them all. That has a line."""
    location, position = analyzer.info.location(dbg), analyzer.info.position(dbg)
    if not (location and position) or location.line:
        return location
    scope = position.scope
    for _ in range(_DEEPEST_SCOPE):
        node = analyzer.module.metadata.node(scope.number)
        if node and isinstance(line := node.fields.get("line"), int) and line > 0:
            return replace(location, line=line, column=0)
        if not scope.parent:
            break
        scope = scope.parent
    return None
