"""Reading the optimiser's record."""

from irlens.workspace.remarks import remarks_beside
from support import EXAMPLES

RECORD = (EXAMPLES / "grid.O2.opt.yaml").read_text()


def test_a_remark_is_its_arguments_joined():
    found = [(r.function, r.location.line, r.is_reason, r.message) for r in remarks_beside(EXAMPLES / "grid.O2.ll")]
    assert found[0][:3] == ("total_weight", 29, True)
    assert found[-1] == ("axpy", 34, False, "vectorized loop (vectorization width: 2, interleaved count: 2)")


def test_a_damaged_remark_or_another_pass_costs_only_that_remark(tmp_path):
    damaged = RECORD.replace("Line: 29,", "Line: [29,").replace(
        "loop-vectorize\nName:            Missed", "licm\nName: "
    )
    (tmp_path / "a.opt.yaml").write_text(damaged)
    assert [remark.function for remark in remarks_beside(tmp_path / "a.ll")] == ["axpy"]
    assert remarks_beside(tmp_path / "b.ll") == ()
