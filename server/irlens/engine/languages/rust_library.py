"""The public words of Rust's standard library, and how its enums are asked which variant they are."""

import re
from collections.abc import Sequence

from irlens.debuginfo.type_names import stem_of
from irlens.debuginfo.types import DISCRIMINANT, Enumeration, Record
from irlens.engine.expressions.tree import (
    NULL_POINTER,
    Call,
    Constant,
    Dereference,
    Expr,
    Field,
    Gives,
    Index,
    Name,
    Operation,
    Origin,
    Word,
    address_of,
)
from irlens.engine.languages.library import ANY_TYPE, Library, Rewrite, Row, itself, method, public, target

_POINTER = "buf(.inner)?.ptr.pointer(.pointer)?"
_CAPACITY = "buf(.inner)?.cap(.__0)?"
_SLICE = re.compile(r"(&|&mut |\*const |\*mut |alloc::boxed::Box<)(\[|(?P<text>str(,|$)))")
_TESTS = {"Some": "is_some", "None": "is_none", "Ok": "is_ok", "Err": "is_err"}

_elements = method("as_ptr", Gives.ELEMENTS)


def _of_slice(word: Rewrite) -> Rewrite:
    """A pointer to any unsized type has the same two members. A `str` cannot be indexed by a number."""

    def if_slice(owner: Expr, passed: Sequence[Field]) -> Expr | None:
        found = _SLICE.match(passed[0].record.name) if passed[0].record else None
        return word(Word(owner, "as_bytes") if found["text"] else owner, passed) if found else None

    return if_slice


def _counted(function: str) -> Rewrite:
    def word(owner: Expr, passed: Sequence[Field]) -> Expr:
        kind = stem_of(passed[0].record.name) if passed[0].record else "Rc"
        return Call(f"{kind}::{function}", (address_of(owner),), type=passed[-1].type)

    return word


def _address_in_variant(owner: Expr, passed: Sequence[Field]) -> Expr:
    return address_of(public(public(owner, passed[:1]), passed))


def _borrowed(cell: Expr, passed: Sequence[Field]) -> Expr:
    return Dereference(Word(cell, "borrow"), passed[-1].type)


_ROWS = (
    Row(ANY_TYPE, "data_ptr", _of_slice(_elements)),
    Row(ANY_TYPE, "length", _of_slice(method("len"))),
    Row("BTreeMap", "length", method("len")),
    Row("Vec", _POINTER, _elements),
    Row("Vec VecDeque", _CAPACITY, method("capacity")),
    Row("Vec VecDeque", "len", method("len")),
    Row("String", "vec", method("as_bytes", Gives.OBJECT)),
    Row("String", "vec.len", method("len")),
    Row("String", f"vec.{_CAPACITY}", method("capacity")),
    Row("BinaryHeap", "data.len", method("len")),
    Row("HashMap", "base.table.table.items", method("len")),
    Row("HashSet", "base.map.table.table.items", method("len")),
    Row("BTreeSet", "map.length", method("len")),
    Row("Rc Arc", "ptr.pointer", itself),
    Row("Rc Arc", "ptr.pointer->(value|data)", target),
    Row("Rc Arc", "ptr.pointer->strong(.v|.value)+", _counted("strong_count")),
    Row("NonNull", "pointer", method("as_ptr")),
    Row("Cell", "value.value", method("get")),
    Row("RefCell", "value.value", _borrowed),
    Row("Ref RefMut", "value.pointer", itself),
    Row("Pin", "_*pointer", itself),
    Row("ManuallyDrop MaybeUninit MaybeDangling", "value|__0", itself),
    Row(
        "Atomic AtomicBool AtomicUsize AtomicIsize AtomicU8 AtomicU32 AtomicI32 AtomicU64 AtomicI64", "v.value", itself
    ),
    Row("Range RangeFrom RangeTo", "start|end", public),
    Row("Wrapping Reverse Saturating", "__0", public),
    Row("Option Result", "(Some|Ok).__0", method("unwrap", Gives.OBJECT)),
    Row("Option Result", "&(Some|Ok|Err).__0", _address_in_variant),
    Row("Result", "Err.__0", method("unwrap_err", Gives.OBJECT)),
)


def _simplified(expr: Expr) -> Expr:
    if isinstance(expr, Field) and expr.member.name == DISCRIMINANT and expr.record and expr.record.keyword == "union":
        return Word(expr.owner, DISCRIMINANT, expr.record, Gives.VARIANT)
    if isinstance(expr, Dereference) and type(call := expr.operand) is Call and call.receiver:
        if call.name in ("index", "index_mut") and call.arguments:
            return Index(call.receiver, call.arguments[:1], expr.type, Origin.DEBUG_INFO)
        if call.name in ("deref", "deref_mut"):
            return Dereference(call.receiver, expr.type)
    if isinstance(expr, Operation) and expr.operator in ("==", "!="):
        return _test(expr.operands[0], expr.operands[1], holds=expr.operator == "==") or expr
    return expr


def _test(left: Expr, right: Expr, holds: bool) -> Expr | None:
    """Of a discriminant, or of the niche that stands for one: a reference is never null."""
    if isinstance(left, Word) and left.name == "unwrap" and right == NULL_POINTER:
        return Word(left.owner, "is_none" if holds else "is_some") if _is_option_of_pointer(left) else None
    if not isinstance(left, Word) or left.gives is not Gives.VARIANT or not isinstance(enum := left.type, Record):
        return None
    variants = {each.name: each.type.bare for each in enum.members}
    tag = variants.pop(DISCRIMINANT)
    name = right.text if isinstance(right, Name) else None
    if isinstance(right, Constant) and isinstance(right.value, int) and isinstance(tag, Enumeration) and tag.size:
        name = tag.enumerators.get(right.value) or tag.enumerators.get(right.value % (1 << 8 * tag.size))
    if name not in variants:
        return None
    if not holds and len(variants) == 2:
        name, holds = next(other for other in variants if other != name), True
    if enum.is_library and name in _TESTS:
        return Word(left.owner, _TESTS[name])
    fields = variant.members if isinstance(variant := variants[name], Record) else ()
    rest = "" if not fields else "(..)" if fields[0].name == "__0" else " { .. }"
    test = Call("matches!", (left.owner, Name(f"{stem_of(enum.name)}::{name}{rest}", Origin.DEBUG_INFO)))
    return test if holds else Operation("!", test)


def _is_option_of_pointer(payload: Word) -> bool:
    option, pointer = payload.owner.type, payload.type
    return bool(option and pointer and stem_of(option.bare.name) == "Option" and option.size == pointer.size)


_LIBRARY = Library(_ROWS, _simplified, marks=None)


def in_public_words(expr: Expr) -> Expr:
    """An `Option` of a pointer is read as a whole, whichever variant it is."""
    public = _LIBRARY.rewritten(expr)
    is_whole = isinstance(public, Word) and public.name == "unwrap" and _is_option_of_pointer(public)
    return public.parts()[0] if is_whole else public
