"""Holds one call to one definition, and hands each argument to the rule that it falls under."""

from collections.abc import Iterator
from dataclasses import replace

from irlens.checks.interfaces import call_interface, descriptor_argument, descriptor_header
from irlens.checks.interfaces.model import Call, Interface, Mismatch
from irlens.checks.interfaces.signatures import is_module_procedure
from irlens.checks.interfaces.wording import Pair


def mismatches(call: Call, caller: Interface, callee: Interface) -> list[Mismatch]:
    """Warnings come first."""
    result = _about(f"the result of {callee.name}", call_interface.check_result(call, caller, callee))
    whole = f"the arguments of {callee.name}"
    arguments = [found for pair in _pairs(call, caller, callee) if (found := _about(pair.unnamed, _check(pair)))]
    if count := _about(whole, call_interface.check_count(caller, callee)):
        # Later arguments are out of step, and so prove nothing. A struct by value may be what put them there.
        is_split = any(parameter.passing == "part" for parameter in (*caller.parameters, *callee.parameters))
        arguments = arguments[:1] if is_split and arguments else [count]
    elif not arguments and (lengths := _about(whole, call_interface.check_lengths(call, caller, callee))):
        arguments = [lengths]
    elif not arguments and (short := call_interface.check_strings(call, callee)):
        arguments = [short]
    return sorted([result, *arguments] if result else arguments, key=lambda found: found.severity != "warning")


def _about(subject: str, found: Mismatch | None) -> Mismatch | None:
    return found and replace(found, subject=found.subject or subject)


def _pairs(call: Call, caller: Interface, callee: Interface) -> Iterator[Pair]:
    position = -callee.hidden
    for actual, dummy in zip(caller.parameters, callee.parameters, strict=False):
        position += dummy.passing != "part"
        yield Pair(position, actual, dummy, caller, callee, is_module_procedure(call.symbol))


def _check(pair: Pair) -> Mismatch | None:
    if descriptor_argument.applies(pair):
        return descriptor_header.check(pair) or descriptor_argument.check(pair)
    return call_interface.check_argument(pair)
