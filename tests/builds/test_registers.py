"""Values that travel in two registers."""

from support import FIXTURES, run_irlens


def test_without_debug_info_the_halves_of_a_struct_may_have_other_types():
    folder = FIXTURES / "correct" / "small_struct"
    assert "@weigh(i32 " in (folder / "a_library.bare.ll").read_text()
    assert "@weigh(i64 " in (folder / "b_caller.bare.ll").read_text()
    assert run_irlens("check", folder).exit_code == 0


def test_a_wider_value_is_reported_by_its_type_and_not_as_a_count():
    files = sorted((FIXTURES / "builds" / "registers").glob("*.O0.ll"))
    output = run_irlens("check", *files).stdout
    assert "argument 1 (z) of real_part is _Complex float, but" in output
    assert "argument 1 (p) of across is struct point by value, but" in output
