"""Programs that are right, however wrong their IR looks, get no warning."""

import pytest
from breaking import findings

from support import FIXTURES, run_irlens

PROGRAMS = [*sorted((FIXTURES / "correct").glob("*.ll")), *sorted((FIXTURES / "descriptors").glob("contents.*.ll"))]


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.name)
def test_no_alarm(path):
    result = run_irlens("check", path)
    assert (result.exit_code, "internal fault" in result.stderr) == (0, False), result.stdout


def test_gfortrans_descriptor_is_not_flangs():
    text = """
    %struct.CFI_cdesc_t = type { ptr, i64, i32, i8, i8, i16, [0 x %struct.CFI_dim_t] }
    %struct.CFI_dim_t = type { i64, i64, i64 }
    declare i32 @CFI_establish(ptr, ptr, i8, i16, i64, i8, ptr)
    define void @f(ptr %d, ptr %data) {
      %status = call i32 @CFI_establish(ptr %d, ptr %data, i8 2, i16 2051, i64 8, i8 0, ptr null)
      %version = getelementptr %struct.CFI_cdesc_t, ptr %d, i32 0, i32 2
      store i32 1, ptr %version
      ret void
    }"""
    assert findings(text) == []


def test_a_runtime_function_with_another_signature_is_an_unknown_call():
    text = """
    declare void @_FortranAAllocatableSetBounds()
    declare void @_FortranAPointerAllocate(i32)
    define void @_QPf() {
      call void @_FortranAAllocatableSetBounds()
      call void @_FortranAPointerAllocate(i32 1)
      ret void
    }"""
    assert findings(text) == []


def test_a_later_flang_may_have_a_later_version():
    assert findings((FIXTURES / "descriptors/mesh.O0.ll").read_text().replace("20240719", "20270115")) == []
