"""Asks about every instruction of one function in a fixture."""

from support import analyzer_of


def facts_in(analyzer, symbol):
    """Each instruction's fact, in the order of the text."""
    function = analyzer.module.function(symbol)
    facts = analyzer.facts(function)
    found = [fact for instruction in function.body.instructions if (fact := facts.of(instruction))]
    assert analyzer.faults == []
    return found


def facts_of(name, symbol):
    return facts_in(analyzer_of(name), symbol)


def facts_everywhere(name):
    analyzer = analyzer_of(name)
    defined = [function.name for function in analyzer.module.functions() if function.is_definition]
    return [fact for symbol in defined for fact in facts_in(analyzer, symbol)]


def loops_of(name, symbol):
    return [fact.loop for fact in facts_of(name, symbol) if fact.loop]


def summaries(facts):
    return list(dict.fromkeys(fact.summary for fact in facts if fact.summary))


def notes_on(facts, expr, role):
    return next(fact.notes for fact in facts if fact.expr == expr and fact.role == role)
