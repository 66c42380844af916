"""The extension's features, in one VS Code that finds the server on PATH."""

import re

import pytest
from editor_tools import IN_SIGHT, RIGHT_RANK, SCREENS, position_of, retry, screenshot, wait_for
from playwright.sync_api import expect
from vscode_driver import vscode

CALLOC = "call noalias ptr @calloc"
DESCRIPTOR = "%20 = call ptr @malloc"
DEFAULT_LOOKS = {"editor.fontSize": 14, "editor.minimap.enabled": True, "workbench.activityBar.location": "default"}

# For each line with a hint, whether the hint's first 40 characters lie left of the minimap.
HINTS_IN_SIGHT = """group => {
    const edge = group.querySelector(".minimap").getBoundingClientRect().left;
    return Object.fromEntries([...group.querySelectorAll(".view-line")].flatMap((line) => {
        const pieces = [...line.querySelectorAll("[class*=dyn-rule]")].filter((each) => each.textContent.trim());
        const [first] = pieces.map((each) => [each.getBoundingClientRect(), each.textContent.length]);
        const length = Math.min(pieces.map((each) => each.textContent).join("").length, 40);
        return first ? [[line.textContent, first[0].left + (first[0].width / first[1]) * length <= edge]] : [];
    }));
}"""


@pytest.fixture(scope="module")
def shared_window(browser, make_workspace):
    with vscode(browser, make_workspace()) as window:
        window.run("View: Toggle Primary Side Bar Visibility")
        yield window


@pytest.fixture
def code(shared_window):
    yield shared_window
    shared_window.clear()


def field(code, name):
    return code.view.locator(".field").filter(has=code.view.locator(".name").get_by_text(name, exact=True))


def style_of(locator, name):
    return locator.evaluate("(element, name) => getComputedStyle(element)[name]", name)


def test_hints_and_the_hover_at_a_malloc(code):
    code.open("grid.O0.ll", at="%6 = call noalias ptr @malloc")
    code.expect_hint(CALLOC, "g->cells = cell_t[nx*ny]")
    screenshot(code.page, "vscode-hints")
    hover = code.hover()
    expect(hover).to_contain_text("struct grid")
    expect(hover).to_contain_text("cells")
    expect(hover).to_contain_text("malloc(sizeof *g)")
    code.page.keyboard.press("Escape")
    code.go_to("grid.O0.ll", "%16 = call")
    expect(code.hover()).to_contain_text("mass")
    screenshot(code.page, "vscode-hover")


@pytest.mark.parametrize("name", IN_SIGHT)
def test_hints_can_be_seen_on_a_small_screen_with_the_explorer_open(code, name):
    code.configure(DEFAULT_LOOKS)
    code.run("View: Toggle Primary Side Bar Visibility")
    try:
        code.open(name, at="define")
        expect(code.page.locator(".explorer-folders-view")).to_be_visible()
        wait_for(lambda: code.group.locator(".minimap").first.bounding_box()["width"])
        seen, text = {}, (code.workspace / name).read_text()
        for line in range(position_of(text, "define")[0], position_of(text, "\nattributes")[0], 30)[:SCREENS]:
            code.go_to_line(line)
            seen |= wait_for(lambda: code.group.evaluate(HINTS_IN_SIGHT))
    finally:
        code.run("View: Toggle Primary Side Bar Visibility")
    assert len(seen) >= 20
    assert sum(seen.values()) >= 0.95 * len(seen)


def test_a_hint_has_the_hover_as_its_tooltip(code):
    code.open("grid.O0.ll", at=CALLOC)

    def point():
        code.page.mouse.move(0, 0)
        code.hint(CALLOC).filter(has_text="cell_t").hover()
        expect(code.page.locator(".monaco-hover:visible")).to_contain_text("calloc(nx * ny", timeout=5000)

    retry(point)
    code.page.mouse.move(0, 0)


def test_the_hover_at_a_descriptor(code):
    code.open("mesh.O0.ll", at=DESCRIPTOR)
    code.expect_hint("call ptr @malloc", "allocate(m%rho(0:nx+1, ny)): real(8)")
    hover = code.hover()
    expect(hover).to_contain_text("real(8), allocatable :: m%rho(0:nx+1, ny)")
    expect(hover).to_contain_text(re.compile(r"rank\s+2"))
    expect(hover).to_contain_text("8*(nx+2)")


def test_a_breaking_edit_gets_a_diagnostic_that_its_quick_fix_clears(code):
    code.open("mesh.O0.ll", at=RIGHT_RANK)
    code.expect_hint("call ptr @malloc", "m%rho")
    squiggle = code.group.locator(".squiggly-warning")
    expect(squiggle).to_have_count(0)
    for key in ["ArrowRight"] * len(RIGHT_RANK) + ["Backspace", "3"]:
        code.page.keyboard.press(key)
    expect(squiggle).to_have_count(1)
    problem = code.press_until(["F8"], code.page.locator(".marker-widget .descriptioncontainer"))
    expect(problem).to_contain_text(re.compile("m%rho.*rank 2.*rank 3"))
    expect(problem).to_contain_text("descriptor-rank")
    screenshot(code.page, "vscode-diagnostic")
    code.page.keyboard.press("Escape")

    code.press_until(["Control+."], code.page.locator(".action-widget .monaco-list-row.focused"))
    code.page.keyboard.press("Enter")
    expect(squiggle).to_have_count(0)
    expect(code.line("undef, i64 8, i32 20240719")).to_contain_text(RIGHT_RANK)
    code.run("File: Revert File")


def test_debug_records_are_dimmed_like_comments(code):
    code.open("grid.O0.ll", at="define dso_local ptr @grid_new")
    code.expect_hint(CALLOC, "g->cells")

    def colour(line, token):
        return style_of(code.line(line).first.get_by_text(token).last, "color")

    def colours():
        comment = colour("; Function Attrs", "Function")
        return comment, colour("#dbg_declare", "DIExpression"), colour(CALLOC, "!52"), colour(CALLOC, "@calloc")

    wait_for(colours, lambda found: found[0] == found[1] == found[2] != found[3])


@pytest.mark.parametrize("word", ["%struct.grid", "!52", "@llvm.fmuladd.f64"])
def test_a_name_is_one_word(code, word):
    code.open("grid.O0.ll", at=word)
    code.page.keyboard.press("Control+d")
    expect(code.cursor).to_contain_text(f"({len(word)} selected)")


def test_settings_apply_without_a_restart(code):
    code.open("grid.O0.ll", at=CALLOC)
    code.expect_hint(CALLOC, "g->cells = cell_t[nx*ny]")
    code.configure({"irlens.hints.maxLength": 12})
    code.expect_hint(CALLOC, "g->cells =")
    expect(code.line(CALLOC)).not_to_contain_text("nx*ny")
    code.configure({"irlens.hints.allocations": False})
    expect(code.line(CALLOC)).not_to_contain_text("g->cells")
    code.expect_hint("store i64 %7", "g->nx")
    code.configure({"irlens.hints.position": "end"})
    expect(code.line(CALLOC)).to_contain_text(re.compile(r"!dbg\s!\d+\s+g->cells"))
    code.configure({"editor.inlayHints.enabled": "off"})
    expect(code.status).to_contain_text("hints are off")


def test_a_custom_allocator(code):
    code.open("packet.O0.ll", at="call ptr @pool_take")
    code.expect_hint("call ptr @pool_take", "pool_take(")
    code.configure({"irlens.allocators": [{"name": "pool_take", "size": [1]}]})
    code.expect_hint("call ptr @pool_take", "p = struct packet[n]")


def test_the_layout_view_follows_the_cursor(code):
    code.open("mesh.O0.ll", at=DESCRIPTOR)
    code.run("irlens: Show Layout")
    expect(code.view.locator("h1")).to_contain_text("m%rho")
    expect(field(code, "rank").locator(".value")).to_have_text("2")
    expect(code.view.locator("tr").nth(1).locator("td")).to_have_text(["1", "0", "nx+1", "nx+2", "8"])
    expect(code.view.locator("tr").nth(2).locator("td")).to_have_text(["2", "1", "ny", "ny", "8*(nx+2)"])
    code.expect_hint("call ptr @malloc", "m%rho")
    screenshot(code.page, "vscode-layout")

    code.go_to("mesh.O0.ll", "store double")
    expect(code.view.locator("body")).to_contain_text("This line addresses m%rho(i, j+1)")
    expect(field(code, "extent 1").locator(".value")).to_have_text("?")
    code.go_to("mesh.O0.ll", "%15 = load i64")
    expect(code.view.locator(".selected .name")).to_have_text("extent 1")

    code.open("grid.O0.ll", at="getelementptr inbounds nuw %struct.cell")
    expect(code.view.locator(".field .name")).to_have_text(["id", "charge", "… charge", "padding", "mass"])
    expect(code.view.locator(".selected .name")).to_have_text("mass")

    code.go_to("grid.O0.ll", "source_filename")
    expect(code.view.locator("body")).to_contain_text("Put the cursor on")


def test_the_layout_view_draws_unions_bit_fields_and_long_arrays(code):
    code.open("packet.O0.ll", at="getelementptr inbounds nuw %struct.packet")
    code.run("irlens: Show Layout")
    expect(field(code, "kind")).to_contain_text("3 bits")
    whole, real = field(code, "as.whole").bounding_box(), field(code, "as.real").bounding_box()
    assert whole["x"] == real["x"] and whole["y"] < real["y"] and whole["width"] < real["width"]
    assert field(code, "kind").bounding_box()["x"] < field(code, "urgent").bounding_box()["x"]
    expect(code.view.locator(".offset")).to_have_text(["0", "8", "16\N{EN DASH}4111"])
    screenshot(code.page, "vscode-struct")


def test_long_names_stay_inside_the_layout_view(code):
    text = (code.workspace / "packet.O0.ll").read_text()
    (code.workspace / "long.ll").write_text(
        re.sub(r'name: "(kind|urgent|port|payload)', rf"\g<0>{'_and_so_on' * 8}", text)
    )
    code.open("long.ll", at="getelementptr inbounds nuw %struct.packet")
    code.run("irlens: Show Layout")
    expect(code.view.locator(".selected .name")).to_contain_text("port_and_so_on")
    assert code.view.locator("html").evaluate("page => page.scrollWidth <= page.clientWidth")


@pytest.mark.parametrize(
    ("theme", "kind"),
    [
        ("Light Modern", "vscode-light"),
        ("Dark Modern", "vscode-dark"),
        ("Default High Contrast", "vscode-high-contrast"),
    ],
)
def test_the_layout_view_is_legible_in_each_theme(code, theme, kind):
    code.open("mesh.O0.ll", at=DESCRIPTOR)
    code.run("irlens: Show Layout")
    code.configure({"workbench.colorTheme": theme})
    expect(code.view.locator("body")).to_contain_class(kind)

    def brightness(locator, name):
        return sum(map(int, re.findall(r"\d+", style_of(locator, name))[:3])) / 3

    paper = brightness(field(code, "rank"), "backgroundColor")
    assert (paper > 128) == (kind == "vscode-light")
    for part in (".name", ".value"):
        assert abs(brightness(field(code, "rank").locator(part), "color") - paper) > 100


def test_the_views_show_names_as_text_and_run_no_other_script(code):
    markup = "<img src=x onerror=alert(1)>"
    text = (code.workspace / "grid.O0.ll").read_text().replace('name: "mass"', f'name: "{markup}"')
    (code.workspace / "markup.ll").write_text(f'{text}\ndefine void @f() {{\n"{markup}":\n  ret void\n}}\n')
    code.open("markup.ll", at="getelementptr inbounds nuw %struct.cell")
    code.run("irlens: Show Layout")
    expect(code.view.locator(".selected .name")).to_have_text(markup)
    expect(code.view.locator("img")).to_have_count(0)
    inject = """body => {
        body.append(Object.assign(document.createElement("script"), { text: "window.injected = true" }));
        return window.injected === true;
    }"""
    assert not code.view.locator("body").evaluate(inject)

    code.run("View: Close Editors in Other Groups")
    code.go_to("markup.ll", f'"{markup}":')
    code.run("irlens: Show Control-Flow Graph")
    expect(code.view.locator(".block .name")).to_contain_text(markup)
    expect(code.view.locator("img")).to_have_count(0)


def test_the_blocks_of_the_graph_jump_to_their_code(code):
    code.open("grid.O0.ll", at="define dso_local double @total_weight")
    code.run("irlens: Show Control-Flow Graph")
    # One `for` loop at -O0: entry, condition, body, increment and exit.
    blocks = code.view.locator(".block")
    expect(blocks).to_have_count(5)
    expect(code.view.locator(".edge")).to_have_count(5)
    expect(code.view.locator(".edge.back")).to_have_count(1)
    expect(code.view.locator(".edge text")).to_have_text([re.compile(r"^i ?< ?g->nx"), re.compile("^else")])
    expect(blocks.filter(has_text="grid.c:29")).to_contain_text("total += weight(")

    frame, back = code.view.locator("svg").bounding_box(), code.view.locator(".edge.back").bounding_box()
    assert frame["x"] <= back["x"] and back["x"] + back["width"] <= frame["x"] + frame["width"]

    blocks.filter(has_text="(loop)").click()
    code.expect_cursor("grid.O0.ll", "5:      ")
    expect(code.view.locator(".block.selected")).to_contain_text("%5")
    code.expect_hint("; preds = %24", "loop")
    screenshot(code.page, "vscode-graph")


def test_the_edge_of_a_loop_of_one_block_leads_back_to_it(code):
    (code.workspace / "spin.ll").write_text(
        "define void @spin(i1 %c) {\n  br label %again\nagain:\n  br i1 %c, label %again, label %done\n"
        "done:\n  ret void\n}\n"
    )
    code.open("spin.ll", at="again:")
    code.run("irlens: Show Control-Flow Graph")
    box = code.view.locator(".block").filter(has_text="(loop)").locator("rect")
    x, y, width, height = (float(box.get_attribute(name)) for name in ("x", "y", "width", "height"))
    ends = "path => [0, path.getTotalLength()].map(at => path.getPointAtLength(at)).map(({ x, y }) => [x, y])"
    for end_x, end_y in code.view.locator(".edge.back path").evaluate(ends):
        assert end_x == pytest.approx(x + width, abs=1) and y <= end_y <= y + height


def test_the_graph_zooms_and_pans_under_its_title(code):
    chain = "".join(f"b{at}:\n  br i1 %c, label %b{at + 1}, label %b{at + 2}\n" for at in range(20))
    (code.workspace / "tall.ll").write_text(
        f"define void @tall(i1 %c) {{\n{chain}b20:\n  ret void\nb21:\n  ret void\n}}\n"
    )
    code.open("tall.ll", at="b0:")
    code.run("irlens: Show Control-Flow Graph")
    blocks, canvas = code.view.locator(".block rect"), code.view.locator(".canvas")
    expect(blocks).to_have_count(22)
    height = blocks.first.bounding_box()["height"]
    assert height >= 30
    expect(blocks.last).not_to_be_in_viewport()

    box = canvas.bounding_box()
    code.page.mouse.move(box["x"] + 5, box["y"] + 400)
    code.page.mouse.down()
    code.page.mouse.move(box["x"] + 5, box["y"] + 100, steps=4)
    code.page.mouse.up()
    expect(blocks.first).not_to_be_in_viewport()
    expect(code.view.locator("h1")).to_be_in_viewport()

    code.view.get_by_title("Zoom in").click()
    wait_for(lambda: blocks.first.bounding_box()["height"] > 1.2 * height)
    code.view.get_by_title("Show the whole graph").click()
    expect(blocks.first).to_be_in_viewport()
    expect(blocks.last).to_be_in_viewport()


def test_read_as_source(code):
    code.open("grid.O0.ll", at="store i64 %7")
    code.run("irlens: Read as Source")
    wait_for(lambda: code.marked(code.other_group).strip(), lambda marked: marked == "g->nx = nx;")

    code.go_to("grid.O0.ll", "call double @weight")
    wait_for(lambda: code.marked(code.other_group), lambda marked: "weight(&g->cells[i])" in marked)

    code.other_group.locator(".view-line").filter(has_text="return total").click()
    assert "@weight" not in wait_for(lambda: code.marked(code.other_group), lambda marked: "ret double" in marked)
    code.group.locator(".view-line").filter(has_text="weight(&g").click()
    wait_for(lambda: code.marked(code.other_group), lambda marked: "@weight" in marked)
    screenshot(code.page, "vscode-read")


def test_go_to_the_source_line(code):
    code.open("grid.O0.ll", at=CALLOC)
    code.run("irlens: Go to Source Line")
    code.expect_cursor("grid.c", "calloc(nx")


def test_list_the_allocations_and_jump_to_one(code):
    code.open("grid.O0.ll", at="source_filename")
    code.run("irlens: List Allocations")
    expect(code.choices.first).to_contain_text("struct grid")
    code.choose("g->cells = cell_t[nx*ny]")
    code.expect_cursor("grid.O0.ll", CALLOC)


def test_open_the_ir_of_a_source_line_from_bitcode(code):
    code.open("grid.c", at="calloc(nx")
    code.press_until(["Shift+F10"], code.page.get_by_role("menuitem", name="Show IR for This Line"))
    code.page.keyboard.press("Escape")
    code.run("irlens: Show IR for This Line")
    expect(code.tab).to_contain_text("grid.c.o.ll")
    code.expect_hint("ptr @calloc(i64 noundef %", "cells = cell_t[nx*ny]")
    assert "@calloc" in wait_for(code.marked)

    code.configure({"irlens.buildDirectory": "${workspaceFolder}"})
    code.open("grid.c", at="calloc(nx")

    def rows():  # once the server has the setting
        code.open("grid.c")
        code.run("irlens: Show IR for This Line")
        expect(code.choices.filter(has_text="grid.O2.ll")).to_have_count(1, timeout=20_000)

    retry(rows)
    for module in ("build/grid.c.o", "grid.O0.ll"):
        expect(code.choices.filter(has_text="grid_new").filter(has_text=module)).to_have_count(1)


def test_a_file_over_50_mb_offers_its_functions_annotated(code):
    def write_large(text):
        (code.workspace / "large.ll").write_text(text + f"; {'x' * 1021}\n" * 51 * 1024)

    text = (code.workspace / "grid.O0.ll").read_text()
    write_large(text)
    code.open("large.ll")
    expect(code.notifications).to_contain_text("large.ll is over 50 MB")
    expect(code.status).to_contain_text("file too large")
    code.click_notification("Open a Function")
    code.choose("grid_new")
    expect(code.tab).to_contain_text("grid_new")
    expect(code.line(CALLOC)).to_contain_text(";> g->cells = cell_t[nx*ny]")

    write_large("; one more line\n" + text.replace('name: "cells"', 'name: "tiles"'))
    expect(code.line(CALLOC)).to_contain_text(";> g->tiles = cell_t[nx*ny]")
    code.go_to_line(position_of(text[text.index("define") :], CALLOC)[0])
    expect(code.hover()).to_contain_text("g->tiles")
    code.page.keyboard.press("Escape")
    code.run("irlens: Go to Source Line")
    code.expect_cursor("grid.c", "calloc(nx")

    code.open("large.ll")
    code.run("irlens: Open a Function of a Large File")
    code.choose("axpy")
    expect(code.text).to_contain_text("@axpy")
    assert code.page.locator(".notification-toast").count() == 0  # it was said once
    (code.workspace / "large.ll").unlink()
