"""An allocatable that is allocated twice."""

from irlens.checks.finding import Rule

RULE = Rule(
    "descriptor-allocated",
    "warning",
    "An allocated allocatable is allocated again without stat=",
    """\
It is allocated on every path to the statement: by an earlier one, by an assignment or `move_alloc`, by a callee, or by
the trip before in a loop of constant length. The standard makes this an error. flang's inline code does not look, and
leaks the first allocation.

```fortran
allocate(coef(n))
allocate(coef(2*n))    ! coef is already allocated here, but this allocates it again
```

If a callee is sure to allocate it, the call is reported. A pointer may be allocated any number of times.
""",
)
