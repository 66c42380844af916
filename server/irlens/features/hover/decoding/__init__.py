"""Says what a constant or an attachment means, where the IR spells it in a code of its own."""

from collections.abc import Iterator

from irlens.features.common.markup import Section
from irlens.features.hover.decoding.attachments import ON_THE_LINE, attachment_sections
from irlens.features.hover.decoding.floats import float_sections
from irlens.features.hover.decoding.integers import integer_sections
from irlens.features.hover.decoding.operations import operation_sections
from irlens.ir.module import Module
from irlens.ir.values import Instruction
from irlens.syntax.tokens import Token, TokenKind

_MOST_TOKENS = 4000  # on a line that is decoded as a whole


def decoded(module: Module, line: int, token: Token | None) -> list[Section]:
    """The meaning of a token. For a line, or its result or opcode, that of all that is coded on it."""
    function = module.function_at(line)
    is_code = function is not None and function.is_definition
    instruction = function.body.at_line(line - module.line_of(function)) if function and is_code else None
    if instruction and (instruction.error or instruction.debug):
        instruction = None
    if token is None or (instruction and _stands_for(token, instruction)):
        return list(dict.fromkeys(_of_line(module, line, instruction))) if instruction else []
    if token.kind not in (TokenKind.NUMBER, TokenKind.METADATA_NAME, TokenKind.METADATA_REF):
        return []
    tokens = module.tokens(line)
    at = next((at for at, each in enumerate(tokens) if each.start == token.start), None)
    if at is None:
        return []
    if token.kind is TokenKind.NUMBER:
        return list(_of_number(tokens, at, instruction))
    name = tokens[at - 1] if token.kind is TokenKind.METADATA_REF and at else token
    if name.kind is not TokenKind.METADATA_NAME or not instruction:
        return []
    if name is not token and name.text[1:] not in ON_THE_LINE:
        return []  # The node has a hover of its own.
    return list(attachment_sections(module, instruction, name.text[1:], in_full=True))


def _stands_for(token: Token, instruction: Instruction) -> bool:
    callee = instruction.call.callee if instruction.call else None
    return token.name in (instruction.result, instruction.opcode, callee)


def _of_line(module: Module, line: int, instruction: Instruction) -> Iterator[Section]:
    yield from operation_sections(instruction)
    tokens = module.tokens(line)[:_MOST_TOKENS]
    coded = [at for at, each in enumerate(tokens) if each.kind is TokenKind.NUMBER and each.text.startswith("0x")]
    for at in coded[:4]:
        yield from float_sections(tokens[at].text, _type_before(tokens, at), in_full=False)
    for name in instruction.attachments or ():
        yield from attachment_sections(module, instruction, name, in_full=False)


def _of_number(tokens: list[Token], at: int, instruction: Instruction | None) -> Iterator[Section]:
    text, before, after = tokens[at].text, tokens[at - 1].text, "".join(each.text for each in tokens[at + 1 : at + 2])
    if text.startswith("0x") or "." in text:
        yield from float_sections(text, _type_before(tokens, at), in_full=True)
        return
    is_operand = (
        at > 0 and (tokens[at - 1].kind is TokenKind.TYPE or before in (",", "[")) and not after.startswith("x")
    )
    if instruction and is_operand:
        meaning = list(operation_sections(instruction))
        yield from meaning
        if not meaning or instruction.opcode in ("and", "or", "xor"):
            yield from integer_sections(text, _type_before(tokens, at), is_mask=bool(meaning))


def _type_before(tokens: list[Token], at: int) -> str:
    """A constant has the last type written before it, as in `fadd float %x, 1.0`."""
    return next((tokens[back].text for back in range(at, -1, -1) if tokens[back].kind is TokenKind.TYPE), "")
