"""The public words of libstdc++ and libc++, which differ only in their rows."""

from collections.abc import Sequence

from irlens.engine.expressions.tree import Expr, Field, Word, added
from irlens.engine.languages.library import Library, Row, itself, method


def _end_of_storage(vector: Expr, passed: Sequence[Field]) -> Expr:
    return added((1, Word(vector, "begin")), (1, Word(vector, "capacity")))


_LIBSTDCXX = (
    Row("vector _Vector_base", "_M_impl._M_start", method("begin")),
    Row("vector _Vector_base", "_M_impl._M_finish", method("end")),
    Row("vector _Vector_base", "_M_impl._M_end_of_storage", _end_of_storage),
    Row("basic_string", "_M_dataplus._M_p", method("data")),
    Row("basic_string", "_M_string_length", method("size")),
    Row("array", "_M_elems", itself),
    Row("unique_ptr", "_M_t._M_t._M_head_impl", method("get")),
    Row("__shared_ptr", "_M_ptr", method("get")),
    Row("__normal_iterator", "_M_current", itself),
)
_LIBCXX = (
    Row("vector", "__begin_", method("begin")),
    Row("vector", "__end_", method("end")),
    Row("array", "__elems_", itself),
    Row("unique_ptr shared_ptr", "__ptr_", method("get")),
    Row("__wrap_iter", "__i_", itself),
)

LIBRARY = Library((*_LIBSTDCXX, *_LIBCXX), elements=("begin", "data"), targets=("get",))
