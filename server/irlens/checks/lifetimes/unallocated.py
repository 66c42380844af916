"""An array that is used while it is not allocated."""

from irlens.checks.finding import Rule

RULE = Rule(
    "descriptor-unallocated",
    "warning",
    "An unallocated or disassociated object is read, written, asked for its size, or deallocated",
    """\
It is so on every path to that line: it was never allocated, or it was deallocated, moved or nullified, here or by a
callee, or it is an `intent(out)` dummy or part of one. The first such use is reported.

```fortran
call release(g)     ! which deallocates g%rho
total = g%rho(1)    ! g%rho is not allocated here, but this reads it
```

If a callee is sure to make the use, the call is reported. A main program starts with every module array unallocated.
One that nothing allocates is reported where it is used, if the whole program is checked together.

A use behind `if (allocated(work))` is not reported, nor is one after a call that could have allocated the array, nor
one behind a flag that a callee may have set. `deallocate` with `stat=` is allowed. With optimisation, LLVM often
deletes an access that it can see to be through a null address, and the evidence with it.
""",
)
