"""Values of which a variable is only the first bytes, as a member is of a struct that came in one register."""

from __future__ import annotations

from irlens.engine.interpretation.trace import Trace
from irlens.engine.interpretation.variables import Binding
from irlens.ir.layout import DataLayout


def set_apart_narrowed(layout: DataLayout, trace: Trace) -> None:
    """Such a variable does not name the whole. A counter that was widened is not among them: it has no other bytes."""
    by_operand, parameters = trace.variables.by_operand, {each.name for each in trace.function.parameters}
    for name, bindings in list(by_operand.items()):
        is_passed = name in parameters
        whole = [each for each in bindings if not ((is_passed or each.size) and _is_narrower(layout, each))]
        if not whole:
            trace.narrowed.add(name)
            del by_operand[name]
        elif len(whole) < len(bindings):
            by_operand[name] = whole


def _is_narrower(layout: DataLayout, binding: Binding) -> bool:
    variable = binding.variable
    is_local = variable is not None and not (variable.argument and binding.frame is None)
    size = binding.size or (variable.type.bare.size if is_local and variable and variable.type else None)
    return size is not None and size < (layout.store_size(binding.record.types[0]) or 0)
