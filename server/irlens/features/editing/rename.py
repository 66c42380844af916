"""Renames a value, a block, a global, a type or a comdat."""

import re
from dataclasses import replace

from irlens.checks.spans import span_between, span_of
from irlens.features.editing.relabelling import Replacement, relabel, substitute
from irlens.features.navigation.symbols import Symbol, is_implied, symbol_at, uses
from irlens.ir.local_names import is_numbered, local_definitions
from irlens.ir.module import Function, Module
from irlens.syntax.mentions import Role, statement_start
from irlens.syntax.names import canonical_name, decode, encode, make_name, name_text, string_text

_QUOTED = re.compile(r'"[^"]*"')
_COFF = re.compile(r"-(?:windows|win32|mingw|cygwin|uefi)(?!.*-elf$)|coff$")
_KNOWN_BY_NAME = re.compile(rb'(?:("clang\.arc\.attachedcall")|\bpersonality\s)[^@]*$')
_ASSEMBLY = re.compile(rb'asm(?<![-\w.%@"]asm)(?:\([^)]*\)|[ a-z]*)((?:\s*"[^"]*")+)')
_LONGEST_LOCAL = 1024  # bytes; LLVM's parser refuses more


class CannotRename(Exception):
    """The message says why, for the user."""


def renamable_at(module: Module, line: int, column: int) -> Symbol:
    symbol = symbol_at(module, line, column)
    if symbol is None or symbol.role in (Role.METADATA, Role.ATTRIBUTES):
        raise CannotRename("only a value, a block, a global, a type or a comdat can be renamed")
    if symbol.name.startswith("@llvm."):
        raise CannotRename(f"{symbol.name} means something to LLVM by its name")
    if (
        symbol.role is Role.COMDAT
        and _COFF.search(module.triple)
        and module.definitions(leader := "@" + symbol.name[1:])
    ):
        raise CannotRename(
            f"on Windows a comdat has the name of its leading symbol; rename {leader}, which takes it along"
        )
    if symbol.role is Role.GLOBAL:
        _refuse_if_known_by_name(module, symbol)
    return symbol


def _refuse_if_known_by_name(module: Module, symbol: Symbol) -> None:
    for mention in uses(module, symbol):
        line = module.buffer.line_of(mention.token.start)
        before = module.buffer.slice(module.buffer.offset_of(statement_start(module.buffer, line)), mention.token.start)
        if found := _KNOWN_BY_NAME.search(before[-200:]):
            role = "the runtime function of an attached call" if found[1] else "a personality function"
            raise CannotRename(f"{symbol.name} is {role}, which LLVM knows by its name")
    word = re.compile(rf"(?<![\w.$%]){re.escape(name_text(symbol.name))}(?![\w.$])")
    if any(word.search(text) for text in _assembly(module)):
        raise CannotRename(f"{symbol.name} is also named in assembly code, which would be left behind")


def _assembly(module: Module) -> list[str]:
    found = [module.buffer.slice(*match.span(1)) for match in _ASSEMBLY.finditer(module.buffer.data)]
    return [string_text(decode(text)) for text in found]


def rename(module: Module, line: int, column: int, typed: str) -> list[Replacement]:
    """The new name may be typed with or without its sigil and quotes."""
    symbol = renamable_at(module, line, column)
    new = _spelled(symbol.name[0], typed)
    if new == symbol.name:
        return []
    if is_numbered(new):
        raise CannotRename(f"{new} is a number, which only a place in the order can give; choose a name")
    if symbol.function:
        return _rename_local(module, symbol.function, symbol.name, new)
    if new.startswith("@llvm."):
        raise CannotRename("names that start with llvm. are kept for LLVM's intrinsics")
    return _rename_outer(module, symbol, new)


def _spelled(sigil: str, typed: str) -> str:
    text = typed.strip().removeprefix(sigil).encode(errors="replace").decode()  # JSON can carry half a character.
    if text.isascii() and text.isdigit():
        return canonical_name(sigil + text)
    name = canonical_name(sigil + text) if _QUOTED.fullmatch(text) else make_name(sigil, text)
    if not name_text(name) or "\0" in name_text(name):
        raise CannotRename("a name cannot be empty or hold a null character")
    return name


def _rename_local(module: Module, function: Function, old: str, new: str) -> list[Replacement]:
    defined = [name for name, _ in local_definitions(function)]
    if new in defined:
        raise CannotRename(f"{new} is already defined in {function.name}")
    if defined.count(old) > 1:
        raise CannotRename(f"{old} is defined more than once, so its uses cannot be told apart")
    if len(encode(name_text(new))) > _LONGEST_LOCAL:
        raise CannotRename(f"LLVM allows a local name at most {_LONGEST_LOCAL} bytes")
    # Where numbers are repeated, closing their ranks would merge values.
    closes_ranks = is_numbered(old) and len(set(defined)) == len(defined)
    return (relabel if closes_ranks else substitute)(module, function, {old: new})


def _rename_outer(module: Module, symbol: Symbol, new: str) -> list[Replacement]:
    if module.definitions(new):
        raise CannotRename(f"{new} is already defined")
    replacements = [
        (span_of(module, mention), f"comdat({new})" if is_implied(mention) else new) for mention in uses(module, symbol)
    ]
    if symbol.role is Role.GLOBAL:
        replacements += _in_summary(module, symbol.name, new)
    comdat = replace(symbol, name="$" + symbol.name[1:], role=Role.COMDAT)
    # The linker knows a comdat by the name of its leading symbol, so the two are renamed together.
    if symbol.role is Role.GLOBAL and module.definitions("$" + new[1:]):
        raise CannotRename(f"{new} would lead the comdat ${new[1:]}, which is already defined")
    if symbol.role is Role.GLOBAL and module.definitions(comdat.name):
        replacements += [(span_of(module, m), "$" + new[1:]) for m in uses(module, comdat) if not is_implied(m)]
    return replacements


def _in_summary(module: Module, old: str, new: str) -> list[Replacement]:
    """ThinLTO's summary names a global in a string."""
    written, quoted = (encode(name[1:] if name[1] == '"' else f'"{name[1:]}"') for name in (old, new))
    found = re.finditer(rb"= gv: \(name: (" + re.escape(written) + b")", module.buffer.data)
    return [(span_between(module, *match.span(1)), decode(quoted)) for match in found]
