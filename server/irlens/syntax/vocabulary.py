"""The words of IR, by which a slip of the hand is told from the syntax of a later LLVM."""

from functools import lru_cache

from irlens.syntax import keywords

# Beside those that decide how a line is read: attributes, conventions, and the kinds and fields of debug info.
_OTHERS = """
    address address_is_null addrspace alias align alignstack all allocalign allocated allockind allocptr allocsize
    alwaysinline amdgpu_cs amdgpu_es amdgpu_gfx amdgpu_gs amdgpu_hs amdgpu_kernel amdgpu_ls amdgpu_ps amdgpu_vs any
    anyregcc apinotes arg argmem arm_aapcs_vfpcc arm_aapcscc arm_apcscc atomGroup atomRank attributes avr_intrcc
    avr_signalcc baseType builtin byref byval caller captures catch cc checksum checksumkind cleanup code_model cold
    coldcc column comdat configMacros constant convergent count datalayout dataLocation dead_on_return dead_on_unwind
    declaration declare defaulted define dereferenceable dereferenceable_or_null DIBasicType DICommonBlock
    DICompileUnit DICompositeType DIDerivedType DIEnumerator DIExpression DIFile DIGlobalVariable
    DIGlobalVariableExpression DIImportedEntity DILexicalBlock DILexicalBlockFile DILocalVariable DILocation DIModule
    DINamespace directory disable_sanitizer_instrumentation discriminator distinct DISubprogram DISubrange
    DISubroutineType DITemplateTypeParameter DITemplateValueParameter dllexport dllimport dso_local dwarfAddressSpace
    elements elementtype emissionKind encoding entity enums errnomem exactmatch expr externally_initialized extraData
    fastcc file filename filter flags fmax fmaximum fmin fminimum fn_ret_thunk_extern from FullDebug gc ghccc global
    globals hhvm_ccc hhvmcc hidden hot identifier ifunc immarg imports inaccessiblemem includePath inf initialexec
    initializes inlinedAt inlinehint inrange inreg intel_ocl_bicc isDefinition isImplicitCode isLocal isOptimized
    jumptable keyInstructions language largest line LineTablesOnly linkageName local_unnamed_addr localdynamic
    localexec lowerBound max memory min minsize module msp430_intrcc mustprogress naked name nameTableKind nan nand
    nest nnorm no_sanitize_address no_sanitize_hwaddress noalias nobuiltin nocallback nocreateundeforpoison NoDebug
    nodeduplicate nodivergencesource noduplicate noext nofpclass nofree noimplicitfloat noinline nomerge None
    nonlazybind nonnull noprofile norecurse noredzone noreturn norm nosanitize_bounds nosanitize_coverage nosync
    noundef nounwind nsub nzero offset opaque optdebug optnone optsize partition personality pinf pnorm preallocated
    prefix preserve_allcc preserve_mostcc preserve_nonecc presplitcoroutine producer prologue protected provenance psub
    ptx_device ptx_kernel pzero qnan range read read_provenance readonly readwrite retainedNodes retainedTypes returned
    returns_twice runtimeVersion safestack samesize sanitize_address sanitize_address_dyninit sanitize_memory
    sanitize_memtag sanitize_numerical_stability sanitize_realtime sanitize_thread sanitize_type scope scopeLine
    section sideeffect signext size skipprofile snan source_filename speculatable spFlags spir_func spir_kernel
    splitDebugInlining sret ssp sspreq sspstrong strictfp stride swiftasync swiftself swifttailcc syncscope tag target
    target_mem0 target_mem1 templateParams thread_local to triple type types udec_wrap uinc_wrap umax umin unit
    unnamed_addr unwind upperBound usub_cond usub_sat uwtable value var virtualIndex vscale willreturn win64cc within
    writable write writeonly x x86_64_sysvcc x86_fastcallcc x86_intrcc x86_stdcallcc x86_thiscallcc x86_vectorcallcc
    xchg zero zeroext
    DIArgList DIAssignID DIGenericSubrange DILabel DIMacro DIMacroFile DIStringType DISubrangeType nocapture readnone
    swiftcc tailcc swifterror uselistorder dbg_value dbg_declare dbg_assign dbg_label dbg_declare_value
"""
KNOWN_WORDS = frozenset(_OTHERS.split()).union(
    keywords.OPCODES,
    keywords.TAIL_MARKERS,
    keywords.FLAGS,
    keywords.ORDERINGS,
    keywords.LINKAGES,
    keywords.PRIMITIVE_TYPES,
    keywords.CONSTANT_WORDS,
    *keywords.PREDICATES.values(),
)
# Types as other languages spell them.
_FOREIGN = frozenset(
    [
        "int",
        "long",
        "short",
        "char",
        "bool",
        "unsigned",
        "size_t",
        "f32",
        "f64",
        "u8",
        "u16",
        "u32",
        "u64",
        "int32",
        "int64",
        "NULL",
        "nullptr",
    ]
)


@lru_cache(maxsize=1024)
def is_new_word(word: str) -> bool:
    """Whether it is neither a word of IR, nor the start of one, nor one key away from one."""
    lower = word.lower()
    return (
        len(word) > 1
        and word not in _FOREIGN
        and not any(known.startswith(lower) or _is_one_key_apart(lower, known) for known in map(str.lower, KNOWN_WORDS))
    )


def _is_one_key_apart(one: str, other: str) -> bool:
    at = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
    one, other = one[at:], other[at:]
    return one[1:] in (other, other[1:]) or one == other[1:] or one[1::-1] + one[2:] == other
