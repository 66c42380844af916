"""Where the result of an instruction may be used."""

from irlens.ir.blocks import Block
from irlens.ir.body import Body
from irlens.ir.values import Instruction


def reaches_start(body: Body, definition: Instruction, home: Block, block: Block) -> bool:
    """Whether every path to the start of `block` has computed `definition`, which lies in `home`."""
    flow = body.flow
    if not flow.is_reachable(block):
        return True
    if home is block or not flow.dominates(home, block):
        return False
    normal = _normal_destination(body, definition)
    if normal is None:
        return True
    # An invoke has a result only along its normal edge.
    others = (predecessor for predecessor in normal.predecessors if predecessor is not home)
    return flow.dominates(normal, block) and all(flow.dominates(normal, other) for other in others)


def reaches_edge(body: Body, definition: Instruction, home: Block, source: Block, target: Block) -> bool:
    """The same for the edge from `source` to `target`, which is where a phi in `target` uses a value."""
    if home is not source:
        return reaches_start(body, definition, home, source)
    return _normal_destination(body, definition) in (None, target) or not body.flow.is_reachable(source)


def _normal_destination(body: Body, definition: Instruction) -> Block | None:
    return body.by_label.get(definition.labels[0]) if definition.opcode == "invoke" else None
