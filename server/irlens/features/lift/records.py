"""The JSON of `lift`. Its lines count from 1."""

from irlens.features.lift.steps import Lifted, Step
from irlens.features.listings.records import Json, known, source_json


def lifted_json(lifted: Lifted, file: str) -> Json:
    whole = lifted.function
    found = known(file=file, function=lifted.name, symbol=lifted.symbol, language=lifted.language, header=whole.text)
    return found | {"line": whole.ir_lines[0] + 1, "statements": list(map(_step_json, whole.body or []))}


def _step_json(step: Step) -> Json:
    found = known(kind=step.kind, text=step.text, comment=step.comment, source=step.source and source_json(step.source))
    found["ir_lines"] = sorted(line + 1 for line in step.ir_lines)
    return found if step.body is None else found | {"body": list(map(_step_json, step.body))}
