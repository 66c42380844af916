"""irlens gives back the access that a random program was written with."""

import random
import re

import pytest
from random_programs import CProgram, FortranProgram

from irlens.debuginfo.spelling import spell
from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Module
from support import rounds
from support.compiling import compile_all, ir_path
from support.spelling import same_expression, type_key

ROUTINES = 30
MOST_UNLIKE = 3  # of the optimised routines, since two designators can compile to the same IR


def compiled(program, routines, level, source):
    source.write_text(program.text(routines))
    compile_all([source], only=level)
    return Analyzer(Module(ir_path(source, level).read_bytes()))


def last_store(analyzer, store):
    function = analyzer.module.function(f"@{store.routine}")
    return function, [instruction for instruction in function.body.instructions if instruction.opcode == "store"][-1]


def unlike_answers(analyzer, program):
    """Each store that is not named as it was written, with what irlens calls it."""
    for store in program.stores:
        function, instruction = last_store(analyzer, store)
        fact = analyzer.facts(function).of(instruction)
        expr, type = (fact.expr, fact.type and spell(fact.type)) if fact else (None, None)
        if not (expr and type and same_expression(expr, store.expr) and type_key(type) == type_key(store.type)):
            yield store, expr
    assert analyzer.faults == []


def has_same_address(program, store, other, source):
    """The compiler is the judge: it must fold the comparison of the two."""
    analyzer = compiled(program, [program.comparison(store, other)], "O2", source)
    return last_store(analyzer, store)[1].operands[0] == 1


@pytest.fixture(params=[CProgram, FortranProgram], ids=["c", "fortran"])
def language(request):
    return request.param


@pytest.mark.fuzz
@pytest.mark.parametrize("seed", range(rounds(3)))
def test_an_unoptimised_store_is_named_as_it_was_written(seed, language, tmp_path):
    program = language(random.Random(seed), ROUTINES)
    analyzer = compiled(program, [each.text for each in program.stores], "O0", tmp_path / f"random{program.suffix}")
    assert [(store.expr, expr) for store, expr in unlike_answers(analyzer, program)] == []


@pytest.mark.fuzz
@pytest.mark.parametrize("seed", range(rounds(3)))
def test_an_optimised_store_is_named_as_it_was_written_or_by_the_same_address(seed, language, tmp_path):
    program = language(random.Random(seed), ROUTINES)
    analyzer = compiled(program, [each.text for each in program.stores], "O2", tmp_path / f"random{program.suffix}")
    unlike = list(unlike_answers(analyzer, program))
    assert len(unlike) <= MOST_UNLIKE, [(store.expr, expr) for store, expr in unlike]
    for store, expr in unlike:
        is_silent = expr is None or re.search(r"(?<![\w)])%[\w.]|\?|old\(|lbound\(", expr)
        assert is_silent or has_same_address(program, store, expr, tmp_path / f"same{program.suffix}"), store.expr


def test_the_judge_tells_addresses_apart(language, tmp_path):
    program = language(random.Random(0), ROUTINES)
    store = next(store for store in program.stores if "i+1" in store.expr)
    source = tmp_path / f"same{program.suffix}"
    assert has_same_address(program, store, store.expr.replace("i+1", "1+i"), source)
    assert not has_same_address(program, store, store.expr.replace("i+1", "i+2"), source)
