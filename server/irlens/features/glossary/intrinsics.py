"""Common intrinsics, by their names without `llvm.` and without the types that overloads append."""

from irlens.features.glossary.entry import Entry, section

_OWN_SECTION = {
    "abs": "The absolute value of an integer. The flag says whether the minimum value gives poison.",
    "smax": "The greater of two integers, taken as signed.",
    "smin": "The lesser of two integers, taken as signed.",
    "umax": "The greater of two integers, taken as unsigned.",
    "umin": "The lesser of two integers, taken as unsigned.",
    "scmp": "Gives -1, 0 or 1 as the first integer is below, equal to or above the second, taken as signed.",
    "ucmp": "Gives -1, 0 or 1 as the first integer is below, equal to or above the second, taken as unsigned.",
    "memcpy": "Copies bytes to the first address from the second. The two ranges are the same or do not overlap.",
    "memmove": "Copies bytes to the first address from the second. The two ranges may overlap.",
    "sqrt": "The square root. Unlike the C function, it never sets errno.",
    "pow": "The first operand raised to a floating-point power.",
    "powi": "The first operand raised to an integer power, multiplied out in no fixed order.",
    "sin": "The sine of an angle in radians.",
    "cos": "The cosine of an angle in radians.",
    "tan": "The tangent of an angle in radians.",
    "exp": "e raised to the operand.",
    "exp2": "2 raised to the operand.",
    "log": "The natural logarithm.",
    "log2": "The logarithm to base 2.",
    "log10": "The logarithm to base 10.",
    "fma": "a*b + c, rounded once.",
    "fmuladd": "a*b + c, rounded once or twice, whichever is faster on the target.",
    "fabs": "The absolute value of a floating-point number.",
    "minnum": "The lesser of two floating-point values. If one is a quiet NaN, the other.",
    "maxnum": "The greater of two floating-point values. If one is a quiet NaN, the other.",
    "minimum": "The lesser of two floating-point values, or NaN if either is. -0 is below +0.",
    "maximum": "The greater of two floating-point values, or NaN if either is. -0 is below +0.",
    "copysign": "The magnitude of the first operand with the sign of the second.",
    "floor": "Rounds down to a whole number.",
    "ceil": "Rounds up to a whole number.",
    "trunc": "Rounds towards zero to a whole number.",
    "round": "Rounds to the nearest whole number, and halves away from zero.",
    "rint": "Rounds to the nearest whole number, and halves to the even one.",
    "is.fpclass": "Tests whether a value is in any class, such as NaN or subnormal, that the bit mask names.",
    "ctpop": "Counts the set bits.",
    "ctlz": "Counts the leading zero bits. The flag says whether zero gives poison.",
    "cttz": "Counts the trailing zero bits. The flag says whether zero gives poison.",
    "fshl": "Joins two integers, shifts left and keeps the high half. With equal operands it rotates left.",
    "fshr": "Joins two integers, shifts right and keeps the low half. With equal operands it rotates right.",
    "lifetime.start": "The stack object comes to life here, uninitialised. Before this, its slot may serve another.",
    "lifetime.end": "The stack object is dead from here on, and its slot may serve another.",
    "invariant.start": "The memory does not change from here until a matching llvm.invariant.end.",
    "stacksave": "Remembers the stack pointer, so that llvm.stackrestore can free later allocas.",
    "stackrestore": "Frees every alloca made since the llvm.stacksave that gave this pointer.",
    "va_start": "Points a va_list at the function's first variadic argument.",
    "va_end": "Ends the use of a va_list.",
    "va_copy": "Copies the position of the second va_list into the first.",
    "assume": "Lets the optimiser rely on the condition. If it is false, behaviour is undefined.",
    "expect": "Gives its first operand, and tells the optimiser that it probably equals the second.",
    "trap": "Stops the program abnormally.",
    "debugtrap": "Stops in the debugger, as a breakpoint does.",
    "ubsantrap": "Stops the program because a sanitizer check failed. The argument tells which.",
    "objectsize": "How many bytes remain in the object from this pointer, as far as the optimiser can tell.",
    "is.constant": "True if the optimiser can reduce the operand to a constant.",
    "prefetch": "Suggests bringing an address into the cache. It never changes what the program does.",
    "ptrmask": "Clears bits of a pointer's address, and keeps the object that it points into.",
    "threadlocal.address": "The address of this thread's copy of a thread-local global.",
    "vscale": "The factor, fixed at run time, by which the lengths of scalable vectors are multiplied.",
    "experimental.noalias.scope.decl": "Marks where a noalias scope begins, usually an inlined restrict parameter's.",
    "vector.reduce.add": "The sum of a vector's integer lanes.",
    "vector.reduce.mul": "The product of a vector's integer lanes.",
    "vector.reduce.and": "The bitwise and of a vector's lanes.",
    "vector.reduce.or": "The bitwise or of a vector's lanes.",
    "vector.reduce.xor": "The bitwise exclusive or of a vector's lanes.",
    "vector.reduce.smax": "The greatest of a vector's lanes, taken as signed.",
    "vector.reduce.smin": "The least of a vector's lanes, taken as signed.",
    "vector.reduce.umax": "The greatest of a vector's lanes, taken as unsigned.",
    "vector.reduce.umin": "The least of a vector's lanes, taken as unsigned.",
    "vector.reduce.fadd": "Adds a vector's lanes to a start value, in order unless the call says reassoc.",
    "vector.reduce.fmul": "Multiplies a start value by a vector's lanes, in order unless the call says reassoc.",
    "vector.reduce.fmax": "The greatest of a vector's floating-point lanes, as llvm.maxnum chooses it.",
    "vector.reduce.fmin": "The least of a vector's floating-point lanes, as llvm.minnum chooses it.",
}

_OPERATIONS = {"add": "sum", "sub": "difference", "mul": "product"}
_SIGNS = {"s": "signed", "u": "unsigned"}

_PLURAL_SECTION = {
    "memset": "Fills a range of memory with one byte.",
    "bswap": "Reverses the order of an integer's bytes.",
    "bitreverse": "Reverses the order of an integer's bits.",
    "masked.load": "Loads the lanes that the mask enables, and takes the rest from the last operand.",
    "masked.store": "Stores the lanes that the mask enables, and leaves the rest of memory alone.",
    "masked.gather": "Loads each enabled lane from its own address, and takes the rest from the last operand.",
    "masked.scatter": "Stores each enabled lane to its own address.",
    "get.active.lane.mask": "A mask that enables lane i if the base plus i is below the limit.",
    **{
        f"{sign}{operation}.with.overflow": f"The wrapped {result}, and whether it overflowed as {signed}."
        for sign, signed in _SIGNS.items()
        for operation, result in _OPERATIONS.items()
    },
    **{
        f"{sign}{operation}.sat": f"The {_OPERATIONS[operation]}, clamped to the {signed} range of its type."
        for sign, signed in _SIGNS.items()
        for operation in ("add", "sub")
    },
}

_DEBUGGING = {
    "dbg.declare": "The source variable lives at this address. Since LLVM 19 this is the record #dbg_declare.",
    "dbg.value": "From here on, the source variable has this value. Since LLVM 19 this is the record #dbg_value.",
    "dbg.label": "Marks where a label of the source program lies. Since LLVM 19 this is the record #dbg_label.",
}

_EXCEPTIONS = {"eh.typeid.for": "The number by which this function's landingpads report an exception type."}

INTRINSICS = {
    **section("intrinsic", "llvm-{}-intrinsic", _OWN_SECTION),
    **section("intrinsic", "llvm-{}-intrinsics", _PLURAL_SECTION),
    **section("intrinsic", "debugger-intrinsics", _DEBUGGING),
    **section("intrinsic", "exception-handling-intrinsics", _EXCEPTIONS),
}


def intrinsic(symbol: str) -> Entry | None:
    """The entry for a symbol such as `@llvm.memcpy.p0.p0.i64`."""
    parts = symbol.split(".")
    if parts[0] != "@llvm":
        return None
    # What an overload appends always holds a digit. Any other word makes it another intrinsic.
    while len(parts) > 1:
        if entry := INTRINSICS.get(".".join(parts[1:])):
            return entry
        if parts.pop().isalpha():
            break
    return None
