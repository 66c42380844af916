"""The words of textual IR that decide how a line is read."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BINARY = _words("add fadd sub fsub mul fmul udiv sdiv fdiv urem srem frem shl lshr ashr and or xor")
CASTS = _words(
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast"
)
TERMINATORS = _words("ret br switch indirectbr invoke callbr resume catchswitch catchret cleanupret unreachable")
OPCODES = (
    BINARY
    | CASTS
    | TERMINATORS
    | _words(
        "fneg extractelement insertelement shufflevector extractvalue insertvalue alloca load store fence cmpxchg "
        "atomicrmw getelementptr icmp fcmp phi select freeze call va_arg landingpad catchpad cleanuppad"
    )
)
TAIL_MARKERS = _words("tail musttail notail")
FLAGS = _words(
    "nuw nsw nusw exact disjoint nneg samesign inbounds volatile atomic weak inalloca swifterror elementwise "
    "nnan ninf nsz arcp contract afn reassoc fast"
)
PREDICATES = {
    "icmp": _words("eq ne ugt uge ult ule sgt sge slt sle"),
    "fcmp": _words("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"),
}
ORDERINGS = _words("unordered monotonic acquire release acq_rel seq_cst")
LINKAGES = _words(
    "private internal available_externally linkonce weak common appending extern_weak linkonce_odr weak_odr external"
)
PRIMITIVE_TYPES = _words(
    "void ptr half bfloat float double x86_fp80 fp128 ppc_fp128 label metadata token x86_amx x86_mmx"
)
CONSTANT_WORDS = _words(
    "true false null undef poison zeroinitializer none splat asm blockaddress dso_local_equivalent no_cfi ptrauth"
)
