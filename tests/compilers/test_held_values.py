"""Of the variables that hold one value, a hint names the one that always does."""

from support import run_irlens

BEST = """\
#include <optional>
#include <vector>
std::optional<unsigned long> heaviest(const std::vector<double> &mass, double limit) {
  std::optional<unsigned long> best;
  for (unsigned long i = 0; i < mass.size(); ++i)
    if (mass[i] < limit && (!best || mass[i] > mass[*best])) best = i;
  return best;
}
"""


def test_an_unrolled_counter_is_not_named_after_a_conditional_copy(tmp_path):
    (file := tmp_path / "a.cpp").write_text(BEST)
    lines = run_irlens("annotate", file, "-O2").stdout.splitlines()
    assert {line.partition(";> ")[2] for line in lines if "= or disjoint i64" in line} == {"i"}
