"""Which compiler flag would give the names that a module lacks."""

import re

from irlens.debuginfo.types import Record
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.markup import shorten
from irlens.ir.module import Module

_TEST_DIRECTIVE = re.compile(rb"^[ \t]*;+[ \t]*(?:RUN|REQUIRES|CHECK[-\w]*):", re.MULTILINE)
_HEAD_BYTES = 4096
_IR_CLASS = re.compile(r'%"?(?:class|struct)\.(?:.*::)?(\w+)')


def debug_info_note(analyzer: Analyzer) -> str | None:
    """The one note for a module that has code, and less debug info than its compiler could give."""
    info = analyzer.info
    if not any(function.is_definition for function in analyzer.module.functions()):
        return None
    if not info.present:
        has = "no debug info" if info.emission_kind in (None, "NoDebug") else "only line tables"
        cure = debug_flag(analyzer)
        return cure and f"this module has {has}: compile with {cure} to see source names and types"
    if info.language == "c++" and (name := _class_left_out(analyzer)) and not is_written_by_hand(analyzer.module):
        return f"classes such as {name} are only declared here: compile with -fstandalone-debug to see their members"
    return None


def debug_flag(analyzer: Analyzer) -> str | None:
    """What would describe the variables. None where there is no source to compile."""
    kind = analyzer.info.emission_kind
    if is_written_by_hand(analyzer.module):
        return None
    if kind == "DebugDirectivesOnly" and analyzer.module.triple.startswith("nvptx"):
        return "-g --cuda-noopt-device-debug"
    if kind == "DebugDirectivesOnly":
        return "-g in place of -gline-directives-only"
    if kind == "LineTablesOnly":
        return "-C debuginfo=2" if analyzer.info.language == "rust" else "-g in place of -gline-tables-only"
    return "-g"


def is_written_by_hand(module: Module) -> bool:
    """A front end signs its output or names its source. `opt` names the IR that it read."""
    if _TEST_DIRECTIVE.search(module.buffer.slice(0, _HEAD_BYTES)):
        return True
    has_source = module.source_filename not in ("", "<stdin>") and not module.source_filename.endswith((".ll", ".bc"))
    return not (has_source or module.is_log or module.metadata.named("llvm.ident"))


def _class_left_out(analyzer: Analyzer) -> str | None:
    """clang gives a declaration a size if it saw the definition, and leaves the members to another module."""
    module = analyzer.module
    used = {found[1] for name in module.type_names() if (found := _IR_CLASS.match(name))}
    for node in module.metadata.search(b"DIFlagFwdDecl"):
        name = str(node.fields.get("name", "")).partition("<")[0]
        if name and node.fields.get("size") and (scope := analyzer.info.scope(node)):
            # Every program declares some class of the library whose members it never touches.
            is_touched = name in used and name not in ("Init", "ios_base", "basic_ostream", "basic_istream")
            is_known = is_touched and isinstance(record := analyzer.info.type(node), Record) and bool(record.members)
            if (is_touched and not is_known) or not scope.is_system:
                return shorten(name, 60)
    return None
