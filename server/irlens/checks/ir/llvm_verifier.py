"""What LLVM itself says. `irlens.llvm.verifier` reports these."""

from irlens.checks.finding import Rule

REJECTED = Rule(
    "llvm-verifier",
    "error",
    "LLVM's parser or verifier rejects the module",
    """\
The message is LLVM's own. A fault that one of irlens's rules has already reported is left out. LLVM's parser stops at
its first error, so mending one may bring the next to light.

```llvm
@g = common global i32 1    ; 'common' global must have a zero initializer!
```

The verifier names no lines. irlens finds the instruction, block or global that the message quotes; failing that, the
message goes on its function, or on the first line of the file.
""",
)

DEBUG_INFO = Rule(
    "llvm-debug-info",
    "warning",
    "LLVM finds the debug info invalid, and would discard it",
    """\
LLVM's tools accept such a module, but drop all of its debug info with a warning. One broken node often upsets many
others, so only the first complaint is shown, with a count of the rest.

```llvm
!7 = !DILocation(line: 2, scope: !1)    ; !1 is a DIFile: location requires a valid scope
```
""",
)

UNAVAILABLE = Rule(
    "llvm-unavailable",
    "information",
    "LLVM's verifier crashed, hung or could not be started",
    """\
The verifier runs in a process of its own, so this costs only its verdict: irlens's own rules still apply. If
`llvmAs` is set, check that it names a program that can be run. Where llvmlite is not installed, an `llvm-as` on `PATH`
is used. `irlens check` exits with status 2, unless this rule or `llvm-verifier` is off.

```text
cannot run llvm-as-19: No such file or directory
```
""",
)
