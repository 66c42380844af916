"""Checks or summarises a module, unless that was done before. The cache knows a module by its content alone."""

from collections.abc import Sequence
from dataclasses import replace

from irlens.checks.interfaces import Unit
from irlens.checks.ir.llvm_verifier import UNAVAILABLE
from irlens.llvm import tools
from irlens.settings import Settings
from irlens.workspace.cache.results import Results
from irlens.workspace.cache.store import Store
from irlens.workspace.checking import Checked, Linked, check_input, link, summarize_input
from irlens.workspace.inputs import Input


def checked_once(each: Input, settings: Settings, store: Store | None) -> Checked:
    if not store:
        return check_input(each, settings)
    each, results = _opened(each, store)
    # What was compiled just now is text too, but is not verified. The system's LLVM verifies what is too new for ours.
    question = settings, None if each.is_bitcode else tools.installed("llvm-as")
    if found := results.get(Checked, question):
        return replace(found, unit=replace(found.unit, file=each.name), digest=results.digest)
    found = check_input(each, settings)
    # A fault may have come from a lack of memory or time, and the user's own llvm-as may change unseen.
    is_unverified = any(finding.code == UNAVAILABLE.code for finding in found.findings)
    if not found.faults and not is_unverified and (each.is_bitcode or not settings.llvm_as):
        results.put(found, question)
        results.put(found.unit, settings.allocators)
        return replace(found, digest=results.digest)
    return found


def linked_once(modules: Sequence[tuple[Input, Checked]], settings: Settings, store: Store | None) -> Linked:
    """All modules are the key: that nothing allocates a variable, say, is a fact of the whole program."""
    digests = [checked.digest for _, checked in modules if checked.digest]
    if not store or len(digests) < len(modules):
        return link(modules)
    results = Results(store, b"".join(digests))
    question = settings.allocators, [(each.name, each.object_file) for each, _ in modules]
    if not (linked := results.get(Linked, question)):
        linked = link(modules)
        if not linked.faults:
            results.put(linked, question)
    return linked


def summarized_once(each: Input, settings: Settings, store: Store | None) -> Unit:
    """Of the settings, only the allocators bear on a summary, so `irlens check` and an editor share theirs."""
    if not store:
        return summarize_input(each, settings)[0]
    each, results = _opened(each, store)
    if unit := results.get(Unit, settings.allocators):
        return replace(unit, file=each.name)
    unit, faults = summarize_input(each, settings)
    if not faults:
        results.put(unit, settings.allocators)
    return unit


def _opened(each: Input, store: Store) -> tuple[Input, Results]:
    """What is analysed must be the very bytes that were hashed, though a build may be writing the file."""
    content = each.raw()
    return replace(each, piped=content, offset=0, part=None), Results(store, content)
