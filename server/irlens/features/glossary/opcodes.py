"""Instructions, and the words whose meaning depends on the instruction."""

from irlens.features.glossary.entry import Entry, section

_INSTRUCTIONS = {
    "ret": "Leaves the function, handing the value, if any, to the caller.",
    "br": "Jumps to a block. With an i1 condition it takes the first label if true and the second if false.",
    "switch": "Jumps to the label of the case that equals the integer, or to the default label if none does.",
    "indirectbr": "Jumps to an address made by blockaddress, which must be one of the listed blocks.",
    "invoke": "Calls a function, then goes to the first label if it returns and to the unwind label if it throws.",
    "callbr": "Calls inline assembly that may jump to one of the listed labels, as asm goto does.",
    "resume": "Carries on unwinding with the exception that a landingpad caught.",
    "catchswitch": "Lists the catchpad blocks that may handle an exception, and where it goes if none does.",
    "catchret": "Ends the handler that a catchpad began, and continues normally at a label.",
    "cleanupret": "Ends the cleanup that a cleanuppad began, and carries on unwinding.",
    "unreachable": "Promises that control never gets here. If it does, behaviour is undefined.",
    "fneg": "Flips the sign bit of a floating-point value, also of a zero or a NaN.",
    "add": "Adds two integers. The sum wraps unless nuw or nsw says otherwise.",
    "fadd": "Adds two floating-point values.",
    "sub": "Subtracts the second integer from the first. The result wraps unless nuw or nsw says otherwise.",
    "fsub": "Subtracts the second floating-point value from the first.",
    "mul": "Multiplies two integers and keeps the low bits, which are the same for signed and unsigned values.",
    "fmul": "Multiplies two floating-point values.",
    "udiv": "Divides unsigned integers, rounding down. Dividing by zero is undefined behaviour.",
    "sdiv": "Divides signed integers, rounding towards zero. Dividing by zero, or the minimum by -1, is undefined.",
    "fdiv": "Divides the first floating-point value by the second.",
    "urem": "The remainder of an unsigned division. A divisor of zero is undefined behaviour.",
    "srem": "The remainder of a signed division, with the sign of the dividend. Undefined wherever sdiv is.",
    "frem": "The remainder of a floating-point division, with the sign of the dividend, like C's fmod.",
    "shl": "Shifts left, filling with zeros. Shifting by the bit width or more gives poison.",
    "lshr": "Shifts right, filling with zeros. Shifting by the bit width or more gives poison.",
    "ashr": "Shifts right, filling with the sign bit. Shifting by the bit width or more gives poison.",
    "and": "Keeps the bits that are set in both operands.",
    "or": "Keeps the bits that are set in either operand.",
    "xor": "Keeps the bits that are set in exactly one operand. With -1 it inverts the other.",
    "extractelement": "Reads one lane of a vector. An index past the end gives poison.",
    "insertelement": "A copy of a vector with one lane replaced. An index past the end gives poison.",
    "shufflevector": "Builds a vector from lanes of two others. The mask numbers the first's lanes, then the second's.",
    "extractvalue": "Reads one member of a struct or array value, by a path of constant indices.",
    "insertvalue": "A copy of a struct or array value with one member replaced, by a path of constant indices.",
    "alloca": "Reserves uninitialised stack memory until the function returns, and gives its address.",
    "load": "Reads a value of the given type from an address.",
    "store": "Writes the first operand to the address in the second.",
    "fence": "Orders this thread's memory accesses around it, in step with atomic operations of other threads.",
    "cmpxchg": "Atomically stores the new value if memory holds the expected one. Gives the old value and a flag.",
    "atomicrmw": "Atomically combines a value with what is in memory, stores the result, and gives the old value.",
    "getelementptr": (
        "Computes an address without touching memory. The first index steps over whole objects of the given type, "
        "and each further one selects a member or element."
    ),
    "icmp": "Compares two integers or pointers by a predicate, giving an i1, or one for each lane.",
    "fcmp": "Compares two floating-point values by a predicate, giving an i1, or one for each lane.",
    "phi": "Takes the value listed for the block that control came from. Phis stand first in their block.",
    "select": "Gives the first value if the condition is true and the second if not, without branching.",
    "freeze": "Turns undef or poison into one arbitrary but fixed value, and leaves any other value as it is.",
    "call": "Calls a function and continues with the next instruction.",
    "va_arg": "Reads the next variadic argument from a va_list, and advances the list.",
    "landingpad": "Starts a block that an invoke unwinds to. Its clauses say which exceptions stop here.",
    "catchpad": "Starts a handler that a catchswitch may choose. The personality function reads its arguments.",
    "cleanuppad": "Starts code, such as destructor calls, that runs while an exception passes through.",
}

_CASTS = {
    "trunc": "Narrows an integer by dropping its high bits.",
    "zext": "Widens an integer with zeros, which keeps its unsigned value.",
    "sext": "Widens an integer with copies of its sign bit, which keeps its signed value.",
    "fptrunc": "Rounds a floating-point value to a narrower type.",
    "fpext": "Converts a floating-point value to a wider type.",
    "fptoui": "Converts to an unsigned integer, rounding towards zero. A value that does not fit gives poison.",
    "fptosi": "Converts to a signed integer, rounding towards zero. A value that does not fit gives poison.",
    "uitofp": "Converts an unsigned integer to the nearest floating-point value.",
    "sitofp": "Converts a signed integer to the nearest floating-point value.",
    "ptrtoint": "Gives a pointer's bits as an integer, truncated or zero-extended to fit.",
    "ptrtoaddr": "Gives a pointer's address as an integer. Unlike ptrtoint, it does not capture its provenance.",
    "inttoptr": "Makes a pointer from an integer, truncated or zero-extended to fit.",
    "bitcast": "Reads the same bits as another type of the same size.",
    "addrspacecast": "Converts a pointer to another address space, which may change its bits.",
}

OPCODES = section("instruction", "{}-instruction", _INSTRUCTIONS) | section("instruction", "{}-to-instruction", _CASTS)

DEBUG_RECORDS = section(
    "debug record",
    "debug-records",
    {
        "#dbg_value": "From here on, the source variable has this value. It generates no code.",
        "#dbg_declare": "The source variable lives at this address for its whole life. It generates no code.",
        "#dbg_assign": "Ties an assignment to a source variable to the store that carries it out.",
        "#dbg_label": "Marks where a label of the source program lies.",
    },
)

_RELATIONS = {"gt": "greater than", "ge": "at least", "lt": "less than", "le": "at most"}
_FLOAT_RELATIONS = _RELATIONS | {"eq": "equal to", "ne": "different from"}

_INTEGER_PREDICATES = {
    "eq": "True if the operands are equal.",
    "ne": "True if the operands differ.",
    **{
        f"u{key}": f"True if the first is {text} the second, both taken as unsigned."
        for key, text in _RELATIONS.items()
    },
    **{f"s{key}": f"True if the first is {text} the second, both taken as signed." for key, text in _RELATIONS.items()},
}

_FLOAT_PREDICATES = {
    "ord": "True if neither operand is a NaN.",
    "uno": "True if either operand is a NaN.",
    **{
        f"o{key}": f"True if neither is a NaN and the first is {it} the second." for key, it in _FLOAT_RELATIONS.items()
    },
    **{f"u{key}": f"True if either is a NaN or the first is {it} the second." for key, it in _FLOAT_RELATIONS.items()},
}

_ATOMIC_OPERATIONS = {
    "xchg": "Stores the operand in place of the old value.",
    "nand": "Stores the inverse of the bitwise and of the old value and the operand.",
    "max": "Stores the greater of the old value and the operand, both taken as signed.",
    "min": "Stores the lesser of the old value and the operand, both taken as signed.",
    "umax": "Stores the greater of the old value and the operand, both taken as unsigned.",
    "umin": "Stores the lesser of the old value and the operand, both taken as unsigned.",
    "fmax": "Stores the greater of the old value and the operand, as llvm.maxnum chooses it.",
    "fmin": "Stores the lesser of the old value and the operand, as llvm.minnum chooses it.",
    "uinc_wrap": "Adds one, or stores zero if the old value has reached the operand.",
    "udec_wrap": "Subtracts one, or stores the operand if the old value is zero or above the operand.",
}

_WRAPPING = {
    "nuw": "No unsigned wrap: the result is poison if it overflows as an unsigned number.",
    "nsw": "No signed wrap: the result is poison if it overflows as a signed number.",
}
_EXACT_DIVISION = {"exact": "The result is poison if the division leaves a remainder."}
_EXACT_SHIFT = {"exact": "The result is poison if a set bit is shifted out."}
_NOT_NEGATIVE = {"nneg": "The result is poison if the operand is negative, so a signed conversion would do as well."}
_ALIGNED = {"align": "The address is a multiple of this many bytes. If it is not, behaviour is undefined."}
_ATOMIC = {"atomic": "No other thread can see this access half done. An ordering follows the operands."}

_FLAGS = {
    "add": _WRAPPING,
    "sub": _WRAPPING,
    "mul": _WRAPPING,
    "shl": {
        "nuw": "No unsigned wrap: the result is poison if a set bit is shifted out.",
        "nsw": "No signed wrap: the result is poison if a bit shifted out differs from the result's sign.",
    },
    "trunc": {
        "nuw": "The result is poison if narrowing changes the unsigned value.",
        "nsw": "The result is poison if narrowing changes the signed value.",
    },
    "udiv": _EXACT_DIVISION,
    "sdiv": _EXACT_DIVISION,
    "lshr": _EXACT_SHIFT,
    "ashr": _EXACT_SHIFT,
    "or": {"disjoint": "The result is poison if a bit is set in both operands, so this is also an addition."},
    "zext": _NOT_NEGATIVE,
    "uitofp": _NOT_NEGATIVE,
    "icmp": {"samesign": "The result is poison if the signs differ, so signed and unsigned comparison agree."},
    "getelementptr": {
        "inbounds": "The result is poison if the address leaves the base's allocated object. Its very end is allowed.",
        "nuw": "The result is poison if the offsets, or their sum with the base, wrap as unsigned numbers.",
        "nusw": "The result is poison if the offsets wrap as signed numbers, or adding them wraps the address.",
        "inrange": "Accesses through the result must stay within this range of byte offsets from it.",
    },
    "alloca": {"align": "The memory's address will be a multiple of this many bytes."},
    "load": _ALIGNED | _ATOMIC,
    "store": _ALIGNED | _ATOMIC,
    "cmpxchg": _ALIGNED | {"weak": "The exchange may fail even when memory holds the expected value."},
    "atomicrmw": _ALIGNED,
    "landingpad": {
        "cleanup": "Control stops here for every exception, whether or not a clause matches it.",
        "catch": "Control stops here for exceptions of this type. A null catches all.",
        "filter": "Control stops here for exceptions whose type is not in this list.",
    },
    "call": {
        "tail": "The callee does not use the caller's stack memory, so the call may become a jump.",
        "musttail": "The call must become a jump that reuses the caller's frame. A ret follows it.",
        "notail": "The call must not become a jump.",
    },
}

_BY_OPCODE = {opcode: section("flag", OPCODES[opcode].anchor, texts) for opcode, texts in _FLAGS.items()}
_BY_OPCODE["icmp"] |= section("predicate", "icmp-instruction", _INTEGER_PREDICATES)
_BY_OPCODE["fcmp"] = section("predicate", "fcmp-instruction", _FLOAT_PREDICATES)
_BY_OPCODE["atomicrmw"] |= section("atomic operation", "atomicrmw-instruction", _ATOMIC_OPERATIONS)


def modifier(opcode: str, word: str) -> Entry | None:
    """A flag or predicate, as this instruction means it."""
    return _BY_OPCODE.get(opcode, {}).get(word)
