"""The public words of libstdc++ and libc++, which differ only in their rows."""

import re
from collections.abc import Sequence

from irlens.debuginfo.type_names import template_arguments
from irlens.debuginfo.types import Pointer, is_librarys_own
from irlens.engine.expressions.tree import (
    CAST,
    LIBRARY,
    Call,
    Dereference,
    Expr,
    Field,
    Gives,
    IrName,
    Operation,
    Word,
    added,
)
from irlens.engine.languages.cpp_words import ADAPTED, begin, is_list, simplified
from irlens.engine.languages.library import ANY_TYPE, Library, Rewrite, Row, itself, method, public, target

_TREES = "map multimap set multiset"
_TABLES = "unordered_map unordered_multimap unordered_set unordered_multiset"
_DYNAMIC_EXTENT = re.compile(r"18446744073709551615UL*|4294967295UL*")

STEPS = {"std::_Rb_tree_increment": "std::next", "std::_Rb_tree_decrement": "std::prev"}

_data, _size = method("data", Gives.ELEMENTS), method("size")
_first = method("begin", Gives.FIRST)
_get = method("get", Gives.TARGET)
# A string keeps its characters in one of two places, so neither is `data()` until it is used as that.
_maybe_data = method("data", Gives.ELEMENTS, is_sure=False)


def _of_vector(word: Rewrite) -> Rewrite:
    """A `vector<bool>` has the same members, for words of bits."""

    def unless_bits(vector: Expr, passed: Sequence[Field]) -> Expr | None:
        record, type = passed[0].record, passed[-1].member.type.bare
        is_bits = record is None or template_arguments(record.name)[:1] == ("bool",) or not isinstance(type, Pointer)
        return None if is_bits else word(vector, passed)

    return unless_bits


def _end_of_storage(vector: Expr, passed: Sequence[Field]) -> Expr:
    return added((1, begin(vector)), (1, Word(vector, "capacity")))


def _is_public(owner: Expr) -> bool:
    return not (isinstance(owner, Field) and owner.is_librarys)


def _of_tuple(owner: Expr, passed: Sequence[Field]) -> Expr | None:
    """The base class that holds an element has its number."""
    leaf = passed[-1].through[-1].name if passed[-1].through else ""
    number = (template_arguments(leaf) or ("",))[0].rstrip("UL")
    return Call(f"get<{number}>", (owner,), type=passed[-1].type) if number.isdigit() and _is_public(owner) else None


def _of_variant(owner: Expr, passed: Sequence[Field]) -> Expr | None:
    if not _is_public(owner) or (passed[-1].type and "__aligned_membuf" in passed[-1].type.bare.name):
        return None
    number = sum(each.member.name in ("_M_rest", "__tail") for each in passed)
    return Call(f"get<{number}>", (owner,), type=passed[-1].type)


def _value_of_node(node: Expr, passed: Sequence[Field]) -> Expr | None:
    """A pointer to a node is written as the iterator that it is."""
    is_buffer = passed[-1].type is not None and passed[-1].type.bare.name.startswith("__gnu_cxx::__aligned")
    return Dereference(node.operand, passed[-1].type) if isinstance(node, Dereference) and not is_buffer else None


def _neighbour(function: str) -> Rewrite:
    def word(node: Expr, passed: Sequence[Field]) -> Expr | None:
        is_iterator = isinstance(node, Dereference) and not node.marks & (CAST | LIBRARY)
        return Word(node.parts()[0], function, passed[-1].type, Gives.NEIGHBOUR) if is_iterator else None

    return word


def _if_public(owner: Expr, passed: Sequence[Field]) -> Expr | None:
    record = passed[-1].record
    is_public = record is not None and record.name.startswith("std::") and not passed[-1].member.is_private
    return public(owner, passed) if is_public else None


def _extents(span: Expr, passed: Sequence[Field]) -> Expr | None:
    """Only the dynamic ones are stored."""
    record = next((each.record for each in passed if each.record and "::extents<" in each.record.name[:24]), None)
    is_dynamic = record and all(map(_DYNAMIC_EXTENT.fullmatch, template_arguments(record.name)[1:]))
    return Word(span, "extent", is_sure=False) if is_dynamic else None


_LIBSTDCXX = (
    Row("vector _Vector_base", "_M_impl._M_start", _of_vector(method("begin", Gives.ELEMENTS))),
    Row("vector _Vector_base", "_M_impl._M_finish", _of_vector(method("end"))),
    Row("vector _Vector_base", "_M_impl._M_end_of_storage", _of_vector(_end_of_storage)),
    Row("basic_string", "_M_dataplus._M_p", _data),
    Row("basic_string", "_M_local_buf", _maybe_data),
    Row("basic_string", "_M_string_length", _size),
    Row("basic_string_view span", "_M_str|_M_ptr", _data),
    Row("basic_string_view span initializer_list", "_M_len|_M_extent._M_extent_value", _size),
    Row("initializer_list", "_M_array", method("begin")),
    Row("valarray", "_M_data", itself),
    Row("valarray", "_M_size", _size),
    Row("array", "_M_elems", itself),
    Row("mdspan", "_M_handle", method("data_handle")),
    Row("unique_ptr", "_M_t._M_t._M_head_impl", _get),
    Row("shared_ptr", "_M_ptr", _get),
    Row("shared_ptr weak_ptr", "_M_refcount._M_pi->_M_use_count", method("use_count")),
    Row("optional", "_M_payload._M_engaged", method("has_value")),
    Row("optional", "_M_payload._M_payload._M_value", target),
    Row("variant", "_M_index", method("index")),
    Row("variant", "_M_u(._M_rest)*._M_first(._M_storage)+", _of_variant),
    Row("tuple", "_M_head_impl", _of_tuple),
    Row("complex", "_M_value", itself),
    Row("complex", "_M_value.__real__|_M_real", method("real")),
    Row("complex", "_M_value.__imag__|_M_imag", method("imag")),
    Row("atomic", "(_M_base.|_M_b.)?(_M_i|_M_p|_M_fp)", itself),
    Row("duration", "__r", method("count")),
    Row("__normal_iterator move_iterator", "_M_current", itself),
    Row("_Deque_iterator", "_M_cur", itself),
    Row("deque", "_M_impl._M_start", method("begin")),
    Row("deque", "_M_impl._M_finish", method("end")),
    Row("list", "_M_impl._M_node._M_next", method("begin")),
    Row("list", "&_M_impl._M_node", method("end")),
    Row("list", "_M_impl._M_node._M_size", _size),
    Row("forward_list", "_M_impl._M_head._M_next", _first),
    Row(_TREES, "_M_t._M_impl._M_header._M_left", method("begin")),
    Row(_TREES, "&_M_t._M_impl._M_header", method("end")),
    Row(_TREES, "_M_t._M_impl._M_node_count", _size),
    Row(_TABLES, "_M_h._M_before_begin._M_nxt", _first),
    Row(_TABLES, "_M_h._M_element_count", _size),
    Row(_TABLES, "_M_h._M_bucket_count", method("bucket_count")),
    Row(_TABLES, "_M_h._M_rehash_policy._M_max_load_factor", method("max_load_factor")),
    Row("_List_iterator _List_const_iterator _Fwd_list_iterator _Fwd_list_const_iterator", "_M_node", itself),
    Row("_Rb_tree_iterator _Rb_tree_const_iterator", "_M_node", itself),
    Row("_Node_iterator _Node_const_iterator", "_M_cur", itself),
    Row("_List_node _Fwd_list_node _Rb_tree_node _Hash_node", "_M_storage(._M_storage)?", _value_of_node),
    Row("_List_node _Fwd_list_node _Hash_node", "_M_next|_M_nxt", _neighbour("std::next")),
    Row("_List_node", "_M_prev", _neighbour("std::prev")),
)
_LIBCXX = (
    Row("vector", "(__layout_.)?__begin_", _of_vector(method("begin", Gives.ELEMENTS))),
    Row("vector", "(__layout_.)?__end_", _of_vector(method("end"))),
    Row("vector", "__cap_|__end_cap_.__value_", _of_vector(_end_of_storage)),
    Row("basic_string", "(__rep_|__r_.__value_).(__s|__l).__data_", _maybe_data),
    Row("basic_string", "(__rep_|__r_.__value_).__l.__size_", method("size", is_sure=False)),
    Row("basic_string_view span", "__data_", _data),
    Row("basic_string_view span initializer_list list deque", "__size_", _size),
    Row("initializer_list", "__begin_", method("begin")),
    Row("array", "__elems_", itself),
    Row("mdspan", "__ptr_", method("data_handle")),
    Row("mdspan", "__map_.__extents_.__vals_.__dyn_vals_.__vals_", _extents),
    Row("unique_ptr shared_ptr", "__ptr_(.__value_)?", _get),
    Row("optional", "__engaged_", method("has_value")),
    Row("optional", "__val_", target),
    Row("variant", "__impl_.__index", method("index")),
    Row("variant", "__impl_.__data(.__tail)*.__head.__value", _of_variant),
    Row("tuple", "__base_.__value_", _of_tuple),
    Row("complex", "__re_", method("real")),
    Row("complex", "__im_", method("imag")),
    Row("atomic", "__a_.__a_value", itself),
    Row("duration", "__rep_", method("count")),
    Row("__wrap_iter", "__i_", itself),
    Row("__deque_iterator", "__ptr_", itself),
    Row("list", "__end_.__next_", method("begin")),
    Row("list", "&__end_", method("end")),
    Row("forward_list", "__before_begin_.__next_", _first),
    Row(_TREES, "__tree_.__begin_node_", method("begin")),
    Row(_TREES, "&__tree_.__end_node_", method("end")),
    Row(_TREES, "__tree_.__size_", _size),
    Row(_TABLES, "__table_.__first_node_.__next_", _first),
    Row(_TABLES, "__table_.__size_", _size),
    Row(_TABLES, "__table_.__bucket_list_.__deleter_.__size_", method("bucket_count")),
    Row(_TABLES, "__table_.__max_load_factor_", method("max_load_factor")),
    Row("__list_iterator __list_const_iterator __tree_iterator __tree_const_iterator", "__ptr_", itself),
    Row("__forward_list_iterator __forward_list_const_iterator", "__ptr_", itself),
    Row("__hash_iterator __hash_const_iterator", "__node_", itself),
    Row("__map_iterator __map_const_iterator __hash_map_iterator __hash_map_const_iterator", "__i_", itself),
    Row("__list_node __forward_list_node __tree_node __hash_node", "__value_(.__cc_)?", _value_of_node),
    Row("__list_node __forward_list_node __hash_node", "__next_", _neighbour("std::next")),
    Row("__list_node", "__prev_", _neighbour("std::prev")),
)


_BOTH = (
    Row("priority_queue queue stack", ADAPTED, method(ADAPTED, Gives.OBJECT, is_sure=False)),
    Row(ANY_TYPE, r"[a-z]\w*", _if_public),
)
_LIBRARY = Library((*_LIBSTDCXX, *_LIBCXX, *_BOTH), simplified)


def in_public_words(expr: Expr) -> Expr:
    """A list starts with the node that is its end, so the two have one address."""
    if isinstance(expr, Operation) and expr.operator in ("==", "!=") and is_list(last := expr.operands[1]):
        node = _LIBRARY.rewritten(expr.operands[0])
        if isinstance(node, (IrName, Word)) or (node.type and is_librarys_own(node.type)):
            return simplified(Operation(expr.operator, node, Word(_LIBRARY.rewritten(last.parts()[0]), "end")))
    return _LIBRARY.rewritten(expr)
