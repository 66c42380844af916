"""The members of the standard classes of libstdc++ and libc++, which their ABIs fix.

A layout lists `name:type` in order, less base classes. `Name{…}` is a struct and `<…>` an anonymous union. `T` and `U`
are the first two template arguments, and `Node` is a node of the container. A layout is used only if it has the size
that the debug info states.
"""

from typing import NamedTuple


def _table(layouts: dict[str, str]) -> dict[str, str]:
    return {stem: layout for stems, layout in layouts.items() for stem in stems.split()}


_SETS, _MAPS = "set multiset", "map multimap"
_HASH_SETS, _HASH_MAPS = "unordered_set unordered_multiset", "unordered_map unordered_multimap"
_DEQUE_END = "_Deque_iterator{ _M_cur:T* _M_first:T* _M_last:T* _M_node:T** }"
_TREE_LINKS = "_M_color:int _M_parent:Node* _M_left:Node* _M_right:Node*"

LIBSTDCXX = _table(
    {
        "vector": "_M_impl:_Vector_impl{ _M_start:T* _M_finish:T* _M_end_of_storage:T* }",
        "basic_string": "_M_dataplus:_Alloc_hider{ _M_p:T* } _M_string_length:size"
        " :< _M_local_buf:char[16] _M_allocated_capacity:size >",
        "basic_string_view": "_M_len:size _M_str:T*",
        "span": "_M_ptr:T* _M_extent:__extent_storage{ _M_extent_value:size }",
        "initializer_list": "_M_array:T* _M_len:size",
        "unique_ptr": "_M_t:__uniq_ptr_data{ _M_t:_Tuple_impl{ _M_head_impl:T* } }",
        "shared_ptr weak_ptr": "_M_ptr:T* _M_refcount:__shared_count{ _M_pi:void* }",
        "optional": "_M_payload:_Optional_payload{ _M_payload:_Storage{ _M_value:T } _M_engaged:bool }",
        "pair": "first:T second:U",
        "priority_queue": "c:U comp:char",
        "queue stack": "c:U",
        "atomic": "_M_i:T",
        "function": "_M_functor:char[16] _M_manager:void* _M_invoker:void*",
        "__normal_iterator": "_M_current:T",
        "deque": f"_M_impl:_Deque_impl{{ _M_map:T** _M_map_size:size _M_start:{_DEQUE_END} _M_finish:{_DEQUE_END} }}",
        "list": "_M_impl:_List_impl{ _M_node:_List_node_header{ _M_next:Node* _M_prev:Node* _M_size:size } }",
        "forward_list": "_M_impl:_Fwd_list_impl{ _M_head:_Fwd_list_node_base{ _M_next:Node* } }",
        f"{_SETS} {_MAPS}": "_M_t:_Rb_tree{ _M_impl:_Rb_tree_impl{ _M_key_compare:char"
        f" _M_header:_Rb_tree_node_base{{ {_TREE_LINKS} }} _M_node_count:size }} }}",
        f"{_HASH_SETS} {_HASH_MAPS}": "_M_h:_Hashtable{ _M_buckets:Node** _M_bucket_count:size"
        " _M_before_begin:_Hash_node_base{ _M_nxt:Node* } _M_element_count:size"
        " _M_rehash_policy:_Prime_rehash_policy{ _M_max_load_factor:float _M_next_resize:size }"
        " _M_single_bucket:Node* }",
        "_List_iterator _List_const_iterator _Fwd_list_iterator _Fwd_list_const_iterator": "_M_node:Node*",
        "_Rb_tree_iterator _Rb_tree_const_iterator": "_M_node:Node*",
        "_Node_iterator _Node_const_iterator": "_M_cur:Node*",
    }
)

LIBCXX = _table(
    {
        "vector": "__begin_:T* __end_:T* __cap_:T*",
        "basic_string": "__rep_:__rep{ :< __s:__short{ __size_:char __data_:char[23] }"
        " __l:__long{ __cap_:size __size_:size __data_:T* } > }",
        "basic_string_view span": "__data_:T* __size_:size",
        "unique_ptr": "__ptr_:T*",
        "shared_ptr weak_ptr": "__ptr_:T* __cntrl_:void*",
        "optional": "__val_:T __engaged_:bool",
        "pair": "first:T second:U",
        "priority_queue": "c:U comp:char",
        "queue stack": "c:U",
        "atomic": "__a_:__cxx_atomic_impl{ __a_value:T }",
        "complex": "__re_:T __im_:T",
        "__wrap_iter": "__i_:T",
        "deque": "__map_:__split_buffer{ __front_cap_:T** __begin_:T** __end_:T** __back_cap_:T** }"
        " __start_:size __size_:size",
        "list": "__end_:__list_node_base{ __prev_:Node* __next_:Node* } __size_:size",
        "forward_list": "__before_begin_:__forward_begin_node{ __next_:Node* }",
        f"{_SETS} {_MAPS}": "__tree_:__tree{ __begin_node_:Node* __end_node_:__tree_end_node{ __left_:Node* }"
        " __size_:size }",
        f"{_HASH_SETS} {_HASH_MAPS}": "__table_:__hash_table{ __bucket_list_:__bucket_list{ __ptr_:Node**"
        " __deleter_:__bucket_list_deallocator{ __size_:size } } __first_node_:__hash_node_base{ __next_:Node* }"
        " __size_:size __max_load_factor_:float }",
        "__list_iterator __list_const_iterator __tree_iterator __tree_const_iterator": "__ptr_:Node*",
        "__forward_list_iterator __forward_list_const_iterator": "__ptr_:Node*",
        "__hash_iterator __hash_const_iterator": "__node_:Node*",
    }
)


class Nodes(NamedTuple):
    """One kind of node. The library's pointers to it have the type of a base, which lacks the value."""

    name: str
    layout: str  # `T` is the value
    bases: str
    owners: str  # the classes whose template arguments tell the value's type


LIBSTDCXX_NODES = (
    Nodes(
        "_List_node",
        "_M_next:Node* _M_prev:Node* _M_storage:T",
        "_List_node_base",
        "list _List_iterator _List_const_iterator",
    ),
    Nodes(
        "_Fwd_list_node",
        "_M_next:Node* _M_storage:T",
        "_Fwd_list_node_base",
        "forward_list _Fwd_list_iterator _Fwd_list_const_iterator",
    ),
    Nodes(
        "_Rb_tree_node",
        f"{_TREE_LINKS} _M_storage:T",
        "_Rb_tree_node_base",
        f"{_SETS} {_MAPS} _Rb_tree_iterator _Rb_tree_const_iterator",
    ),
    Nodes(
        "_Hash_node",
        "_M_nxt:Node* _M_storage:T _M_hash_code:size",
        "_Hash_node_base",
        f"{_HASH_SETS} {_HASH_MAPS} _Node_iterator _Node_const_iterator",
    ),
)
LIBCXX_NODES = (
    Nodes(
        "__list_node",
        "__prev_:Node* __next_:Node* __value_:T",
        "__list_node_base",
        "list __list_iterator __list_const_iterator",
    ),
    Nodes(
        "__forward_list_node",
        "__next_:Node* __value_:T",
        "__forward_begin_node",
        "forward_list __forward_list_iterator __forward_list_const_iterator",
    ),
    Nodes(
        "__tree_node",
        "__left_:Node* __right_:Node* __parent_:Node* __is_black_:bool __value_:T",
        "__tree_node_base __tree_end_node",
        f"{_SETS} {_MAPS} __tree_iterator __tree_const_iterator",
    ),
    Nodes(
        "__hash_node",
        "__next_:Node* __hash_:size __value_:T",
        "__hash_node_base",
        f"{_HASH_SETS} {_HASH_MAPS} __hash_iterator __hash_const_iterator",
    ),
)
# The classes whose first two template arguments are a key and its value.
KEYED = frozenset(f"{_MAPS} {_HASH_MAPS} __value_type __hash_value_type".split())
