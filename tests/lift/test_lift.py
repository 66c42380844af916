"""`irlens lift` gives back the statements of the programs in `fixtures/lift`."""

import json
import re

import pytest

from irlens.engine.facts.statements.markers import has_effect
from irlens.features.lift.lifting import lift
from support import EXAMPLES, FIXTURES, analyzer_of, line_with, module_of, run_irlens

LEVELS = ["O0", "O2"]


def lifted(name, what, *options, input=None):
    result = run_irlens("lift", name if input else FIXTURES / "lift" / name, what, *options, input=input)
    assert result.exit_code == 0, result.stderr
    return result.stdout.splitlines()


def code(name, what):
    """The body, on one line and without comments."""
    lines = (line.split("//")[0].split("  !")[0] for line in lifted(name, what)[1:])
    return " ".join(" ".join(lines).split()).removesuffix(" }")


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("routine", "statements"),
    [
        ("choose", "switch (kind) { case 1: case 2: note(10); break; case 5: next(); break; default: abort(); }"),
        ("twice", "got = next(); note(got); return next() + got;"),
        ("push", "made = malloc(16); made->next = rest; *busy; return made;"),
    ],
)
def test_c_reads_the_same_at_each_level(routine, statements, level):
    assert code(f"shapes.{level}.ll", routine) == statements


def test_loops_have_the_shapes_that_they_were_written_in():
    assert code("shapes.O0.ll", "scale") == "for (i = 0; i < n; i++) { a[i] = 2*b[i]; }"
    assert "while (p && p->key != key) { p = p->next; steps = steps + 1; }" in code("shapes.O0.ll", "find")
    for level in LEVELS:
        assert code(f"runtime.{level}.ll", "counted") == "do i = 2, n if (u(i) < 0) exit u(i) = u(i)*u(1)"


def test_a_place_that_a_loop_kept_in_a_register_is_assigned_in_the_loop():
    text = code("../statements/carried.O2.ll", "product")
    assert "q[t] = 0.0; for (j = 0; j < n; j++) { q[t] = q[t] + m[t][j]*p[j]; }" in text
    assert "q[t] = q[t];" not in text
    text = code("../regions/reduced.O2.ll", "multiply")
    assert "c(i, j) = c(i, j) + a(i, k)*b(k, j)" in text
    assert "%" not in text


def test_a_lane_that_is_kept_is_not_read_again_from_memory_that_has_changed():
    text = code("../statements/carried.O2.ll", "last_of")
    kept = re.search(r"(%\d+) = a\[i\+4:i\+7\]; a\[i:i\+3\] = 0;", text)
    assert kept
    assert f"{kept[1]}[3]" in text


def test_a_store_to_one_of_two_members_keeps_its_condition():
    assert code("../statements/carried.O2.ll", "set_bound") == "*(is_high == 0 ? &s->low : &s->high) = bound;"


def test_a_reduction_has_the_threads_copy_and_the_original():
    text = code("../regions/reduced.O2.ll", "smooth")
    assert "do i = 2, size(u, 1) - 1 v(i, j) = 0.001*u(i-1, j) worst = max(worst, v(i, j))" in text
    assert "shared(worst) = max(shared(worst), worst)" in text


def test_a_phi_that_lacks_the_way_round_its_loop_costs_only_the_do():
    text = (FIXTURES / "correct" / "no_trips.O0.ll").read_text()
    edited = re.sub(r"(= phi i32) \[[^]]*\], ", r"\1 ", text)
    assert edited != text
    assert any("print *, b(i)" in line for line in lifted("-", "nothing_to_print", input=edited))


def test_variables_in_registers_are_assigned():
    text = code("shapes.O2.ll", "find")
    assert text.startswith("steps = 0;")
    assert "p = p->next; steps = steps + 1;" in text
    assert "%" not in text


def test_a_vector_loop_and_its_remainder_count_by_the_sources_variable():
    lines = [" ".join(line.split()) for line in lifted("shapes.O2.ll", "scale")]
    at = lines.index("for (i = 0; i < 4*(n/4); i += 4) { // vector loop, width 2, interleave 2")
    assert lines[at + 1 : at + 3] == ["a[i:i+1] = 2*b[i:i+1];", "a[i+2:i+3] = 2*b[i+2:i+3];"]
    assert "for (; i < n; i++) { // remainder loop" in lines


def test_a_jump_into_a_loop_stays_a_goto():
    assert code("shapes.O0.ll", "tangle") == "if (n > 3) goto L2; L1: note(1); L2: note(2); if (next() != 0) goto L1;"


@pytest.mark.parametrize("level", LEVELS)
def test_descriptors_and_runtime_calls_fold_into_their_statements(level):
    assert lifted(f"runtime.{level}.ll", "arrays") == [
        "subroutine arrays(a, c, p, n)",
        "  allocate(c(0:n+1, n), stat=status)",
        "  call fill(c)",
        "  p => a(2, :)",
        '  print *, "n =", n, p',
        "  if (status /= 0) stop 2",
        "  deallocate(c)",
    ]


def test_a_parallel_region_follows_its_routine():
    assert "call visit(u(i))" in code("runtime.O2.ll", "shared")


def test_handlers_come_last_and_calls_say_where_an_exception_goes():
    usual, handler = "\n".join(lifted("handlers.O2.ll", "report")).split("L1:")
    assert usual.count("// on an exception, goto L1") == 2
    assert usual.index("shape.area()") < usual.index("note(") < usual.index("lock.~Lock();")
    assert "lock.~Lock();" in handler


def test_rust_is_written_as_rust():
    text = "\n".join(lifted("loops.O2.ll", "count"))
    assert text.startswith("fn loops::count(n) {")
    assert "note(i)" in text
    assert "{ break; }" in text


def test_a_line_comes_with_the_loops_around_it_and_no_other_statement():
    assert code("runtime.O2.ll", "runtime.f90:33") == "do i = 2, n u(i) = u(i)*u(1)"
    assert code("shapes.O2.ll", "shapes.c:30") == "got = next();"


def test_json_nests_statements_and_gives_their_ir_lines():
    (record,) = map(json.loads, lifted("shapes.O0.ll", "scale", "--format", "json"))
    (loop,) = record["statements"]
    (store,) = loop["body"]
    module = module_of("lift/shapes.O0.ll")
    assert (record["function"], record["language"], loop["kind"], store["kind"]) == ("scale", "c", "loop", "assignment")
    assert (store["text"], store["source"]["line"]) == ("a[i] = 2*b[i]", 17)
    assert {line_with(module, text, "@scale") + 1 for text in ("fmul", "store double")} <= set(store["ir_lines"])


@pytest.mark.parametrize("path", [*sorted((FIXTURES / "lift").glob("*.ll")), EXAMPLES / "mesh.O2.ll"], ids=str)
def test_each_effect_is_in_some_statement(path):
    """But for writes to the stack, which may only pass an argument or keep a parameter."""
    analyzer = analyzer_of(path)
    for function in (each for each in analyzer.module.functions() if each.is_definition):
        shown = {line for each in lift(analyzer, function).lines() for line in each.ir_lines}
        trace, start = analyzer.facts(function).questions.trace, analyzer.module.line_of(function)
        for each in function.body.instructions:
            if not each.debug and has_effect(analyzer.unit, each) and start + each.line not in shown:
                assert each.opcode == "store" or each.call.callee.startswith("@llvm.mem")
                assert trace.value(each, int(each.opcode == "store")).base.kind.name == "STACK"


def test_without_debug_info_values_keep_their_ir_names():
    text = """define i64 @sum(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i64 [ 0, %entry ], [ %more, %loop ]
  %got = call i64 @get(ptr %p, i64 %i)
  %more = add i64 %s, %got
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %out, label %loop
out:
  ret i64 %more
}
"""
    assert [line.strip() for line in lifted("-", "sum", input=text)[1:-1]] == [
        "%s = 0;",
        "for (%i = 0; %i < %n; %i++) {",
        "%s = %s + get(%p, %i);",
        "}",
        "return %s;",
    ]


def test_a_line_that_cannot_be_read_is_shown_as_such():
    text = "define void @f(ptr %p) {\n  stor i32 1, ptr %p\n  br label %nowhere\n}\n"
    assert "cannot be read" in lifted("-", "f", input=text)[1]


def test_deep_nesting_and_long_chains_do_not_overflow_the_stack():
    blocks = (f"b{k}:\n  call void @g(i32 {k})\n  br i1 %c, label %b{k + 1}, label %e{k}\n" for k in range(1500))
    ends = (f"e{k + 1}:\n  call void @h(i32 {k})\n  br label %e{k}\n" for k in range(1500))
    text = f"define void @f(i1 %c) {{\n{''.join(blocks)}b1500:\n  br label %e1500\n{''.join(ends)}e0:\n  ret void\n}}\n"
    output = "\n".join(lifted("-", "f", input=text))
    assert (output.count("g("), output.count("h(")) == (1500, 1500)


@pytest.mark.parametrize(
    ("what", "cause"), [("absent", "no function named absent"), ("shapes.c:2", "no instruction comes from shapes.c:2")]
)
def test_what_is_not_there_is_an_error(what, cause):
    result = run_irlens("lift", FIXTURES / "lift" / "shapes.O2.ll", what)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize("level", LEVELS)
def test_a_signed_step_of_a_pointer_keeps_its_cast(level):
    assert code(f"conversions.{level}.ll", "jump") == "return at + (int)distance;"


@pytest.mark.parametrize(
    ("routine", "pattern"),
    [
        ("widened", r"\([xy] as u64\)\*\([xy] as u64\)"),
        ("wrapped", r"\([xy]\*[xy]\) as u64"),
        ("is_within", r"n > \(\(x as i64\) as u64\)"),
        ("less", r"x\.saturating_sub\(y\)"),
    ],
)
def test_rust_converts_nothing_by_itself(routine, pattern):
    assert re.fullmatch(f"return {pattern};", code("casts.O2.ll", routine))


def test_a_function_of_floats_has_its_suffix():
    assert code("conversions.O2.ll", "share") == "return floorf(x)/y;"


def test_a_remainder_loop_that_also_follows_an_overlap_check_ends_before_the_unrolled_one():
    """Where the arrays overlap it starts at 0, and makes only `n & 3` trips."""
    (head,) = [line for line in lifted("conversions.O2.ll", "triple") if line.endswith("// remainder loop")]
    assert "n & 3" in head
