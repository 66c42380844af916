"""Paths become modules, whatever holds them, and a bad file gets one line that names the cause."""

import codecs
import os
import threading

import pytest
from build_files import archive, bitcode, elf, write

from irlens.workspace.inputs import InputError, find_inputs, one_input
from irlens.workspace.parallel import map_inputs


def function(name):
    return f"define void @{name}() {{\n  ret void\n}}\n"


def defined(path):
    """The name of each module under a path, with the function that it defines."""
    found = find_inputs([str(path)])
    assert found.errors == []
    return [(os.path.basename(each.name), next(each.module().functions()).name) for each in found.inputs]


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_text_is_read_as_utf8(tmp_path, mark, encoding):
    text = "; größe\r\n" + function("f")
    assert one_input(str(write(tmp_path / "a.ll", mark + text.encode(encoding)))).read() == text.encode()


def test_stray_bytes_are_kept(tmp_path):
    data = b"; caf\xe9\n" + function("f").encode()
    assert one_input(str(write(tmp_path / "a.ll", data))).read() == data


def test_bitcode_is_known_by_its_content(tmp_path):
    assert defined(write(tmp_path / "misnamed.ll", bitcode(function("f")))) == [("misnamed.ll", "@f")]


def test_a_folder_gives_text_objects_fat_objects_and_members(tmp_path):
    write(tmp_path / "a.ll", function("a"))
    write(tmp_path / "b.o", bitcode(function("b")))
    write(tmp_path / "c.o", elf(bitcode(function("c"))))
    write(tmp_path / "native.o", elf())
    write(tmp_path / "notes.txt", "not IR")
    members = [("d.o", bitcode(function("d"))), ("d.o", elf(bitcode(function("e")))), ("native.o", elf())]
    write(tmp_path / "sub" / "lib.a", archive(members))
    assert defined(tmp_path) == [
        ("a.ll", "@a"),
        ("b.o", "@b"),
        ("c.o", "@c"),
        ("lib.a(d.o)", "@d"),
        ("lib.a(d.o)", "@e"),
    ]
    assert find_inputs([str(tmp_path)]).notes == ["passed over 2 native objects, built without LLVM's -flto"]


def test_a_thin_archive_leads_to_its_members(tmp_path):
    members = [(f"{name}.o", bitcode(function(name))) for name in "ab"]
    for name, contents in members:
        write(tmp_path / name, contents)
    thin = write(tmp_path / "lib.a", archive(members, thin=True))
    assert defined(thin) == [("lib.a(a.o)", "@a"), ("lib.a(b.o)", "@b")]


def test_an_object_that_is_also_in_an_archive_is_read_once(tmp_path):
    first, second = bitcode(function("a")), bitcode(function("b"))
    assert len(first) == len(second)
    write(tmp_path / "lib.a", archive([("a.o", first), ("b.o", second)]))
    write(tmp_path / "z" / "a.o", first)
    assert defined(tmp_path) == [("lib.a(b.o)", "@b"), ("a.o", "@a")]


def test_a_file_that_is_named_twice_is_read_once(tmp_path):
    path = write(tmp_path / "a.ll", function("a"))
    assert len(find_inputs([str(path), str(tmp_path), f"{tmp_path}/./a.ll"]).inputs) == 1


def test_cmake_probes_are_left_out(tmp_path):
    write(tmp_path / "CMakeFiles/FortranCInterface/CMakeFiles/symbols.dir/a.o", bitcode(function("probe")))
    write(tmp_path / "CMakeFiles/solver.dir/src/b.o", bitcode(function("b")))
    assert defined(tmp_path) == [("b.o", "@b")]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_when_named_and_not_when_merely_found(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.ll")
    assert find_inputs([str(tmp_path)]).inputs == []
    threading.Thread(target=pipe.write_bytes, args=(bitcode(function("f")),), daemon=True).start()
    assert defined(pipe) == [("pipe.ll", "@f")]


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("missing.ll", None, "no such file or directory"),
        ("a.ll", b"", "the file is empty"),
        ("a.ll", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "looks like binary data"),
        ("a.c", b"#include <stdio.h>\n", "-g -S -emit-llvm"),
        ("a.ll", b"Dear reader,\n", "not LLVM IR"),
        ("a.ll", codecs.BOM_UTF16_LE + b"a\0\x00\xd8a\0", "damaged UTF-16"),
        ("a.bc", bitcode(function("f"))[:200], "damaged bitcode"),
        ("a.o", elf(), "holds no LLVM bitcode; build with clang or flang and the flags -g -flto"),
        ("a.o", elf()[:100], "damaged ELF file"),
        ("a.a", archive([("a.o", elf())])[:-50], "damaged archive"),
        ("a.a", archive([("gone.o", b"1")], thin=True), "gone.o"),
        ("a.a", archive([(f"{name}.o", bitcode(function(name))) for name in "ab"]), "holds 2 modules"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line(tmp_path, name, contents, cause):
    path = tmp_path / name if contents is None else write(tmp_path / name, contents)
    with pytest.raises(InputError) as raised:
        one_input(str(path)).read()
    message = str(raised.value)
    assert message.startswith(f"{path}: ") and cause in message and "\n" not in message


def test_newer_bitcode_is_said_to_be_that(tmp_path):
    """Makes what a later release would write: its own name as the producer, and an attribute that LLVM 22 lacks."""

    def packed(values, width):
        return "".join(format(value, f"0{width}b")[::-1] for value in values)

    def bits(attribute):
        return packed(bitcode(f"define void @f() {{ call void @f() {attribute}\n ret void }}"), 8)

    def producer(name):
        alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"  # the bitstream's char6
        return packed(map(alphabet.index, name), 6)

    # `builtin` is attribute 35 and `cold` 36: each is two 6-bit chunks, and the second counts 32s.
    stream, other = bits("builtin"), bits("cold")
    at = next(at for at in range(len(stream)) if stream[at] != other[at])
    stream = stream[: at + 6] + packed([30], 6) + stream[at + 12 :]
    stream = stream.replace(producer("LLVM22"), producer("LLVM99"))
    data = bytes(int(stream[at : at + 8][::-1], 2) for at in range(0, len(stream), 8))
    with pytest.raises(InputError, match="from LLVM 99, which is newer than the LLVM 22 in irlens"):
        one_input(str(write(tmp_path / "a.bc", data))).read()


def test_damaged_bitcode_costs_only_itself(tmp_path):
    whole = bitcode(function("f") + '@g = global [2 x i32] [i32 1, i32 2]\n!named = !{!0}\n!0 = !{!"text", ptr @g}')
    refused = 0
    for at in range(len(whole) - 400, len(whole), 8):
        try:
            one_input(str(write(tmp_path / "a.bc", whole[:at] + b"\xff" + whole[at + 1 :]))).read()
        except InputError:
            refused += 1
        assert defined(write(tmp_path / "b.bc", whole)) == [("b.bc", "@f")]
    assert refused


def first_name(each):
    name = next(each.module().functions()).name
    return name if name != "@fault" else 1 // 0


def test_work_in_workers_keeps_its_order_and_goes_on_past_failures(tmp_path):
    write(tmp_path / "a.ll", function("a"))
    write(tmp_path / "b.ll", "")
    write(tmp_path / "c.ll", function("fault"))
    write(tmp_path / "d.ll", function("d") + "; large enough to be worth workers\n" * 10_000)
    done = []
    results = [str(result) for _, result in map_inputs(first_name, find_inputs([str(tmp_path)]).inputs, done.append)]
    assert (results[0], results[3], len(done)) == ("@a", "@d", 4)
    assert results[1].endswith("b.ll: the file is empty")
    assert "c.ll: internal error: ZeroDivisionError" in results[2]


@pytest.mark.parametrize("contents", [b"", bytes(512) + bitcode(function("f"))[512:]], ids=["empty", "holed"])
@pytest.mark.parametrize("holder", ["folder", "archive", "thin archive"])
def test_an_object_that_was_not_written_is_not_taken_for_a_native_one(tmp_path, contents, holder):
    path = write(tmp_path / "a.o", contents)
    if holder != "folder":
        path = write(tmp_path / "lib.a", archive([("a.o", contents)], thin=holder != "archive"))
    found = find_inputs([str(path)])
    assert found.native == 0
    if holder == "folder":
        with pytest.raises(InputError, match=r"a\.o"):
            found.inputs[0].read()
    else:
        assert "a.o is empty, or starts with zeros" in found.errors[0]
