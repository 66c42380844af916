"""Makes objects and archives from checked-in IR, with the bundled LLVM and no compiler."""

import json
import shutil

import llvmlite.binding as llvm

from support import FIXTURES, run_irlens

BUILDS = FIXTURES / "builds"


def bitcode(text):
    return llvm.parse_assembly(text, llvm.create_context()).as_bitcode()


def bitcode_of(name):
    return bitcode((BUILDS / name).read_text())


def elf(embedded=None):
    """A native object; with `embedded`, a fat one."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    text = "define void @native() { ret void }\n"
    if embedded:
        escaped = "".join(f"\\{byte:02X}" for byte in embedded)
        text += f'@module = constant [{len(embedded)} x i8] c"{escaped}", section ".llvm.lto"'
    machine = llvm.Target.from_triple(f"{llvm.get_process_triple().split('-')[0]}-linux-gnu").create_target_machine()
    return machine.emit_object(llvm.parse_assembly(text, llvm.create_context()))


def archive(members, thin=False):
    """In GNU ar's format, from pairs of name and contents."""
    data = b"!<thin>\n" if thin else b"!<arch>\n"
    for name, contents in members:
        data += f"{name + '/':16}{0:<12}{0:<6}{0:<6}{644:<8}{len(contents):<10}`\n".encode()
        data += b"" if thin else contents + b"\n" * (len(contents) % 2)
    return data


def write(path, contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return path


def copy_case(name, folder, as_objects=False, level="O0"):
    """A fixture's sources, each with its IR or its object beside it."""
    for ir in (BUILDS / name).glob(f"*.{level}.ll"):
        stem = ir.name.split(".")[0]
        shutil.copy(next(path for path in ir.parent.glob(f"{stem}.*") if path.suffix != ".ll"), folder)
        write(
            folder / (stem + (".o" if as_objects else ".ll")), bitcode(ir.read_text()) if as_objects else ir.read_text()
        )
    return folder


def findings(*arguments):
    result = run_irlens("check", "--format", "json", *arguments)
    assert result.exit_code in (0, 1), result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def places(*arguments):
    return [(found["code"], found["source"]["line"]) for found in findings(*arguments)]
