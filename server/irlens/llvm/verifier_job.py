"""The child's side of the verifier: IR in, a JSON object with LLVM's verdict out."""

import json

from irlens.llvm.binding import llvm
from irlens.llvm.child import serve


def _verdict(data: bytes) -> bytes:
    # Otherwise the parser runs the verifier itself, and aborts the process on a broken module.
    llvm.set_option("irlens", "-disable-auto-upgrade-debug-info")
    stage, message = _first_failure(_as_text(data))
    return json.dumps({"stage": stage, "message": message}).encode()


def _as_text(data: bytes) -> str:
    """llvmlite takes a C string in UTF-8. Each byte that it cannot carry becomes one that it can, so lengths hold."""
    return data.replace(b"\0", b" ").decode(errors="surrogateescape").encode(errors="replace").decode()


def _first_failure(text: str) -> tuple[str, str]:
    try:
        module = llvm.parse_assembly(text, llvm.create_context())
    except (RuntimeError, UnicodeDecodeError) as error:
        return "parser", _message(error)
    complaints = _complaints(module)
    if not complaints:
        return "valid", ""
    # LLVM's tools drop broken debug info with a warning, so only what remains without it is an error.
    _strip_debug_info(module)
    return ("verifier", complaints) if _complaints(module) else ("debug-info", complaints)


def _complaints(module: llvm.ModuleRef) -> str:
    try:
        module.verify()
    except (RuntimeError, UnicodeDecodeError) as error:
        return _message(error)
    return ""


def _message(error: Exception) -> str:
    return error.object.decode(errors="replace") if isinstance(error, UnicodeDecodeError) else str(error)


def _strip_debug_info(module: llvm.ModuleRef) -> None:
    llvm.initialize_native_target()
    machine = llvm.Target.from_default_triple().create_target_machine()
    passes = llvm.create_new_module_pass_manager()
    passes.add_strip_symbols_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))


if __name__ == "__main__":
    serve(_verdict)
