"""LLVM's own verdict on a module, as findings that do not repeat irlens's."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from irlens.checks.finding import Finding, Span
from irlens.checks.ir import dominance, excerpt, not_ir, phi_entries, syntax, undefined_name, version
from irlens.checks.ir.llvm_verifier import DEBUG_INFO, REJECTED, UNAVAILABLE
from irlens.checks.ir.subject import report
from irlens.checks.spans import span_between
from irlens.ir.module import Module
from irlens.llvm import child, tools
from irlens.llvm.complaints import Complaint, complaints_in
from irlens.llvm.placement import place

_PARSE_ERROR = re.compile(r"<(?:string|stdin)>:(\d+):(\d+): error: (.*)")
_TOOL_PREAMBLE = re.compile(r".*assembly parsed, but does not verify as correct!\n")
_TOOL_EPILOGUE = re.compile(r"^(?:LLVM ERROR: Broken module|warning: ignoring invalid debug info).*", re.M | re.S)
_OLDER = re.compile(
    r"no longer supported|expected comma after (?:load|getelementptr)'s type|type in metadata definition"
)
_OLDER_WORDS = re.compile(rb"\bx86_mmx\b|\binrange i\d|= metadata !")
_MOST_COMPLAINTS = 100
# How LLVM's verifier begins the complaints that irlens's own rules make too.
_SHARED = {
    dominance.RULE.code: ("Instruction does not dominate", "Only PHI nodes may reference"),
    phi_entries.RULE.code: ("PHINode should have one entry", "PHI node entries do not match"),
}


@dataclass(frozen=True, slots=True)
class Verdict:
    stage: Literal["valid", "parser", "verifier", "debug-info", "unavailable"]  # the one that objected
    message: str
    release: int | None = version.KNOWN  # None for the user's own choice of LLVM, whose word is final


def verify(
    module: Module, llvm_as: str | None = None, own: Sequence[Finding] = (), verdict: Verdict | None = None
) -> list[Finding]:
    """irlens's own findings, and what LLVM adds to them. `verdict` is LLVM's, if it has been asked already."""
    data = bytes(module.buffer.data)
    found = findings(verdict := verdict or ask(data, llvm_as), module, own)
    if not llvm_as and any(each.subject == version.NEWER for each in (*own, *found)):
        for _, tool in tools.installed("llvm-as", max(version.release_of(module) or 0, version.KNOWN + 1))[:1]:
            found = findings(verdict := ask(data, tool), module, own)
    return overruled(verdict, own) + found


def overruled(verdict: Verdict, own: Sequence[Finding]) -> list[Finding]:
    """In a module that LLVM accepts, an error can only mean that irlens has not understood a line."""
    if verdict.stage not in ("valid", "debug-info"):
        return list(own)
    unread = (finding for finding in own if finding.severity == "error" and finding.code == syntax.RULE.code)
    message = "LLVM accepts this line, but irlens cannot read it and leaves it unchecked"
    notes = [replace(finding, severity="information", message=message, fixes=()) for finding in unread]
    return [finding for finding in own if finding.severity != "error"] + notes


def ask(data: bytes, llvm_as: str | None = None, on_start: child.OnStart | None = None) -> Verdict:
    """Blocks until LLVM has answered."""
    try:
        if llvm_as:
            return _ask_tool(llvm_as, data, on_start)
        return _ask_default(data, on_start)
    except child.LLVMError as error:
        return Verdict("unavailable", str(error))


def _ask_default(data: bytes, on_start: child.OnStart | None) -> Verdict:
    try:
        return Verdict(**json.loads(child.run_job("irlens.llvm.verifier_job", data, on_start=on_start)))
    except child.NotInstalled:
        for release, tool in tools.installed("llvm-as")[:1]:
            return replace(_ask_tool(tool, data, on_start), release=release)
        return Verdict("unavailable", "llvmlite is not installed, and there is no llvm-as on PATH")


def _ask_tool(llvm_as: str, data: bytes, on_start: child.OnStart | None) -> Verdict:
    done = child.run([llvm_as, "-disable-output", "-"], data, on_start=on_start)
    said = done.stderr.decode(errors="replace").replace("\r\n", "\n")
    body = _TOOL_EPILOGUE.sub("", _TOOL_PREAMBLE.sub("", said))
    if not done.returncode:
        return Verdict("debug-info" if _TOOL_EPILOGUE.search(said) else "valid", body, release=None)
    if _PARSE_ERROR.search(said):
        return Verdict("parser", said, release=None)
    if body == said:
        raise child.crash(done)
    return Verdict("verifier", body, release=None)


def findings(verdict: Verdict, module: Module, known: Iterable[Finding] = ()) -> list[Finding]:
    """The module must still hold the text that LLVM was asked about."""
    if verdict.stage == "valid":
        return []
    needed = min(version.release_of(module) or version.KNOWN, version.KNOWN)
    if verdict.release is not None and verdict.release < needed:
        verdict = Verdict("unavailable", f"the llvm-as on PATH is of LLVM {verdict.release}, which may be too old")
    if verdict.stage == "unavailable":
        return [report(UNAVAILABLE, f"the module was not verified: {verdict.message}", Span(0))]
    if verdict.stage == "parser":
        return _parse_error(verdict, module, list(known))
    complaints = complaints_in(verdict.message)
    if verdict.stage == "debug-info":
        return _debug_info(module, complaints)
    complaints = complaints[:_MOST_COMPLAINTS]
    own = {finding.code for finding in known}
    return [
        _graded(verdict, module, complaint.text(is_placed=span is not None), span or Span(0))
        for complaint, span in zip(complaints, place(module, complaints), strict=True)
        if not _is_repeat(complaint, own)
    ]


def _debug_info(module: Module, complaints: list[Complaint]) -> list[Finding]:
    more = f" (and {len(complaints) - 1} more)" if len(complaints) > 1 else ""
    return [
        report(DEBUG_INFO, f"LLVM would discard the debug info: {first.text(span is not None)}{more}", span or Span(0))
        for first, span in zip(complaints[:1], place(module, complaints[:1]), strict=True)
    ]


def _is_repeat(complaint: Complaint, own: set[str]) -> bool:
    """irlens's own rules find every fault of these kinds, so one of their findings speaks for all."""
    return any(complaint.headline.startswith(_SHARED.get(code, ())) for code in own)


def _graded(verdict: Verdict, module: Module, message: str, span: Span) -> Finding:
    """Intrinsics change from release to release without any change in syntax."""
    if verdict.release is not None and "intrinsic" in message.lower() and version.is_newer(module):
        return version.newer(module, message, span)
    return report(REJECTED, message, span)


def _parse_error(verdict: Verdict, module: Module, known: list[Finding]) -> list[Finding]:
    if not_ir.check(module) or excerpt.is_excerpt(module):
        return []
    match = _PARSE_ERROR.search(verdict.message)
    message = match[3] if match else verdict.message.strip().splitlines()[-1]
    span = _token_span(module, int(match[1]) - 1, int(match[2]) - 1) if match else Span(0)
    if any(_explains(finding, span.line, message) for finding in known):
        return []
    if verdict.release is not None and (_OLDER.search(message) or _OLDER_WORDS.search(module.buffer.line(span.line))):
        return [version.older(message, span)]
    if verdict.release is not None and (newer := version.of_rejected_token(module, message, span)):
        return [newer]
    return [report(REJECTED, message, span)]


def _explains(finding: Finding, line: int, message: str) -> bool:
    """The parser stops at its first error, so a fault that it must have met by this line is that error."""
    if finding.code == version.RULE.code:
        return finding.span.line <= line
    if "forward referenced" in message and finding.code in (dominance.RULE.code, undefined_name.RULE.code):
        return finding.span.line <= line  # It objects at the definition to a use that came before.
    if finding.severity != "error" or finding.code in _SHARED:
        return False
    if finding.code == undefined_name.RULE.code:  # It learns of these only at the end of a function or the module.
        return finding.span.line == line or "undefined" in message
    return finding.span.line <= line


def _token_span(module: Module, line: int, column: int) -> Span:
    line = min(max(line, 0), module.buffer.line_count - 1)
    token = module.token_at(min(module.buffer.offset_of(line) + max(column, 0), module.buffer.line_end(line)))
    return span_between(module, token.start, token.end) if token else Span(line)
