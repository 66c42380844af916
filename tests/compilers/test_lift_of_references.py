"""At -O0, a call that takes or returns a reference is lifted as the source has it, with no pointer."""

import shutil

import pytest

from support import run_irlens

SOURCE = """\
struct Vec { double x, y, z; Vec operator-(const Vec &o) const { return {x - o.x, y - o.y, z - o.z}; } };
struct Body { Vec pos; double mass; };
struct Bodies { Body *all; Body &operator[](int i) { return all[i]; } };
const int &least(const int &a, const int &b) { return a < b ? a : b; }
double f(Bodies &bodies, int i, int j) {
  Vec d = bodies[j].pos - bodies[i].pos;
  double m = bodies[j].mass;
  int k = least(i + 1, 0);
  Body &last = bodies[k];
  Body &first = bodies.all[1];
  return d.x * m * last.mass * first.mass;
}
"""


@pytest.fixture(scope="module")
def lifted(tmp_path_factory):
    (file := tmp_path_factory.mktemp("references") / "a.cpp").write_text(SOURCE)
    return [line.strip() for line in run_irlens("lift", file, "f").stdout.splitlines()]


@pytest.mark.parametrize(
    "statement",
    ["d = bodies[j].pos - bodies[i].pos;", "m = bodies[j].mass;", "k = least(i + 1, 0);", "&last = &bodies[k];"],
)
def test_a_statement_reads_as_in_the_source(lifted, statement):
    assert statement.replace(" ", "") in [line.replace(" ", "") for line in lifted]


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
def test_rust_has_its_receiver_once_and_assigns_a_hidden_result(tmp_path):
    (file := tmp_path / "a.rs").write_text(
        "pub fn f() -> usize { let mut v: Vec<u8> = Vec::new(); v.push(7); v.len() }"
    )
    lifted = run_irlens("lift", file, "f").stdout
    assert "\n  v = " in lifted and "v.len()" in lifted


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
def test_a_pointer_to_a_rust_struct_is_not_named_after_the_member_that_comes_first(tmp_path):
    (file := tmp_path / "a.rs").write_text(
        "pub struct Run { pub byte: u8, pub len: u32 }\n"
        "#[no_mangle] pub fn f(v: &mut [Run], n: usize) { let r = &mut v[n]; r.len = 1; r.byte = 2; }"
    )
    shown = run_irlens("show", file, "f", "-O2").stdout
    assert "&v[n]: a::Run" in shown and "&v[n].len" not in shown


def test_a_wide_store_into_a_container_names_each_member(tmp_path):
    (file := tmp_path / "a.cpp").write_text(
        "#include <queue>\nusing Queue = std::priority_queue<int>;\n"
        "void take(Queue &to, Queue &from) { to = std::move(from); }\n"
    )
    assert "{to.c().begin(), to.c().end()} = " in run_irlens("lift", file, "take", "-O2").stdout
