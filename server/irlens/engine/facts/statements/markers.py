"""Which instructions do something, and which only compute or tell the optimiser about the program."""

from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.unit import Unit, direct_callee
from irlens.ir.values import Instruction

_MARKERS = (
    *("@llvm.lifetime.", "@llvm.assume", "@llvm.experimental.noalias", "@llvm.stacksave", "@llvm.stackrestore"),
    *("@llvm.invariant.", "@llvm.fake.use", "@llvm.sideeffect", "@llvm.donothing", "@llvm.pseudoprobe"),
    *("@llvm.var.annotation", "@llvm.threadlocal.address", "@__kmpc_global_thread_num"),
)
_RUST_MARKER = "__rust_no_alloc_shim_is_unstable"
_OTHER_EFFECTS = frozenset({"atomicrmw", "cmpxchg", "fence", "va_arg", "error", "catchpad", "cleanuppad"})


def has_effect(unit: Unit, instruction: Instruction) -> bool:
    if instruction.call:
        name = direct_callee(instruction) or ""
        if name.startswith(_MARKERS) or _RUST_MARKER in name:
            return False
        if not name.startswith("@llvm.") or instruction.result is None:
            return True
        effects = effects_of(unit, instruction)
        return effects.writes_other or effects.writes_arguments
    if instruction.opcode == "load":
        return "volatile" in instruction.flags or "atomic" in instruction.flags
    return instruction.opcode == "store" or instruction.opcode in _OTHER_EFFECTS
