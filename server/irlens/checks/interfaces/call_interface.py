"""A caller and a callee that disagree on the number, the passing or the types of arguments, or on the result."""

import re
from dataclasses import replace

from irlens.checks.finding import Rule
from irlens.checks.interfaces import type_layout
from irlens.checks.interfaces.descriptor_argument import records_differ_by_name
from irlens.checks.interfaces.elements import alike
from irlens.checks.interfaces.model import Call, Data, Interface, Mismatch, Parameter
from irlens.checks.interfaces.signatures import is_legacy_name
from irlens.checks.interfaces.wording import Pair, counted, describe

RULE = Rule(
    "call-interface",
    "warning",
    "A caller and its callee disagree on the arguments or on the result.",
    """\
Fortran's external procedures and C's functions are linked by name alone. This rule compares each call with the
definition, and reports:

- a different number of arguments;
- a value where a reference is expected or the reverse, as when a `bind(C)` interface forgets `value`;
- a scalar or an element of another type or kind;
- a string that is shorter than a dummy of constant length;
- a result of another type, as when a `double precision` function is implicitly `real` in its caller;
- a whole array of constant size that is shorter than the dummy.

```c
void set_tolerance(double value);
```

```fortran
interface
  subroutine set_tolerance(tolerance) bind(c)
    import
    real(c_double) :: tolerance     ! lacks `value`, so C gets an address
  end subroutine
end interface
```

MPI, BLAS and LAPACK have no IR in a build, and are compared with [tables](../misuse.md#mpi-blas-and-lapack).

These are legal or harmless, and are not reported: `void *` and `char *` for any data; an array or element passed to
an array of another shape; a dummy declared `X(1)`; hidden character lengths that a C callee ignores; a C function's
result that is ignored; a handle kept in an integer of a pointer's size; `logical` for an integer of its size.

Three habits of old code are reported as `information`: a C caller that leaves out the hidden character lengths, text
that is passed to an integer array, and a workspace array that is passed as another type.
An array counts as workspace if it or the dummy is named like `work`,
or if both are Fortran arrays and differ in more than their kind. An array that is too short is reported at the first
call in each routine.
""",
)

_WORKSPACE = re.compile(r"work|wrk|wk|scratch", re.IGNORECASE)
_PERHAPS_WORKSPACE = re.compile(r"&?(?:[ir]?w|te?mp)\b", re.IGNORECASE)  # or a velocity, or a temperature


def check_count(caller: Interface, callee: Interface) -> Mismatch | None:
    passed, taken = len(caller.parameters), len(callee.parameters)
    longer, shorter = (caller, callee) if passed > taken else (callee, caller)
    surplus = longer.parameters[len(shorter.parameters) :]
    # C writes hidden lengths out as parameters of its own.
    are_lengths = len(surplus) <= shorter.lengths and all(map(_is_integer_value, surplus))
    if are_lengths or (callee.variadic and passed > taken):
        return None
    if caller.is_fortran and caller.result.category == "void":  # Only a definition shows its hidden result.
        caller = replace(caller, result_slots=callee.result_slots)
    if _source_count(caller) == _source_count(callee):
        return _other_width(caller, callee)
    expected = ("at least " if callee.variadic else "") + counted(_source_count(callee), "argument")
    return Mismatch(RULE.code, f"{callee.name} takes {expected}, but this call passes {_source_count(caller)}")


def _other_width(caller: Interface, callee: Interface) -> Mismatch | None:
    """The sources agree on the number of arguments, but a value takes two registers on one side only."""
    actuals, dummies = ([each for each in side.parameters if each.passing != "part"] for side in (caller, callee))
    for position, (actual, dummy) in enumerate(zip(actuals, dummies, strict=False), 1):
        sizes = [side.data.size if side.data and side.passing == "value" else None for side in (actual, dummy)]
        if sizes[0] != sizes[1]:
            pair = Pair(position, actual, dummy, caller, callee, is_module_procedure=False)
            return Mismatch(RULE.code, pair.contrast(describe(dummy), describe(actual)), subject=pair.unnamed)
    return None


def check_lengths(call: Call, caller: Interface, callee: Interface) -> Mismatch | None:
    passed = len(caller.parameters) + caller.lengths - len(callee.parameters)
    if passed >= callee.lengths or not is_legacy_name(call.symbol):  # A `bind(C)` callee never reads them.
        return None
    if caller.is_fortran:
        expected = counted(callee.lengths, "character argument")
        return Mismatch(RULE.code, f"{callee.name} takes {expected}, but this call passes {passed}")
    expected = counted(callee.lengths, "hidden character length")
    message = f"{callee.name} takes {expected} after its arguments, but this call passes {passed or 'none'}"
    return Mismatch(RULE.code, message, "information")


def check_strings(call: Call, callee: Interface) -> Mismatch | None:
    """A dummy of constant length takes no notice of the length that it is given."""
    dummies = enumerate(callee.parameters[callee.hidden :], 1)
    strings = [
        (at, each)
        for at, each in dummies
        if each.passing == "reference" and each.data and each.data.category == "character"
    ]
    if not call.passed or not len(strings) == len(call.lengths) == callee.lengths:
        return None
    for (position, dummy), length in zip(strings, call.lengths, strict=True):
        if dummy.length and length is not None and length < dummy.length:
            actual = call.passed.parameters[position - 1 + callee.hidden]
            pair = Pair(position, actual, dummy, call.passed, callee, is_module_procedure=False)
            message = pair.contrast(f"a string of {counted(dummy.length, 'character')}", f"one of {length}")
            return Mismatch(RULE.code, message, subject=pair.unnamed)
    return None


def check_result(call: Call, caller: Interface, callee: Interface) -> Mismatch | None:
    expected, returned = caller.result, callee.result
    if caller.result_in_memory == callee.result_in_memory:
        if where := type_layout.difference(expected, returned):
            message = f"{callee.name} returns {returned.spelling}, but this call expects {expected.spelling}: {where}"
            return Mismatch(_layout_code(caller, callee), message) if caller.is_fortran or callee.is_fortran else None
        if _result_is_harmless(call, caller, callee):
            return None
    return Mismatch(RULE.code, f"{callee.name} returns {returned.spelling}, but this call expects {expected.spelling}")


def _result_is_harmless(call: Call, caller: Interface, callee: Interface) -> bool:
    expected, returned = caller.result, callee.result
    if expected.length and returned.length:
        return expected.length == returned.length
    if expected.category == "void":
        is_alternate_return = returned.category == "integer" and returned.size == 8
        return returned.category == "void" or is_alternate_return or not (caller.is_fortran and callee.is_fortran)
    if returned.category == "void":  # C writes a character function's result through its first parameter.
        return not call.uses_result or (expected.category == "character" and not callee.is_fortran)
    return not call.uses_result or _values_agree(expected, returned, caller, callee)


def _values_agree(one: Data, other: Data, caller: Interface, callee: Interface) -> bool:
    """Without debug info, a small struct cannot be told from the scalar in whose register it travels."""
    categories = {one.category, other.category}
    if categories == {"complex"}:
        return alike(one, other)
    if "record" in categories or ("complex" in categories and not (caller.is_fortran and callee.is_fortran)):
        return True
    if categories == {"address", "integer"}:
        return (one.size or other.size) == 8
    return alike(one, other)


def check_argument(pair: Pair) -> Mismatch | None:
    actual, dummy = pair.actual, pair.dummy
    if "part" in (actual.passing, dummy.passing):
        return None
    if (actual.passing == "value") != (dummy.passing == "value"):
        return None if _is_handle(pair) else Mismatch(RULE.code, pair.contrast(describe(dummy), describe(actual)))
    if not actual.data or not dummy.data or not _is_known(pair):
        return None
    if actual.data.category == dummy.data.category == "record":
        return _check_records(pair, actual.data, dummy.data)
    if actual.passing == "value":
        return None if _values_agree(actual.data, dummy.data, pair.caller, pair.callee) else _other_type(pair)
    return _check_size(pair) if _elements_agree(pair, actual.data, dummy.data) else _other_type(pair)


def _is_handle(pair: Pair) -> bool:
    """An opaque pointer on one side, and an integer that can hold it on the other."""
    value, pointer = (pair.actual, pair.dummy) if pair.actual.passing == "value" else (pair.dummy, pair.actual)
    if not value.data or value.data.category == "unknown":
        return True
    if not _is_integer_value(value) or value.data.size != 8:
        return pointer.passing == "address" and value.data.category == "record" and not pointer.observed
    is_c_pointer = not (pair.caller if pointer is pair.actual else pair.callee).is_fortran
    is_opaque = not pointer.data or (is_c_pointer and pointer.data.category in ("record", "byte", "procedure"))
    return is_opaque or (pointer.doubtful and pointer.data is not None and pointer.data.size == 8)


def _is_known(pair: Pair) -> bool:
    if not pair.caller.is_fortran and not pair.callee.is_fortran:
        return not pair.actual.observed  # C casts pointers freely, so only its prototypes are compared.
    both_from_one_module = pair.caller.is_fortran and pair.callee.is_fortran and pair.is_module_procedure
    return both_from_one_module or not (pair.actual.doubtful or pair.dummy.doubtful)


def _elements_agree(pair: Pair, passed: Data, expected: Data) -> bool:
    one, other = type_layout.first_scalar(passed), type_layout.first_scalar(expected)
    if not one or not other or "byte" in (one.category, other.category):
        return True
    if {one.category, other.category} == {"procedure", "address"}:  # a procedure pointer
        return True
    if {one.category, other.category} == {"complex", "real"}:
        real, whole = sorted((one, other), key=lambda data: data.category == "complex")
        is_legacy = pair.caller.is_fortran and pair.callee.is_fortran
        return not is_legacy and 2 * (real.size or 0) == whole.size
    return alike(one, other)


def _check_records(pair: Pair, passed: Data, expected: Data) -> Mismatch | None:
    if not pair.caller.is_fortran and not pair.callee.is_fortran:
        return None
    if records_differ_by_name(pair, passed, expected):
        return _other_type(pair)
    # An address that was followed back may have been named as a record when its first member was meant, or the reverse.
    is_ambiguous = pair.actual.observed and (
        (passed.size or 0) > (expected.size or 0) or bool(re.search(r"[%.>]", pair.actual.name or ""))
    )
    if where := type_layout.difference(passed, expected, common_part=is_ambiguous):
        message = f"{pair.contrast(expected.spelling, passed.spelling)}: {where}"
        return Mismatch(_layout_code(pair.caller, pair.callee), message)
    return _check_size(pair)


def _layout_code(caller: Interface, callee: Interface) -> str:
    return RULE.code if caller.is_fortran == callee.is_fortran else type_layout.RULE.code


def _check_size(pair: Pair) -> Mismatch | None:
    actual, dummy = pair.actual, pair.dummy
    if not (actual.count and dummy.count and actual.data and dummy.data and actual.data.size and dummy.data.size):
        return None
    if actual.count * actual.data.size >= dummy.count * dummy.data.size or pair.is_module_procedure:
        return None
    message = pair.contrast(f"an array of {dummy.count} elements", f"an array of {actual.count}")
    return Mismatch(RULE.code, message, is_about_variable=True)


def _other_type(pair: Pair) -> Mismatch:
    expected, passed = (side.data.spelling if side.data else "" for side in (pair.dummy, pair.actual))
    is_habit = _is_workspace(pair) or _is_hollerith(pair)
    return Mismatch(RULE.code, pair.contrast(expected, passed), "information" if is_habit else "warning")


def _is_hollerith(pair: Pair) -> bool:
    """Before Fortran 77, text was kept in integer arrays."""
    categories = [side.data and side.data.category for side in (pair.actual, pair.dummy)]
    return categories == ["character", "integer"] and pair.callee.is_fortran and bool(pair.dummy.rank)


def _is_workspace(pair: Pair) -> bool:
    actual, dummy = pair.actual, pair.dummy
    if actual.passing == "value" or actual.rank == 0 or not actual.data or not dummy.data:
        return False
    names = [name for name in (actual.name, dummy.name) if name]
    if any(map(_WORKSPACE.search, names)):
        return True
    if actual.data.category == dummy.data.category or pair.is_module_procedure:
        return False
    return any(map(_PERHAPS_WORKSPACE.match, names)) or (pair.caller.is_fortran and bool(dummy.rank))


def _is_integer_value(parameter: Parameter) -> bool:
    return parameter.passing == "value" and parameter.data is not None and parameter.data.category == "integer"


def _source_count(interface: Interface) -> int:
    return sum(parameter.passing != "part" for parameter in interface.parameters) - interface.hidden
