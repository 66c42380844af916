"""What flang spreads over several instructions or variables is lifted as the source has it."""

import pytest

from support import run_irlens

REDUCTION = """\
subroutine largest(a, n, top)
  real :: a(n)
  !$omp parallel do reduction(max:top)
  do i = 1, n
    top = max(top, a(i))
  end do
end
"""
BOUND = "subroutine bound(a, k)\n  real :: a({lower}:, {lower}:)\n  k = ubound(a, 2)\nend\n"


def lifted(folder, text, routine, *flags):
    (file := folder / "a.f90").write_text(text)
    return [line.strip() for line in run_irlens("lift", file, routine, *flags).stdout.splitlines()]


def test_a_reduction_tells_the_original_from_the_copy_of_a_thread(tmp_path):
    lines = lifted(tmp_path, REDUCTION, "largest", "--", "-fopenmp")
    assert "top = max(top, a(i))" in lines and "shared(top) = max(shared(top), top)" in lines


@pytest.mark.parametrize(("lower", "level"), [(0, "-O0"), (0, "-O2"), (-2, "-O0")])
def test_an_upper_bound_has_no_case_for_an_empty_array(tmp_path, lower, level):
    lines = lifted(tmp_path, BOUND.format(lower=lower), "bound", level)
    assert {"k = ubound(a, 2)", "k = int(ubound(a, 2))"} & set(lines)
