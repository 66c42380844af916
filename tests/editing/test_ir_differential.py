"""Mutates valid modules, and compares irlens's errors with LLVM's verdict."""

import re
from collections import Counter
from concurrent.futures.process import BrokenProcessPool

import pytest
from editing_support import errors_in, valid_fixtures
from llvm_judge import complaint
from mutations import mutant

from support import rounds

LARGEST = 40_000  # characters; a larger module only makes a round slower
# LLVM's words for the faults that irlens sets out to find every time.
PROMISED = re.compile(
    "does not dominate|PHINode should have|PHI node entries do not"
    "|use of undefined value '[%@](?!llvm)|multiple definition"
)


@pytest.mark.fuzz
def test_llvm_rejects_whatever_irlens_calls_an_error():
    texts = [text for text in valid_fixtures().values() if len(text) < LARGEST]
    seen = Counter()
    for seed in range(rounds(400)):
        text = mutant(seed, texts)
        errors = errors_in(text)
        try:
            verdict = complaint(text)
        except BrokenProcessPool:  # It has given no verdict to compare with.
            continue
        assert verdict or not errors, (seed, errors)
        assert errors or not PROMISED.search(verdict or ""), (seed, verdict)
        seen.update({error.code for error in errors} if verdict else ["valid"])
    assert {"valid", "syntax", "undefined-name", "duplicate-name", "dominance", "missing-terminator"} <= seen.keys()
