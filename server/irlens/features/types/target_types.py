"""The parameters of SPIR-V's target extension types, named as the SPIR-V specification names them."""

from collections.abc import Sequence
from typing import NamedTuple

from irlens.ir.types import VOID, TargetType


class _Integer(NamedTuple):
    name: str
    meanings: Sequence[str] = ()  # of 0, 1, 2 and so on


class _Kind(NamedTuple):
    noun: str
    types: tuple[str, ...] = ()
    integers: tuple[_Integer, ...] = ()


_NO_YES = ("no", "yes")
_DIMENSIONS = ("1D", "2D", "3D", "cube", "rectangle", "buffer", "subpass data")
_FORMATS = (
    *("Unknown", "Rgba32f", "Rgba16f", "R32f", "Rgba8", "Rgba8Snorm", "Rg32f", "Rg16f", "R11fG11fB10f", "R16f"),
    *("Rgba16", "Rgb10A2", "Rg16", "Rg8", "R16", "R8", "Rgba16Snorm", "Rg16Snorm", "Rg8Snorm", "R16Snorm"),
    *("R8Snorm", "Rgba32i", "Rgba16i", "Rgba8i", "R32i", "Rg32i", "Rg16i", "Rg8i", "R16i", "R8i"),
    *("Rgba32ui", "Rgba16ui", "Rgba8ui", "R32ui", "Rgb10a2ui", "Rg32ui", "Rg16ui", "Rg8ui", "R16ui", "R8ui"),
    *("R64ui", "R64i"),
)
_STORAGE_CLASSES = (
    *("UniformConstant", "Input", "Uniform", "Output", "Workgroup", "CrossWorkgroup", "Private", "Function"),
    *("Generic", "PushConstant", "AtomicCounter", "Image", "StorageBuffer"),
)
_ACCESS = _Integer("access", ("read only", "write only", "read and write"))
_IMAGE = (
    _Integer("dimensionality", _DIMENSIONS),
    _Integer("depth", (*_NO_YES, "not stated")),
    _Integer("arrayed", _NO_YES),
    _Integer("multisampled", _NO_YES),
    _Integer("sampled", ("known at run time", "with a sampler", "without a sampler")),
    _Integer("format", _FORMATS),
    _ACCESS,
)
_MATRIX = (
    _Integer("scope", ("CrossDevice", "Device", "Workgroup", "Subgroup", "Invocation", "QueueFamily")),
    _Integer("rows"),
    _Integer("columns"),
    _Integer("use", ("matrix A", "matrix B", "accumulator")),
)
_KINDS = {
    "spirv.Image": _Kind("image", ("sampled type",), _IMAGE),
    "spirv.SignedImage": _Kind("signed image", ("sampled type",), _IMAGE),
    "spirv.SampledImage": _Kind("sampled image", ("sampled type",), _IMAGE),
    "spirv.Sampler": _Kind("sampler"),
    "spirv.Event": _Kind("event"),
    "spirv.DeviceEvent": _Kind("device-side event"),
    "spirv.ReserveId": _Kind("reservation in a pipe"),
    "spirv.Queue": _Kind("device-side queue"),
    "spirv.Pipe": _Kind("pipe", (), (_ACCESS,)),
    "spirv.PipeStorage": _Kind("pipe storage"),
    "spirv.BufferSurfaceINTEL": _Kind("buffer surface", (), (_ACCESS,)),
    "spirv.CooperativeMatrixKHR": _Kind("cooperative matrix", ("component type",), _MATRIX),
    "spirv.VulkanBuffer": _Kind(
        "Vulkan buffer", ("element type",), (_Integer("storage class", _STORAGE_CLASSES), _Integer("writable", _NO_YES))
    ),
    "spirv.Type": _Kind("inline type", (), (_Integer("opcode"), _Integer("size"), _Integer("alignment"))),
    "spirv.IntegralConstant": _Kind("constant operand", ("type",), (_Integer("value"),)),
    "spirv.Literal": _Kind("literal operand", (), (_Integer("value"),)),
}


class Parameter(NamedTuple):
    name: str
    value: str | int
    meaning: str = ""


def summary(target: TargetType) -> str | None:
    """`2D image of float`, for the types that irlens knows."""
    kind = _KINDS.get(target.name)
    if kind is None:
        return None
    words = [kind.noun]
    if kind.integers is _IMAGE and target.integers:
        flags = zip(_IMAGE[1:4], target.integers[1:4], strict=False)
        words[:0] = [_meaning(_IMAGE[0], target.integers[0]), *(flag.name for flag, value in flags if value == 1)]
    elif kind.integers is _MATRIX and len(target.integers) > 2:
        words[:0] = [f"{target.integers[1]} by {target.integers[2]}"]
    if kind.types and target.types and target.types[0] is not VOID:
        words.append(f"of {target.types[0]}")
    return " ".join(filter(None, words))


def parameters(target: TargetType) -> list[Parameter]:
    """Those that irlens has no name for are numbered."""
    kind = _KINDS.get(target.name, _Kind(""))
    found = [
        Parameter(kind.types[index] if index < len(kind.types) else f"type {index}", str(type_))
        for index, type_ in enumerate(target.types)
    ]
    for index, value in enumerate(target.integers):
        integer = kind.integers[index] if index < len(kind.integers) else _Integer(f"integer {index}")
        found.append(Parameter(integer.name, value, _meaning(integer, value)))
    return found


def _meaning(integer: _Integer, value: int) -> str:
    return integer.meanings[value] if 0 <= value < len(integer.meanings) else ""
