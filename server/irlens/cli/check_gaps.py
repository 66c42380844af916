"""What `irlens check` had no evidence for."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from irlens.checks.interfaces.wording import counted
from irlens.checks.ir import excerpt, version
from irlens.checks.ir.llvm_verifier import UNAVAILABLE
from irlens.cli.check_places import shortest
from irlens.debuginfo.locations import Location
from irlens.workspace.checking import Checked, Linked
from irlens.workspace.inputs import Input
from irlens.workspace.sources import SourceFiles

_UNVERIFIED = (UNAVAILABLE.code, excerpt.RULE.code, version.RULE.code)


def gaps_in(modules: Sequence[Checked], linked: Linked, native: int, edited: int) -> list[str]:
    calls = linked.calls_without_definition
    bare = sum(module.lacks_debug_info for module in modules)
    unverified = sum(any(finding.code in _UNVERIFIED for finding in module.findings) for module in modules)
    uncompared = [f"{counted(calls, 'call')} without a definition"] * bool(calls)
    uncompared += [f"the types of {counted(bare, 'module')} without debug info"] * bool(bare)
    unread = [counted(native, "native object")] * bool(native)
    unread += [f"the edits to {counted(edited, 'source file')} since the build"] * bool(edited)
    gaps = [f"not checked: {', '.join(unread)}"] * bool(unread)
    gaps += [f"not compared: {', '.join(uncompared)}"] * bool(uncompared)
    return gaps + [f"not verified by LLVM: {counted(unverified, 'module')}"] * bool(unverified)


def edited_sources(modules: Sequence[tuple[Input, Checked]], source_map: Mapping[str, str]) -> list[str]:
    """The files that differ from what was compiled. To save time, one that is older than its module is not read."""

    @cache
    def found(folder: Path, name: str) -> Path | None:
        return SourceFiles(folder, source_map).path(Location(name, "", 1, 0))

    edited: dict[Path, None] = {}
    for module, stamps in ((each.path, dict(checked.stamps)) for each, checked in modules if each.path):
        sources = SourceFiles(module.parent, source_map, stamps=stamps.copy)
        for name in stamps:
            with suppress(OSError):
                path = found(module.parent, name)
                is_newer = path and path not in edited and path.stat().st_mtime_ns > module.stat().st_mtime_ns
                if path and is_newer and sources.is_changed(Location(name, "", 1, 0)):
                    edited[path] = None
    return list(map(shortest, edited))
