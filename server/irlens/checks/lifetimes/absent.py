"""An optional argument that is used although it is left out."""

from irlens.checks.finding import Rule

RULE = Rule(
    "absent-argument",
    "warning",
    "An optional argument that is left out is read or written",
    """\
flang passes a null address for it. The call is reported if the callee, or one that it hands the argument on to, is
sure to use it. That may depend on the constants among the other arguments.

```fortran
subroutine fill(x, seed)
  real, optional :: seed
  x = seed
end subroutine

call fill(x)    ! this call leaves out seed, but fill reads it
```

A use behind `if (.not. present(seed))` is reported where it stands.
""",
)
