"""Source types that no metadata node states, such as those read off an IR type."""

from collections.abc import Callable

from irlens.debuginfo import basics
from irlens.debuginfo.demangle import plain_symbol
from irlens.debuginfo.flang_names import parse_symbol, type_name
from irlens.debuginfo.types import (
    Array,
    Attribute,
    Basic,
    Character,
    Encoding,
    Language,
    Member,
    Pointer,
    Record,
    SourceType,
    Subrange,
    array_size,
)
from irlens.ir.module import Module
from irlens.ir.types import (
    I8,
    VOID,
    ArrayType,
    FloatType,
    IntType,
    NamedType,
    PointerType,
    StructType,
    Type,
    VectorType,
)

_FORTRAN_REAL_KINDS = {"half": 2, "bfloat": 3, "x86_fp80": 10}
_C_FLOAT_NAMES = {"bfloat": "__bf16", "fp128": "_Float128"}


class TypeMaker:
    """Each answer is cached, since types compare by identity."""

    def __init__(self, module: Module, language: Language, void: Basic) -> None:
        self._module = module
        self._language = language
        self._void = void
        self._pointers: dict[SourceType, Pointer] = {}
        self._basics: dict[tuple[Encoding, int], Basic] = {}
        self._arrays: dict[tuple[SourceType, tuple[Subrange, ...], Attribute | None], Array] = {}

    def pointer_to(self, target: SourceType) -> Pointer:
        if target not in self._pointers:
            size = self._module.layout.pointer_size()
            self._pointers[target] = Pointer(target.language, "", size, lambda: target, "*")
        return self._pointers[target]

    def array_of(self, element: SourceType, subranges: tuple[Subrange, ...], attribute: Attribute | None) -> Array:
        key = (element, subranges, attribute)
        if key not in self._arrays:
            size = None if attribute else array_size(element, subranges)
            self._arrays[key] = Array(element.language, "", size, lambda: element, subranges, attribute)
        return self._arrays[key]

    def basic(self, encoding: Encoding, size: int) -> Basic:
        if (encoding, size) not in self._basics:
            self._basics[encoding, size] = basics.usual_basic(self._language, encoding, size, self.long_size)
        return self._basics[encoding, size]

    @property
    def long_size(self) -> int:
        return 4 if "windows" in self._module.triple else self._module.layout.pointer_size()

    def without_records(self, ir_type: Type, convert: Callable[[Type], SourceType | None]) -> SourceType | None:
        """A scalar, or an array of whatever `convert` makes of its element."""
        size = self._module.layout.size(ir_type)
        if isinstance(ir_type, (ArrayType, VectorType)):
            return self._array(ir_type, convert)
        if isinstance(ir_type, PointerType):
            target = convert(ir_type.pointee) if ir_type.pointee else self._void
            return self.pointer_to(target) if target else None
        if isinstance(ir_type, IntType) and size:
            is_char = size == 1 and self._language in ("c", "c++")
            return self.basic("boolean" if ir_type.bits == 1 else "char" if is_char else "signed", size)
        if isinstance(ir_type, FloatType) and size:
            return self._float(ir_type, size)
        if self._language == "fortran" and isinstance(ir_type, StructType) and len(ir_type.fields) == 2:
            real, imaginary = ir_type.fields
            if real is imaginary and isinstance(real, FloatType):
                return basics.fortran_basic("complex", _FORTRAN_REAL_KINDS.get(real.text, real.bits // 8))
        return self._void if ir_type is VOID else None

    def record(self, ir_type: Type, convert: Callable[[Type], SourceType]) -> SourceType:
        """A struct with numbered members. Any other type keeps its IR spelling."""
        layout = self._module.layout
        body, size = layout.resolve(ir_type), layout.size(ir_type)
        if not isinstance(body, (StructType, NamedType)):
            return Basic(self._language, str(ir_type), size, "other")

        def load_members() -> tuple[Member, ...]:
            if not isinstance(body, StructType) or size is None:
                return ()
            placed = zip(body.fields, layout.offsets(body) or (), strict=False)
            return tuple(
                Member(f"field{index}", convert(field), 8 * offset, 8 * (layout.size(field) or 0))
                for index, (field, offset) in enumerate(placed)
            )

        record = Record(self._language, "", size, "struct", load_members, is_declaration=size is None, is_made_up=True)
        if isinstance(ir_type, NamedType):
            _name_after(record, plain_symbol(ir_type.text))
        else:
            record.load_typedef_name = lambda: str(ir_type)
        return record

    def _float(self, ir_type: FloatType, size: int) -> Basic:
        if self._language == "fortran" and ir_type.text in _FORTRAN_REAL_KINDS:
            return basics.fortran_basic("float", _FORTRAN_REAL_KINDS[ir_type.text])
        if self._language != "fortran" and ir_type.text in _C_FLOAT_NAMES:
            return Basic(self._language, _C_FLOAT_NAMES[ir_type.text], size, "float")
        return self.basic("float", size)

    def _array(
        self, ir_type: ArrayType | VectorType, convert: Callable[[Type], SourceType | None]
    ) -> SourceType | None:
        is_fortran = self._language == "fortran"
        if is_fortran and ir_type.element is I8:
            return Character("fortran", "", ir_type.count, 1, ir_type.count)
        element = convert(ir_type.element)
        if element is None:
            return None
        subranges: tuple[Subrange, ...] = (Subrange(int(is_fortran), ir_type.count),)
        if isinstance(ir_type, VectorType):
            size = self._module.layout.size(ir_type)
            return Array(self._language, "", size, lambda: element, subranges, is_vector=True)
        if isinstance(element, Array) and not element.is_vector and self._language != "rust":
            subranges = element.subranges + subranges if is_fortran else subranges + element.subranges
            return self.array_of(element.target, subranges, None)
        return self.array_of(element, subranges, None)


def _name_after(record: Record, name: str) -> None:
    keyword, _, rest = name.partition(".")
    if type_name(name) and (parsed := parse_symbol(name)):
        record.name, record.keyword, record.identifier = parsed.entity, "type", name
    elif keyword in ("struct", "class", "union") and rest:
        tag = rest.partition(".")[0]
        record.name = "" if tag == "anon" else tag
        record.keyword = "union" if keyword == "union" else "class" if keyword == "class" else "struct"
    else:
        record.load_typedef_name = lambda: name
