"""Checks or summarises a module, unless that was done before. The cache knows a module by its content alone."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from irlens.checks.interfaces import Unit
from irlens.checks.interfaces.summary import needs_summaries
from irlens.checks.ir.llvm_verifier import UNAVAILABLE
from irlens.llvm import tools
from irlens.settings import Settings
from irlens.workspace.cache.encoding import encode
from irlens.workspace.cache.results import Results, decoded
from irlens.workspace.cache.store import Store
from irlens.workspace.checking import Checked, Linked, check_input, link, summarize_input
from irlens.workspace.inputs import Input


def checked_once(each: Input, settings: Settings, store: Store | None) -> tuple[Checked, Unit | bytes]:
    """A unit that the cache holds stays encoded, as it is needed only if some summary of the build has changed."""
    if not store:
        return check_input(each, settings)
    each, results = _opened(each, store)
    # What was compiled just now is text too, but is not verified. The system's LLVM verifies what is too new for ours.
    question = settings, None if each.is_bitcode else tools.installed("llvm-as")
    if (found := results.get(Checked, question)) and (encoded := results.get_encoded(Unit, _for_summaries(settings))):
        return found, encoded
    found, unit = check_input(each, settings)
    # A fault may have come from a lack of memory or time, and the user's own llvm-as may change unseen.
    is_unverified = any(finding.code == UNAVAILABLE.code for finding in found.findings)
    if found.faults or is_unverified or (settings.llvm_as and not each.is_bitcode):
        return found, unit
    results.put(found, question)
    return found, _put_unit(results, unit, settings)


def linked_once(modules: Sequence[tuple[Input, Unit | bytes]], settings: Settings, store: Store | None) -> Linked:
    """All summaries are the key: that nothing allocates a variable, say, is a fact of the whole program."""
    units = ((each, _unit(each, unit, settings)) for each, unit in modules)
    digests = [hashlib.sha256(unit).digest() for _, unit in modules if isinstance(unit, bytes)]
    if not store or len(digests) < len(modules):
        return link(list(units))
    results, question = Results(store, b"".join(digests)), [(each.name, each.object_file) for each, _ in modules]
    if not (linked := results.get(Linked, question)):
        linked = link(list(units))
        if not linked.faults:
            results.put(linked, question)
    return linked


def summarized_once(each: Input, settings: Settings, store: Store | None) -> Unit:
    if not store:
        return summarize_input(each, settings)[0]
    each, results = _opened(each, store)
    if unit := results.get(Unit, _for_summaries(settings)):
        return replace(unit, file=each.name)
    unit, faults = summarize_input(each, settings)
    if not faults:
        _put_unit(results, unit, settings)
    return unit


def _for_summaries(settings: Settings) -> object:
    """All of the settings that bears on a unit, so that `irlens check` and an editor share theirs."""
    return settings.allocators, needs_summaries(settings)


def _put_unit(results: Results, unit: Unit, settings: Settings) -> bytes:
    encoded = encode(replace(unit, file=""))
    results.put_encoded(Unit, encoded, _for_summaries(settings))
    return encoded


def _unit(each: Input, unit: Unit | bytes, settings: Settings) -> Unit:
    if isinstance(unit, Unit):
        return unit
    return replace(decoded(Unit, unit) or summarize_input(each, settings)[0], file=each.name)


def _opened(each: Input, store: Store) -> tuple[Input, Results]:
    """What is analysed must be the very bytes that were hashed, though a build may be writing the file."""
    content = each.raw()
    return replace(each, piped=content, offset=0, part=None), Results(store, content)
