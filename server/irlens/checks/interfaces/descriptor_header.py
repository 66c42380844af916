"""C that was compiled with gfortran's idea of a descriptor, and meets flang's."""

from irlens.checks.finding import Rule
from irlens.checks.interfaces.model import Mismatch
from irlens.checks.interfaces.wording import Pair

RULE = Rule(
    "descriptor-header",
    "warning",
    "C that was compiled with gfortran's ISO_Fortran_binding.h exchanges descriptors with flang's code.",
    """\
The standard names the members of `CFI_cdesc_t`, and leaves their order, their widths and the type codes to each
compiler. gfortran's header has `rank`, `attribute` and a 16-bit `type`; flang's has `rank`, an 8-bit `type` and
`attribute`. The C compiler takes whichever header it finds first, and the program links.

```c
#include <ISO_Fortran_binding.h>   /* found in GCC's include folder */
void smooth(CFI_cdesc_t *line);    /* compiled by flang */
```

Put the folder that holds flang's header first on the include path, as in `-I/usr/lib/llvm-22/include/flang`. The C
side needs debug info.
""",
)


def check(pair: Pair) -> Mismatch | None:
    foreign = "a descriptor from gfortran's ISO_Fortran_binding.h"
    kinds = pair.actual.passing, pair.dummy.passing
    if kinds == ("gfortran descriptor", "descriptor"):
        return Mismatch(RULE.code, pair.contrast("a descriptor in flang's layout", foreign))
    if kinds == ("descriptor", "gfortran descriptor"):
        return Mismatch(RULE.code, pair.contrast(foreign, "one in flang's layout"))
    return None
