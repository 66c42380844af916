"""A constant where the callee wants a variable."""

from irlens.checks.finding import Rule

RULE = Rule(
    "constant-argument",
    "warning",
    "A constant goes to an argument that the callee writes",
    """\
The argument is a literal or a named constant, and the callee is sure to write it, given the constants among the other
arguments. Where the compiler keeps the constant in read-only memory, the program crashes.

```fortran
call locate(x, 0)    ! this call passes a constant for hint, but locate writes it
```

The callee may be in another file or in C. LAPACK's `info` and the integers that MPI returns count too.
""",
)
