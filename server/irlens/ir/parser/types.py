"""Reads types."""

from irlens.ir import types
from irlens.ir.parser.cursor import Cursor, ParseError
from irlens.ir.types import Type
from irlens.syntax.names import canonical_name
from irlens.syntax.tokens import is_type_word

_MAX_INTEGER_BITS = 1 << 23
_SUFFIXES = frozenset(("*", "(", "addrspace"))
_WORDS = {**types.BY_KEYWORD, **{f"i{bits}": types.int_type(bits) for bits in (1, 8, 16, 32, 64)}}
# `addrspace("A")`, "G" and "P" name the data layout's spaces, which are 0 on all but a few targets.
_SYMBOLIC_SPACE = 0


class TypeParser(Cursor):
    def at_type(self) -> bool:
        word = self.words[self.at]
        return word in _WORDS or word[:1] in ("%", "[", "{", "<") or word == "target" or is_type_word(word)

    def type(self) -> Type:
        parsed = _WORDS.get(self.words[self.at])
        if parsed is None:
            parsed = self._compound_type()
        else:
            self.at += 1
        return self._with_suffixes(parsed) if self.words[self.at] in _SUFFIXES else parsed

    def address_space(self) -> int:
        """0 if none is written."""
        if not self.accept("addrspace"):
            return 0
        self.expect("(")
        if self.at_string():
            self.take()
            space = _SYMBOLIC_SPACE
        else:
            space = self._count()
        self.expect(")")
        return space

    def _with_suffixes(self, parsed: Type) -> Type:
        if parsed is types.PTR:
            parsed = types.pointer_type(self.address_space())
        levels = 0
        while self.peek() in _SUFFIXES:
            if self.accept("("):
                parsed = self._function_type(parsed)
            else:
                space = self.address_space()
                self.expect("*")
                parsed = types.pointer_type(space, parsed)
            levels += 1
            self.descend()
        self.ascend(levels)
        return parsed

    def _function_type(self, result: Type) -> Type:
        listed = self.listed(lambda: None if self.accept("...") else self.type(), ")")
        return types.function_type(result, tuple(t for t in listed if t), None in listed)

    def _compound_type(self) -> Type:
        if not self.at_type() or self.peek() == "%":
            raise self.expected("a type")
        word = self.peek()
        if word[0] in "ib":
            bits = self.number(word[1:])
            if not 0 < bits <= _MAX_INTEGER_BITS:
                raise ParseError(f"an integer type has from 1 to {_MAX_INTEGER_BITS} bits")
            return types.int_type(bits) if word[0] == "i" else types.byte_type(bits)
        self.at += 1
        if word == "[":
            return types.array_type(*self._count_and_element("]"))
        if word == "{":
            return types.struct_type(self.listed(self.type, "}"))
        if word == "<":
            return self._vector_or_packed_type()
        return self._target_type() if word == "target" else types.named_type(canonical_name(word))

    def _vector_or_packed_type(self) -> Type:
        if self.accept("{"):
            fields = self.listed(self.type, "}")
            self.expect(">")
            return types.struct_type(fields, packed=True)
        scalable = self.accept("vscale")
        if scalable:
            self.expect("x")
        return types.vector_type(*self._count_and_element(">"), scalable)

    def _count_and_element(self, closer: str) -> tuple[int, Type]:
        count = self._count()
        self.expect("x")
        self.descend()
        element = self.type()
        self.ascend()
        self.expect(closer)
        return count, element

    def _count(self) -> int:
        count = self.integer()
        if not 0 <= count < 1 << 64:
            self.at -= 1
            raise self.expected("a count that fits in 64 bits")
        return count

    def _target_type(self) -> Type:
        self.expect("(")
        name = self.string()
        self.accept(",")
        rest: list[Type | int] = self.listed(lambda: self.type() if self.at_type() else self._count(), ")")
        return types.target_type(
            name, tuple(t for t in rest if isinstance(t, Type)), tuple(n for n in rest if isinstance(n, int))
        )
