"""A descriptor that is not the one that the callee expects."""

from irlens.checks.finding import Rule
from irlens.checks.interfaces import type_layout
from irlens.checks.interfaces.elements import alike
from irlens.checks.interfaces.model import Data, Mismatch, Parameter
from irlens.checks.interfaces.wording import Pair, describe

RULE = Rule(
    "descriptor-argument",
    "warning",
    "A call passes a descriptor that the callee does not expect, or bare data in place of one.",
    """\
A callee trusts a descriptor to have the rank and type that it declares, and to be allocatable or a pointer if it
says so. No compiler or linker compares that with what a caller in another file believes. The usual causes are:

- an interface block that was written by hand and disagrees with the procedure;
- a procedure with an assumed-shape dummy that is called with no interface, and so gets bare data;
- a stale module file;
- a `bind(C)` interface with `dimension(:)` for a C function that takes `double *`;
- C that calls `CFI_establish` with the wrong type or rank.

```fortran
! solver.f90
subroutine relax(u)
  real(8) :: u(:,:)

! driver.f90
interface
  subroutine relax(u)
    real(8) :: u(:)     ! rank 1, so relax reads its second dimension from beyond the descriptor
  end subroutine
end interface
call relax(x)
```

A dummy that is neither allocatable nor a pointer takes any attribute, an assumed rank takes any rank, and `void *`
takes anything. An actual that `ignore_tkr` let through is not reported.
""",
)

_DESCRIPTORS = ("descriptor", "gfortran descriptor")
_ATTRIBUTES = {"allocatable": "an allocatable", "pointer": "a pointer", "other": "neither an allocatable nor a pointer"}


def applies(pair: Pair) -> bool:
    return pair.actual.passing in _DESCRIPTORS or pair.dummy.passing in _DESCRIPTORS


def check(pair: Pair) -> Mismatch | None:
    actual, dummy = pair.actual, pair.dummy
    if actual.passing not in _DESCRIPTORS or dummy.passing not in _DESCRIPTORS:
        is_bare = _is_bare(actual, is_passed=True) or _is_bare(dummy, is_passed=False)
        return _mismatch(pair, _describe_bare(dummy), _describe_bare(actual)) if is_bare else None
    if actual.rank is not None and dummy.rank is not None and actual.rank != dummy.rank:
        return _mismatch(pair, describe(dummy), describe(actual))
    if dummy.attribute in ("allocatable", "pointer") and actual.attribute not in (None, dummy.attribute):
        return _mismatch(pair, _ATTRIBUTES[dummy.attribute or "other"], _ATTRIBUTES[actual.attribute or "other"])
    return _check_elements(pair, actual.data, dummy.data) if actual.data and dummy.data else None


def _check_elements(pair: Pair, passed: Data, expected: Data) -> Mismatch | None:
    # Between two of flang's declarations, `integer` for `class(*)` or `type(*)` is the same untruth on both sides.
    if (pair.actual.doubtful or pair.dummy.doubtful) and (pair.actual.observed or not pair.caller.is_fortran):
        return None
    # Unlike bare data, a descriptor has a type code, and the runtime does not take `signed char` for a character.
    is_other_code = pair.actual.observed and expected.category == "character" and passed.category != "character"
    if is_other_code or not alike(passed, expected) or records_differ_by_name(pair, passed, expected):
        return _mismatch(pair, f"a descriptor of {expected.spelling}", f"one of {passed.spelling}")
    if where := type_layout.difference(passed, expected):
        return Mismatch(RULE.code, f"{pair.contrast(expected.spelling, passed.spelling)}: {where}")
    return None


def records_differ_by_name(pair: Pair, passed: Data, expected: Data) -> bool:
    """A module procedure's types are kept without their members."""
    unopened = passed.category == expected.category == "record" and passed.members is expected.members is None
    return unopened and pair.caller.is_fortran and pair.callee.is_fortran and passed.spelling != expected.spelling


def _is_bare(parameter: Parameter, *, is_passed: bool) -> bool:
    if parameter.passing != "reference":
        return parameter.passing == "value"
    first = type_layout.first_scalar(parameter.data) if parameter.data else None
    if parameter.data and parameter.data.category == "record" and first and first.category == "address":
        return False  # It may be the program's own rendering of a descriptor.
    return not (is_passed and parameter.data and parameter.data.category == "byte")  # C may build one in a buffer.


def _describe_bare(parameter: Parameter) -> str:
    if parameter.passing != "reference":
        return describe(parameter)
    return f"bare {parameter.data.spelling} data" if parameter.data and not parameter.doubtful else "bare data"


def _mismatch(pair: Pair, expected: str, passed: str) -> Mismatch:
    return Mismatch(RULE.code, pair.contrast(expected, passed))
