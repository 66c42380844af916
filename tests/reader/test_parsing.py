"""What the parser makes of each form. The expected values follow the LangRef."""

from dataclasses import replace

import pytest

from irlens.ir import types
from irlens.ir.module import Module
from irlens.ir.values import Aggregate, Ref, Special, Splat, Typed
from irlens.syntax.entities import EntityKind
from support.reading import EVERY_FORM, body_of, faults, plain, read


@pytest.fixture(scope="module")
def module():
    return Module(EVERY_FORM.read_bytes())


def test_unnamed_parameters_values_and_blocks_are_numbered(module):
    function = module.function("@arithmetic")
    assert [parameter.name for parameter in function.parameters] == ["%0", "%named", "%1"]
    assert [block.label for block in function.body.blocks] == ["%2", "%10", "%done"]
    assert function.body.instructions[0].result == "%3"
    assert (function.linkage, function.calling_convention) == ("internal", "fastcc")
    assert function.attributes == {'"tuned"': "yes"}


def test_operands_and_flags(module):
    values = module.function("@arithmetic").body.definitions
    assert (values["%3"].flags, values["%3"].operands) == (("nuw", "nsw"), ("%0", 1))
    assert values['%"with space"'].operands == ("%4", 16)
    assert values["%less"].flags == ("samesign", "ult")
    assert values["%6"].operands == ("%5", 1.5)
    assert values["%8"].operands == ("%named",)
    assert (values["%result"].operands, values["%result"].labels) == (("%7", "%11"), ("%2", "%10"))


def test_memory_instructions(module):
    values = module.function("@memory").body.definitions
    assert (values["%slot"].source_type, values["%slot"].operands) == (types.named_type("%pair"), (3,))
    assert values["%field"].operands == ("%slot", 0, 1)
    assert values["%whole"].attachments == {"note": Ref(0)}
    assert values["%again"].indices == (1,)
    assert values["%old"].flags == ("volatile", "seq_cst", "umax")


def test_a_call(module):
    call = next(i for i in module.function("@memory").body.instructions if i.call)
    assert (call.call.callee, call.call.signature.text, call.flags) == ("@take", "void (ptr, ptr, ...)", ("tail",))
    assert call.call.argument_attributes == ({"byval": "%pair", "align": "8"}, {}, {})
    assert call.operands[1].operands == ("@text", 1)
    assert call.call.bundles == (("deopt", ("%next",)),)


def test_an_instruction_that_spans_lines_is_found_on_each(module):
    body = module.function("@jumps").body
    switch = body.instructions[0]
    assert (switch.operands, switch.labels) == (("%x", 0, 1), ("%far", "%near", "%far"))
    assert [body.at_line(line) is switch for line in range(6)] == [False, True, True, True, True, False]
    assert [block.label for block in body.blocks[0].successors] == ["%far", "%near"]
    caught = module.function("@unwinds").body.definitions["%caught"]
    assert (caught.operands, caught.last_line - caught.line) == ((Special.NULL, Special.ZERO), 3)


def test_every_definition_is_closed(module):
    assert [f.name for f in module.functions() if f.is_definition and not f.is_closed] == []


def test_globals(module):
    variable = module.global_variable
    assert (variable("@counter").linkage, variable("@counter").initializer) == ("internal", -7)
    assert (variable("@text").is_constant, variable("@text").initializer) == (True, b'a;"\n\0')
    assert [g.name for g in module.global_variables() if g.is_thread_local] == ["@counter"]
    assert [g.name for g in module.global_variables() if g.is_externally_initialized] == ["@ones"]
    assert variable("@shared").address_space == 3
    assert variable("@elsewhere").initializer is None
    assert variable('@"caf\\C3\\A9"').initializer.elements[1] == Aggregate((2, 1.5), (types.I32, types.DOUBLE))
    assert variable("@wide").initializer.elements == (-2.5, 1.5, 1.5, 1.0)
    assert variable("@ones").initializer == Splat(1)
    assert variable("@other") is None
    assert (module.alias_target("@other"), module.alias_target("@chosen")) == ("@counter", "@choose")


def test_attribute_groups_are_expanded(module):
    assert module.attributes(module.function("@make").attributes) == {
        "nounwind": "",
        "allocsize": "0,1",
        "allockind": '"alloc,zeroed"',
        "memory": "argmem: read",
        '"alloc-family"': "malloc",
    }


def test_metadata(module):
    metadata = module.metadata
    assert metadata.named("notes") == (Ref(0), Ref(1), Ref(2))
    assert metadata.node(0).items[:3] == ('a "quoted", word', Typed(types.I64, 8), None)
    assert metadata.node(Ref(2)).items == (Ref(2), Ref(1))
    assert metadata.node(1).fields == {
        "name": "a, b: (c)",
        "size": 32,
        "encoding": "DW_ATE_signed",
        "flags": "DIFlagBigEndian | DIFlagArtificial",
    }
    assert [node.number for node in metadata.search(b"DIBasicType")] == [1]
    assert (metadata.node(3), metadata.node(None), metadata.node("a"), metadata.node(True)) == (None,) * 4


def test_types_and_directives(module):
    assert module.type_names() == ["%pair", '%"odd name"', "%hidden", "%0"]
    assert module.named_type('%"odd name"') is types.struct_type([types.I8, types.named_type("%pair")], packed=True)
    assert module.named_type("%hidden") is None
    assert (module.triple, module.source_filename) == ("x86_64-unknown-linux-gnu", "every form.c")


def test_entities_by_line():
    module = read("%t = type {\n  i8 }\n\n@g = global i8 0\n; about f\ndefine void @f() {\n  ret void\n}\n\n!0 = !{}\n")
    names = [entity and entity.name for entity in map(module.entity_at, range(11))]
    assert names == ["%t", "%t", None, "@g", None, "@f", "@f", "@f", None, "!0", None]
    assert [entity.name for entity in module.entities_between(1, 3)] == ["%t", "@g"]
    assert [entity.name for entity in module.entities_between(6, 99)] == ["@f"]
    assert list(module.entities_between(4, 4)) == []


def test_a_definition_outranks_a_declaration_and_duplicates_are_listed():
    module = read("declare void @f()\ndefine void @f() {\n ret void\n}\n@f = global i8 0")
    assert module.function("@f").is_definition
    kinds = [entity.kind for entity in module.definitions("@f")]
    assert kinds == [EntityKind.DECLARE, EntityKind.DEFINE, EntityKind.GLOBAL]


@pytest.mark.parametrize(
    "line",
    [
        "#dbg_value(!DIArgList(i64 %a, i32 2), !4, !DIExpression(DW_OP_LLVM_arg, 0), !9)",
        "tail call void @llvm.dbg.value(metadata !DIArgList(i64 %a, i32 2), metadata !4, "
        "metadata !DIExpression(DW_OP_LLVM_arg, 0)) #1, !dbg !9",
    ],
)
def test_a_debug_record_and_the_older_call_read_alike(line):
    (record,) = body_of(line).instructions
    assert (record.opcode, record.operands, record.dbg) == ("dbg_value", ("%a", 2), 9)
    assert (record.debug.variable, record.debug.expression) == (Ref(4), ("DW_OP_LLVM_arg", 0))


def test_assignment_records_killed_locations_and_numbered_expressions():
    module = read("""
define void @f(ptr %p) {
  #dbg_assign(i32 1, !4, !DIExpression(), !5, ptr %p, !DIExpression(DW_OP_deref), !9)
  #dbg_value(!{}, !4, !0, !9)
}
!0 = !DIExpression(DW_OP_plus_uconst, 8)""")
    assign, killed = module.function("@f").body.instructions
    assert (assign.operands, assign.debug.address, assign.debug.address_expression) == ((1,), "%p", ("DW_OP_deref",))
    assert (killed.operands, killed.debug.expression) == ((), ("DW_OP_plus_uconst", 8))


def test_typed_pointers():
    module = read("""
@p = global i8 addrspace(1)** null
define i32 @f(%struct.s* nocapture %s, i32 (i8*, ...)** %table) {
  %g = load i32 (i8*, ...)*, i32 (i8*, ...)** %table
  %r = call i32 (i8*, ...) %g(i8* getelementptr inbounds ([2 x i8], [2 x i8]* @s, i64 0, i64 0))
  %q = call i32 bitcast (void ()* @h to i32 ()*)()
  ret i32 %r
}""")
    function = module.function("@f")
    assert faults(module) == []
    assert module.global_variable("@p").type.pointee.address_space == 1
    assert function.parameters[0].type.pointee is types.named_type("%struct.s")
    assert function.body.definitions["%g"].type.pointee.variadic
    assert function.body.definitions["%q"].call.callee.operands == ("@h",)


def test_nodes_are_found_in_a_long_list_whether_or_not_they_are_in_order():
    lines = [f'!{n} = !{{!"node {n}"}}' for n in range(3000)]
    for text in (lines, lines[1500:] + lines[:1500], [f"\t{line}" for line in lines]):
        metadata = read("\n".join(text)).metadata
        assert [metadata.node(n).items for n in range(3000)] == [(f"node {n}",) for n in range(3000)]
        assert not metadata.has(3000)


def test_a_long_table_has_its_type_its_properties_and_its_elements():
    row = "[2 x i8] [i8 1, i8 2]"
    table = read(f"@t = internal constant [900 x [2 x i8]] [{', '.join([row] * 900)}], align 16, !dbg !3 ; t[900]")
    variable = table.global_variable("@t")
    assert (variable.type.text, variable.alignment, variable.dbg) == ("[900 x [2 x i8]]", 16, (3,))
    assert [element.elements for element in variable.initializer.elements] == [(1, 2)] * 900


def test_a_function_is_not_named_after_its_result_type():
    assert read('declare %"a@b;c" @f()').function("@f").result.text == '%"a@b;c"'


@pytest.mark.parametrize(
    ("wrapped", "plain_line"),
    [
        ("%a\n  = alloca <4x i8>", "%a = alloca <4 x i8>"),
        ("%a =\n  ; why\n  alloca i8", "%a = alloca i8"),
        ("%a = tail\n  call i8 @g()\n  #0\n  , !dbg !1", "%a = tail call i8 @g() #0, !dbg !1"),
        ("%a = load atomic i8, ptr %p\n  acquire, align 1", "%a = load atomic i8, ptr %p acquire, align 1"),
        ("%a = /* one\n two */ alloca i8", "%a = alloca i8"),
    ],
)
def test_an_instruction_may_be_wrapped_anywhere(wrapped, plain_line):
    (found,), (expected,) = body_of(wrapped).instructions, body_of(plain_line).instructions
    assert plain(found) == plain(replace(expected, last_line=1 + wrapped.count("\n")))
