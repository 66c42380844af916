"""Finding one's way in real compiler output, through the protocol."""

import pytest
from lsp_driver import eventually
from lsprotocol import types

from support import FIXTURES

SOURCE, O0, O2, SHAPES = (
    (FIXTURES / "editing" / name).read_text() for name in ("tour.c", "tour.O0.ll", "tour.O2.ll", "shapes.O2.ll")
)
TOTAL = O2[O2.index("define dso_local double @total") : O2.index("declare !dbg !83")]
LOG = f"; *** IR Dump After SROAPass on total ***\n{TOTAL}; *** IR Dump After GVNPass on total ***\n{TOTAL}"


def line_at(text, location):
    return text.split("\n")[location.range.start.line].strip()


async def definition(file, needle, offset=0, nth=0):
    params = types.DefinitionParams(file.identifier, file.at(needle, offset, nth))
    return await file.client.text_document_definition_async(params)


async def references(file, needle, with_definition=True):
    params = types.ReferenceParams(types.ReferenceContext(with_definition), file.identifier, file.at(needle))
    return await file.client.text_document_references_async(params)


async def outline(file):
    return await file.client.text_document_document_symbol_async(types.DocumentSymbolParams(file.identifier))


@pytest.mark.parametrize(
    ("text", "use", "name", "start"),
    [
        (O2, "%17, %11 ]", "%17", "%17 = fadd"),
        (O2, "%11 ], !dbg !57", "11", "11:"),
        (O2, "%1) #4", "%1", "define dso_local double @total"),
        (O2, "%2 ], [ %17", "#dbg_value(ptr %0, !52, !DIExpression(), !57)", "#dbg_value"),
        (O2, "%6)]", "6", "6:                                                ; preds = %7"),
        (O2, "@visits, align", "@visits", "@visits = "),
        (O2, "%struct.cell, ptr", "%struct.cell", "%struct.cell = type"),
        (O2, "#4, !dbg", "#4", "attributes #4"),
        (O2, "!36 {", "!36", '!36 = distinct !DISubprogram(name: "total"'),
        (SHAPES, "comdat align", "$_ZNK3geo3Box4areaEv", "$_ZNK3geo3Box4areaEv = comdat"),
    ],
    ids=["value", "block", "parameter", "entry", "block address", "global", "type", "group", "metadata", "comdat"],
)
async def test_definition(vscode, text, use, name, start):
    file = await vscode.open("a.ll", text)
    [found] = await definition(file, use)
    assert file.slice(found.range) == name
    assert line_at(text, found).startswith(start)


async def test_references_stay_in_their_function_also_on_a_half_written_line(editor):
    file = await editor.open("a.ll", O2)
    file.replace("  ret double %8", '  %"é😀" = fmul double %17,\n  ret double %8')
    uses = TOTAL.count("%17") + 1
    assert [file.slice(each.range) for each in await references(file, "%17 =")] == ["%17"] * uses
    assert len(await references(file, "%17 =", with_definition=False)) == uses - 1
    assert len(await references(file, "@visits")) == 4


async def test_highlights_tell_the_definition_from_the_uses(editor):
    file = await editor.open("a.ll", O2)
    params = types.DocumentHighlightParams(file.identifier, file.at("%12 ="))
    found = await editor.client.text_document_document_highlight_async(params)
    reads = [types.DocumentHighlightKind.Read] * (TOTAL.count("%12") - 1)
    assert [each.kind for each in found] == [types.DocumentHighlightKind.Write, *reads]


WEIGH = "; the scales\ndefine double @weigh(ptr %c, i32 %s) {\n  ret double 1.0\n}\n"


async def test_a_declaration_leads_to_another_open_file_unless_that_keeps_it_to_itself(vscode):
    file, other = await vscode.open("a.ll", O2), await vscode.open("b.ll", WEIGH)
    assert [(each.uri, each.range) for each in await definition(file, "@weigh")] == [
        (other.uri, other.range_of("@weigh"))
    ]
    other.replace("define", "define internal")
    assert [each.uri for each in await definition(file, "@weigh")] == [file.uri]


async def test_a_declaration_and_a_search_lead_to_a_file_on_disk(start_editor, tmp_path):
    (tmp_path / "b.ll").write_text(WEIGH)
    (tmp_path / "c.ll").write_text(SHAPES)
    editor = await start_editor("vscode")
    file = await editor.open("a.ll", O2)
    [found] = await eventually(lambda: definition(file, "@weigh"), lambda found: found[0].uri != file.uri)
    assert (found.uri, found.range.start.line) == ((tmp_path / "b.ll").as_uri(), 1)
    params = types.WorkspaceSymbolParams("box::area")
    [symbol] = await eventually(lambda: editor.client.workspace_symbol_async(params))
    assert (symbol.name, symbol.location.uri) == ("geo::Box::area() const", (tmp_path / "c.ll").as_uri())


async def test_from_the_ir_to_the_source(editor):
    source = editor.write("tour.c", SOURCE).as_uri()
    file, client = await editor.open("tour.ll", O0), editor.client
    [statement] = await definition(file, "fadd")
    [variable] = await client.text_document_declaration_async(types.DeclarationParams(file.identifier, file.at("%22")))
    [record] = await client.text_document_type_definition_async(
        types.TypeDefinitionParams(file.identifier, file.at("%9"))
    )
    assert {statement.uri, variable.uri, record.uri} == {source}
    assert line_at(SOURCE, statement) == "sum += weigh(&g->cells[i], scale);"
    assert line_at(SOURCE, variable) == "double sum = 0;"
    assert line_at(SOURCE, record) == "struct grid {"
    [link] = await client.text_document_document_link_async(types.DocumentLinkParams(file.identifier))
    assert (file.slice(link.range), link.target) == ("tour.c", source)


async def test_without_the_source_a_value_leads_to_its_ir_type_and_no_file_is_a_link(vscode):
    file = await vscode.open("tour.ll", O0)
    params = types.TypeDefinitionParams(file.identifier, file.at("%19 ="))
    [found] = await vscode.client.text_document_type_definition_async(params)
    assert line_at(O0, found).startswith("%struct.cell = type")
    assert not await vscode.client.text_document_document_link_async(types.DocumentLinkParams(file.identifier))


async def test_the_outline_is_demangled(editor):
    file = await editor.open("a.ll", SHAPES)
    found = {each.name: each for each in await outline(file)}
    assert {"geo::scaled(int)", "geo::scaled(int, int)", "geo::measure(int)"} <= found.keys()
    assert file.slice(found["geo::Box::area() const"].selection_range) == "@_ZNK3geo3Box4areaEv"
    assert file.slice(found["geo::guarded(int)"].range).endswith("\n}")


async def test_a_log_is_outlined_by_pass_and_names_stay_in_their_dump(vscode):
    file = await vscode.open("log.ll", LOG)
    dumps = await outline(file)
    assert [(each.name, [child.name for child in each.children]) for each in dumps] == [
        ("SROAPass", ["total"]),
        ("GVNPass", ["total"]),
    ]
    assert [block.name for block in dumps[1].children[0].children] == ["%5", "%7", "%11"]
    [found] = await definition(file, "%17, %11 ]", nth=2)
    assert found.range == types.Range(file.at("%17 =", 0, 1), file.at("%17 =", 3, 1))
    assert len(await references(file, "!59")) == TOTAL.count("!59")


async def test_workspace_symbols_cover_what_open_files_define(vscode):
    await vscode.open("a.ll", O0)
    found = await vscode.client.workspace_symbol_async(types.WorkspaceSymbolParams("I"))
    assert {each.name for each in found} == {"struct.grid", "visits", "twice", "classify"}


async def test_folds(vscode):
    file = await vscode.open("a.ll", O2)
    found = await vscode.client.text_document_folding_range_async(types.FoldingRangeParams(file.identifier))
    ranges = {(each.start_line, each.end_line) for each in found}
    assert (file.at("@total").line, file.at("br i1 %21").line) in ranges
    assert (file.at("\n5:", 1).line, file.at("br label %11").line) in ranges
    assert (file.at("\n!0 =", 1).line, O2.count("\n") - 1) in ranges


async def test_semantic_tokens(editor):
    file = await editor.open("a.ll", O2.replace("%15", '%"é😀"'))
    provider, lines = editor.capabilities.semantic_tokens_provider, file.range_of("%16 = tail")
    if provider.full:
        found = await editor.client.text_document_semantic_tokens_full_async(
            types.SemanticTokensParams(file.identifier)
        )
    else:
        params = types.SemanticTokensRangeParams(file.identifier, lines)
        found = await editor.client.text_document_semantic_tokens_range_async(params)
    kinds, line, column = {}, 0, 0
    for down, right, length, kind, modifiers in zip(*[iter(found.data)] * 5, strict=True):
        line, column = line + down, right if down else column + right
        if line == lines.start.line:
            text = file.slice(types.Range(types.Position(line, column), types.Position(line, column + length)))
            kinds[text] = provider.legend.token_types[kind] + "*" * modifiers
    expected = {"%16": "variable*", "@weigh": "function", '%"é😀"': "variable", "%1": "parameter", "double": "type"}
    assert (expected | {"call": "keyword", "noundef": "modifier"}).items() <= kinds.items()
    assert not {"!dbg", "!74"} & kinds.keys()


async def test_debug_records_are_left_for_the_editor_to_dim(vscode):
    file = await vscode.open("a.ll", O2)
    params = types.SemanticTokensRangeParams(file.identifier, file.range_of("#dbg_value"))
    assert not (await vscode.client.text_document_semantic_tokens_range_async(params)).data


async def test_call_hierarchy(editor):
    file, client = await editor.open("a.ll", O2), editor.client
    params = types.CallHierarchyPrepareParams(file.identifier, file.at("@total"))
    [item] = await client.text_document_prepare_call_hierarchy_async(params)
    [caller] = await client.call_hierarchy_incoming_calls_async(types.CallHierarchyIncomingCallsParams(item))
    [callee] = await client.call_hierarchy_outgoing_calls_async(types.CallHierarchyOutgoingCallsParams(item))
    assert (caller.from_.name, [file.slice(each) for each in caller.from_ranges]) == ("twice", ["@total"] * 2)
    assert (callee.to.name, [file.slice(each) for each in callee.from_ranges]) == ("weigh", ["@weigh"])


async def test_the_control_flow_graph(vscode):
    file = await vscode.open("a.ll", O2)
    graph = await vscode.request("irlens/cfg", types.TextDocumentPositionParams(file.identifier, file.at("%17")))
    assert [(node["label"], node["loopHeader"]) for node in graph["nodes"]] == [
        ("%2", False),
        ("%5", False),
        ("%7", False),
        ("%11", True),
    ]
    assert graph["nodes"][3]["line"] == file.at("\n11:", 1).line
    assert [(edge["source"], edge["target"], edge["label"]) for edge in graph["edges"] if edge["back"]] == [
        ("%11", "%11", "true")
    ]
    assert [node["place"] for node in graph["nodes"][:3]] == ["tour.c:18", "tour.c:18", "tour.c:20"]
    assert (
        await vscode.request("irlens/cfg", types.TextDocumentPositionParams(file.identifier, file.at("target"))) is None
    )


@pytest.mark.parametrize(
    ("needle", "parts"),
    [
        ("fadd", ["Adds two floating-point values", "LangRef.html#fadd-instruction"]),
        ("nuw nsw", ["No unsigned wrap", "#add-instruction"]),
        ("nuw i8", ["offsets", "#getelementptr-instruction"]),
        ("slt", ["less than", "signed"]),
        ("readonly", ["does not write through this pointer", "#parameter-attributes"]),
        ("align 8", ["multiple of this many bytes", "#load-instruction"]),
        ("#0", ["noinline nounwind uwtable", "Never inline"]),
        (
            "11: ",
            ["predecessors         %5, %11", "successors           %11, %7", "dominator  %5", "header of the loop"],
        ),
        ("%7, !dbg !66", ["immediate dominator  %2"]),
    ],
)
async def test_a_hover_explains(vscode, needle, parts):
    text = await (await vscode.open("a.ll", O2)).hover(needle)
    assert [part for part in parts if part not in text] == []


async def test_a_hover_explains_an_intrinsic(vscode):
    text = await (await vscode.open("a.ll", SHAPES)).hover("@llvm.lifetime.end")
    assert "dead from here on" in text
    assert "#llvm-lifetime-end-intrinsic" in text
