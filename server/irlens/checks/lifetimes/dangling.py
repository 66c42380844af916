"""A pointer whose target is gone."""

from irlens.checks.finding import Rule

RULE = Rule(
    "dangling-pointer",
    "warning",
    "A pointer is used after its target is freed, or outlives its target",
    """\
The target was deallocated through another name, here or in a callee, or it was a local variable of a procedure that
has returned.

```fortran
allocate(a(10))
q => a
deallocate(a)
s = q(3)    ! the target of q is gone, but this reads it
```

A function result or pointer dummy that points to a local variable on return is reported at the pointer assignment.

A nonblocking MPI call keeps its buffer's address. If that is a section with gaps, such as `u(1,:)`, or an expression,
flang passes a copy and frees it as the call returns. An assumed-shape array, which may well be contiguous, is not
reported.
""",
)
