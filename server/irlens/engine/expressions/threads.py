"""A thread's place in the grid, as CUDA and HIP name it."""

import re

from irlens.engine.expressions.tree import Expr, Name, Origin
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values.contents import Abstract
from irlens.engine.values.symbols import Kind, Pointer
from irlens.ir.values import Instruction

_VARIABLES = {
    **dict.fromkeys(("tid", "workitem.id", "local_id"), "threadIdx"),
    **dict.fromkeys(("ctaid", "workgroup.id", "group_id"), "blockIdx"),
    **dict.fromkeys(("ntid", "local_size"), "blockDim"),
    **dict.fromkeys(("nctaid", "num_groups"), "gridDim"),
}
_REGISTER = re.compile(r"@llvm\.(?:nvvm\.read\.ptx\.sreg|amdgcn)\.([\w.]+)\.([xyz])|@__ockl_get_(\w+)")
_SIZES = {
    "@llvm.amdgcn.implicitarg.ptr": {
        **{4 * at: f"gridDim.{axis}" for at, axis in enumerate("xyz")},
        **{12 + 2 * at: f"blockDim.{axis}" for at, axis in enumerate("xyz")},
    },
    "@llvm.amdgcn.dispatch.ptr": {4 + 2 * at: f"blockDim.{axis}" for at, axis in enumerate("xyz")},
}
_LANGUAGES = ("c++", "other")
_WARP_SIZES = ("@llvm.nvvm.read.ptx.sreg.warpsize", "@llvm.amdgcn.wavefrontsize")


def grid_variable(unit: Unit, call: Instruction, callee: str) -> Expr | None:
    """OpenCL and Fortran reach the same registers by other names."""
    found = _REGISTER.fullmatch(callee)
    if not (found or callee in _WARP_SIZES) or unit.info.language not in _LANGUAGES:
        return None
    if found is None:
        return Name("warpSize", Origin.DEBUG_INFO, unit.info.basic("signed", 4))
    axis = found[2] or next(("xyz"[at] for at in range(3) if call.operands[:1] == (at,)), None)
    variable = _VARIABLES.get(found[1] or found[3])
    return Name(f"{variable}.{axis}", Origin.DEBUG_INFO, unit.info.basic("unsigned", 4)) if variable and axis else None


def grid_size_at(unit: Unit, address: Abstract) -> Expr | None:
    """An AMD GPU has the sizes in memory: among a kernel's hidden arguments, or in the packet that launched it."""
    made = address.base.point if isinstance(address, Pointer) and address.base.kind is Kind.CALL else None
    names = _SIZES.get(direct_callee(made.instruction) or "") if made else None
    if names is None or not isinstance(address, Pointer) or unit.info.language not in _LANGUAGES:
        return None
    name = names.get(address.offset) if isinstance(address.offset, int) else None
    return Name(name, Origin.DEBUG_INFO, unit.info.basic("unsigned", 4)) if name else None
