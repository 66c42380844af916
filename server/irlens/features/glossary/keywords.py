"""Attributes, linkages, constants and other words that mean the same wherever they stand."""

from irlens.features.glossary.entry import section

PARAMETER_ATTRIBUTES = section(
    "parameter attribute",
    "parameter-attributes",
    {
        "zeroext": "The integer is zero-extended as far as the target's calling convention asks.",
        "signext": "The integer is sign-extended as far as the target's calling convention asks.",
        "inreg": "Asks for the target's special treatment of this value, usually a register.",
        "byval": "The callee gets its own copy of the object pointed to: a struct passed by value.",
        "byref": "Points to an argument of this type that lies in memory. Unlike with byval, no copy is made.",
        "sret": "Points to the caller's memory for the function's result: a struct returned by value.",
        "inalloca": "Points to arguments that the caller has built in place on the stack.",
        "elementtype": "Tells an intrinsic or inline assembly what type the pointer points to.",
        "align": "The address is a multiple of this many bytes.",
        "noalias": (
            "Memory that is changed during the call and reached through this pointer is reached through no unrelated "
            "one, like C's restrict. On a result: the memory is fresh, as from malloc."
        ),
        "captures": "Lists what the callee may keep or reveal of this pointer. With none, nothing of it escapes.",
        "nocapture": "The callee keeps no copy of this pointer. Since LLVM 21 this is written captures(none).",
        "nofree": "The callee does not free memory through this pointer.",
        "nest": "Carries the static chain of a nested function, which a trampoline can supply.",
        "returned": "The function always returns this argument.",
        "nonnull": "The pointer is not null. If it is, it becomes poison.",
        "dereferenceable": "This many bytes can be read from the pointer without trapping.",
        "dereferenceable_or_null": "The pointer is null, or this many bytes can be read from it without trapping.",
        "immarg": "The argument must be a constant written in place.",
        "noundef": "No bit of the value is undef or poison. If one is, behaviour is undefined.",
        "nofpclass": "The value is in none of these floating-point classes. If it is, it becomes poison.",
        "allocalign": "This argument is the alignment of the memory that the function allocates.",
        "allocptr": "This argument is the memory that the allocator frees or resizes.",
        "readnone": "The function neither reads nor writes through this pointer.",
        "readonly": "The function does not write through this pointer.",
        "writeonly": "The function does not read through this pointer.",
        "writable": "The dereferenceable bytes can also be written without trapping or racing.",
        "initializes": "The function writes these byte ranges behind the pointer before it reads them.",
        "dead_on_unwind": "If the call throws, the caller does not read this memory again.",
        "dead_on_return": "Once the call returns, the caller does not rely on what this memory holds.",
        "range": "The integer is at least the first bound and below the second. Otherwise it becomes poison.",
    },
)

FUNCTION_ATTRIBUTES = section(
    "function attribute",
    "function-attributes",
    {
        "allockind": "Says whether this allocator allocates, resizes or frees, and whether new memory is zeroed.",
        "allocsize": "The result points to as many bytes as this argument says, or the product of these two.",
        "alwaysinline": "Inline this function wherever possible, whatever it costs.",
        "builtin": "Treat this call as the library function of that name, even if it is declared nobuiltin.",
        "cold": "The function is seldom called, so paths that lead to it are taken to be unlikely.",
        "convergent": "Threads may communicate in this call, so the set of threads that reach it must not change.",
        "hot": "The function is called often, and is worth optimising harder.",
        "inlinehint": "The source suggested inlining, as the inline keyword does.",
        "memory": "Lists what memory the function may read or write: argmem, inaccessiblemem, or any other.",
        "minsize": "Make the code as small as possible, even if that slows it.",
        "mustprogress": "The function returns, throws or does something observable: it never spins in silence.",
        "naked": "The function gets no prologue or epilogue.",
        "nobuiltin": "Do not treat this as the library function of the same name.",
        "nocallback": "The function comes back into the caller's module only by returning or throwing.",
        "nocreateundeforpoison": "The result is undef or poison only if an argument is.",
        "noduplicate": "Calls of this function must not be copied, as unrolling would.",
        "nofree": "The function frees no memory that existed before the call.",
        "noinline": "Never inline this function.",
        "nomerge": "Calls of this function must not be merged with each other.",
        "nonlazybind": "Resolve the symbol when the program loads, not at the first call.",
        "norecurse": "The function never calls itself, directly or through others.",
        "noredzone": "The function must not use the area beyond the stack pointer.",
        "noreturn": "The function never returns normally, though it may throw.",
        "nosync": "The function does not synchronise with other threads.",
        "nounwind": "The function never throws an exception.",
        "null_pointer_is_valid": "In this function, address zero may hold an object.",
        "optnone": "Most optimisations skip this function. clang adds this at -O0.",
        "optsize": "Prefer small code, as long as that costs little speed.",
        "returns_twice": "The function may return more than once, as setjmp does.",
        "sanitize_address": "AddressSanitizer instruments this function.",
        "sanitize_memory": "MemorySanitizer instruments this function.",
        "sanitize_thread": "ThreadSanitizer instruments this function.",
        "speculatable": "A call has no effect and no undefined behaviour, so it may run where it was not asked for.",
        "ssp": "Guard the stack with a canary if the function has a large character array or a dynamic alloca.",
        "sspreq": "Always guard the stack with a canary.",
        "sspstrong": "Guard the stack with a canary if the function has any array or takes a local's address.",
        "strictfp": "The rounding mode and floating-point exceptions matter here, and must be respected.",
        "uwtable": "Emit an unwind table for this function even if it never throws.",
        "vscale_range": "The least and greatest value that vscale can have in this function.",
        "willreturn": "Every call comes back, by returning or throwing, unless its behaviour is undefined.",
    },
)

_FAST_MATH = {
    "nnan": "Assume that no operand or result is a NaN. If one is, the result is poison.",
    "ninf": "Assume that no operand or result is infinite. If one is, the result is poison.",
    "nsz": "The sign of a zero does not matter.",
    "arcp": "A division may become a multiplication by the reciprocal.",
    "contract": "This may be fused with another operation, as in a multiply-add that rounds once.",
    "afn": "Functions such as sin and sqrt may be approximated.",
    "reassoc": "Operations may be regrouped as in real arithmetic, which can change the result a great deal.",
    "fast": "All fast-math flags at once: nnan, ninf, nsz, arcp, contract, afn and reassoc.",
}

_ORDERINGS = {
    "unordered": "The weakest atomic access: a load sees some whole value that was stored.",
    "monotonic": "All threads agree on the order of changes to this one address, like memory_order_relaxed.",
    "acquire": "On reading a released value, this thread also sees what the releasing thread did before.",
    "release": "A thread that acquires this value also sees what this thread did before.",
    "acq_rel": "Both acquire and release.",
    "seq_cst": "Acquires and releases, and all threads agree on one order of all such operations.",
    "syncscope": "Names the threads with which this operation synchronises, if not all.",
}

_LINKAGES = {
    "private": "Visible only in this module, and left out of the object file's symbol table.",
    "internal": "Visible only in this module, like static in C.",
    "available_externally": "A copy for the optimiser to read. The real definition is elsewhere, and none is emitted.",
    "linkonce": "Merged with others of its name, which may differ, and dropped if unused.",
    "linkonce_odr": "Merged with equivalent definitions and dropped if unused, as inline functions and templates are.",
    "weak": "Another definition may replace this one at link time. It is kept even if unused.",
    "weak_odr": "Merged with equivalent definitions, and kept even if unused.",
    "common": "A zeroed variable that is merged with others of its name, as Fortran common blocks are.",
    "appending": "The linker joins the arrays of this name from all modules.",
    "extern_weak": "A reference that is null if nothing defines the symbol.",
    "external": "Visible to other modules. On a variable with no initialiser: defined elsewhere.",
}

_CONVENTIONS = {
    "ccc": "The target's C calling convention, which is the default.",
    "fastcc": "Passes arguments in whatever way is fastest. The call and the callee must both say it.",
    "coldcc": "Keeps most registers intact, to make a seldom-run call cheap for the caller.",
    "tailcc": "Like fastcc, and calls in tail position always become jumps.",
}

_VISIBILITIES = {
    "hidden": "The symbol is not exported from the shared library or program that holds it.",
    "protected": "The symbol is exported, but uses from inside its own library cannot be redirected.",
}

_GLOBALS = {
    "global": "A variable that lives as long as the program. Its name stands for its address.",
    "constant": "A global variable whose contents never change.",
    "unnamed_addr": "Only the contents matter and not the address, so equal constants may be merged.",
    "local_unnamed_addr": "Nothing in this module depends on the address being distinct.",
    "thread_local": "Each thread has its own copy of the variable.",
}

_FUNCTIONS = {
    "define": "A function with its body.",
    "declare": "A function whose body is elsewhere.",
    "personality": "The function that the unwinder asks how this one handles exceptions.",
}

KEYWORDS = {
    **section("fast-math flag", "fast-math-flags", _FAST_MATH),
    **section("atomic ordering", "atomic-memory-ordering-constraints", _ORDERINGS),
    **section("linkage", "linkage-types", _LINKAGES),
    **section("calling convention", "calling-conventions", _CONVENTIONS),
    **section("visibility", "visibility-styles", _VISIBILITIES),
    **section("keyword", "global-variables", _GLOBALS),
    **section("keyword", "functions", _FUNCTIONS),
    **section("keyword", "aliases", {"alias": "A second symbol for the address of an existing global."}),
    **section("keyword", "comdats", {"comdat": "A group of globals that the linker keeps or drops as one."}),
    **section("keyword", "runtime-preemption-specifiers", {"dso_local": "Resolves within this program or library."}),
    **section("flag", "volatile-memory-accesses", {"volatile": "Never removed, repeated or moved past another such."}),
    **section("constant", "undefined-values", {"undef": "Any bit pattern, and perhaps another at each use."}),
    **section("constant", "poison-values", {"poison": "An invalid result that spreads. Branching on it is undefined."}),
    **section("constant", "complex-constants", {"zeroinitializer": "Zero in every member or element."}),
}
