"""Whether the text is valid IR. An `error` here is always something that LLVM rejects too."""

from collections.abc import Iterator

from irlens.checks.finding import Finding
from irlens.checks.ir import (
    call_signature,
    cut_short,
    dominance,
    duplicate_name,
    excerpt,
    index_range,
    llvm_verifier,
    not_ir,
    numbering,
    phi_entries,
    syntax,
    terminator,
    type_mismatch,
    undefined_attributes,
    undefined_name,
    unreachable_block,
    unused_value,
    version,
)
from irlens.checks.ir.subject import Subject
from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Function

_ON_FUNCTIONS = (
    syntax,
    undefined_name,
    undefined_attributes,
    duplicate_name,
    numbering,
    terminator,
    dominance,
    phi_entries,
    type_mismatch,
    index_range,
    call_signature,
    unreachable_block,
    unused_value,
)

RULES = (
    *(rule.RULE for rule in (*_ON_FUNCTIONS, cut_short, excerpt, not_ir, version)),
    llvm_verifier.REJECTED,
    llvm_verifier.DEBUG_INFO,
    llvm_verifier.UNAVAILABLE,
)


def check_function(analyzer: Analyzer, function: Function, is_valid: bool = False) -> Iterator[Finding]:
    """If LLVM has found the module valid, the rules on what it rejects have nothing to find."""
    if function.is_definition:
        subject = Subject(analyzer.module, function)
        rules = (rule for rule in _ON_FUNCTIONS if rule is not call_signature or analyzer.info.language != "fortran")
        if is_valid:
            levels = analyzer.settings.rules
            rules = (
                rule
                for rule in rules
                if rule is syntax or (rule.RULE.severity != "error" and levels.get(rule.RULE.code) != "off")
            )
        found = [finding for rule in rules for finding in rule.check(subject)]
        # A line in a newer syntax may define, use or branch to anything, so nothing follows from what was read.
        newer = [finding for finding in found if finding.subject == version.NEWER]
        yield from newer + [finding for finding in found if finding.code == syntax.RULE.code] if newer else found


def check_module(analyzer: Analyzer) -> Iterator[Finding]:
    """All that lies outside the definitions of functions."""
    module = analyzer.module
    if finding := not_ir.check(module):
        yield finding
    elif module.is_log:
        yield excerpt.note(module)
    elif excerpt.is_snippet_of(module, missing := excerpt.all_missing_nodes(module)):
        yield cut_short.check(module, missing) or excerpt.note(module)
    else:
        yield from syntax.check_top_level(module)
        yield from duplicate_name.check_top_level(module)
        yield from undefined_name.check_top_level(module, missing)
