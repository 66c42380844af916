"""`irlens cfg`."""

from support import FIXTURES, run_irlens

TOUR = FIXTURES / "editing" / "tour.O2.ll"
SHAPES = FIXTURES / "editing" / "shapes.O2.ll"


def edges(output):
    return {line.strip() for line in output.splitlines() if "->" in line}


def test_dot_has_the_branches_and_dashes_the_one_that_closes_the_loop():
    assert edges(run_irlens("cfg", TOUR, "total").stdout) == {
        'b0 -> b1 [label="true"];',
        'b0 -> b2 [label="false"];',
        "b1 -> b3;",
        'b3 -> b3 [label="true", style=dashed];',
        'b3 -> b2 [label="false"];',
    }


def test_mermaid_joins_the_cases_that_share_a_block():
    output = run_irlens("cfg", TOUR, "@classify", "--format", "mermaid").stdout
    assert output.startswith("flowchart TD\n")
    assert {'b0 -->|"1, 4"| b1', 'b0 -->|"9"| b2', 'b0 -->|"default"| b3'} <= edges(output)


def test_a_source_name_finds_a_mangled_function():
    assert '[label="unwind"]' in run_irlens("cfg", SHAPES, "geo::guarded").stdout


def test_an_ambiguous_or_unknown_name_is_an_error():
    ambiguous, unknown = run_irlens("cfg", SHAPES, "scaled"), run_irlens("cfg", SHAPES, "nothing")
    assert (ambiguous.exit_code, unknown.exit_code) == (2, 2)
    assert "@_ZN3geo6scaledEi, @_ZN3geo6scaledEii" in ambiguous.stderr
    assert "no function named nothing" in unknown.stderr


def test_a_label_stays_text():
    text = 'define void @f() {\n"<b>&":\n  ret void\n}\n'
    assert r'label="%\"<b>&amp;\"\nline 2"' in run_irlens("cfg", "-", "f", input=text).stdout
    assert (
        '["%#34;#60;b#62;#38;#34;<br>line 2"]' in run_irlens("cfg", "-", "f", "--format", "mermaid", input=text).stdout
    )


def test_a_function_without_a_body_says_why():
    text = """\
declare void @outside()
define void @host() !dbg !1 {
  call void @outside(), !dbg !3
  ret void
}
!1 = distinct !DISubprogram(name: "host")
!2 = distinct !DISubprogram(name: "guest")
!3 = !DILocation(line: 2, scope: !2, inlinedAt: !4)
!4 = distinct !DILocation(line: 7, scope: !1)
"""
    assert "only inlined, in @host" in run_irlens("cfg", "-", "guest", input=text).stderr
    assert "only declared" in run_irlens("cfg", "-", "outside", input=text).stderr
