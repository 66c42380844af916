"""A position in a list of tokens."""

from collections.abc import Callable
from typing import TypeVar

from irlens.syntax.limits import MAX_CONVERTED_DIGITS, MAX_DIGITS, MAX_NESTING
from irlens.syntax.names import string_text
from irlens.syntax.tokens import word_spans, words

_T = TypeVar("_T")
_QUOTED_LENGTH = 40


class ParseError(Exception):
    """The text is not IR. The parser's `at` is left at the token at fault."""


class Cursor:
    def __init__(self, text: str) -> None:
        self.text = text
        self.words = [*words(text), "", ""]  # room to look ahead at the end
        self.at = 0
        self._depth = 0

    def peek(self, ahead: int = 0) -> str:
        return self.words[self.at + ahead]

    def take(self) -> str:
        word = self.words[self.at]
        if not word:
            raise ParseError("the line ends too soon")
        self.at += 1
        return word

    def accept(self, word: str) -> bool:
        if self.words[self.at] != word:
            return False
        self.at += 1
        return True

    def expect(self, word: str) -> None:
        if self.words[self.at] != word:
            raise self.expected(f"'{word}'")
        self.at += 1

    def expected(self, what: str) -> ParseError:
        return ParseError(f"expected {what}, found {self.found()}")

    def found(self) -> str:
        word = self.words[self.at]
        if not word:
            return "the end of the line"
        return repr(word if len(word) <= _QUOTED_LENGTH else word[:_QUOTED_LENGTH] + "…")

    def integer(self) -> int:
        word = self.words[self.at]
        if not (word.isascii() and word.removeprefix("-").isdigit()):
            raise self.expected("an integer")
        return self.number(word)

    def number(self, digits: str) -> int:
        """Takes the current token, whose value is `digits`."""
        if len(digits) > MAX_CONVERTED_DIGITS:
            raise self.expected("a smaller number")
        self.at += 1
        return int(digits)

    def long_number(self) -> str:
        """Takes a constant that is too long to convert."""
        if len(self.peek()) > MAX_DIGITS:
            raise ParseError(f"a number is longer than the limit of {MAX_DIGITS} digits")
        return self.take()

    def at_string(self) -> bool:
        word = self.words[self.at]
        return len(word) > 1 and word[0] == word[-1] == '"'

    def string(self) -> str:
        if not self.at_string():
            raise self.expected("a string")
        return string_text(self.take()[1:-1])

    def listed(self, item: Callable[[], _T], closer: str) -> list[_T]:
        """Items with commas between them, and then the closing bracket."""
        items = []
        if not self.accept(closer):
            self.descend()
            items.append(item())
            while self.accept(","):
                items.append(item())
            if not self.accept(closer):
                raise self.expected(f"',' or '{closer}'")
            self.ascend()
        return items

    def descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise ParseError(f"nested deeper than the limit of {MAX_NESTING} levels")

    def ascend(self, levels: int = 1) -> None:
        self._depth -= levels

    def parenthesised(self) -> list[str]:
        """The tokens from a `(` to its partner, both left out."""
        self.expect("(")
        start, depth = self.at, 1
        while depth:
            if not self.peek():
                raise self.expected("')'")
            word = self.take()
            depth += (word == "(") - (word == ")")
        return self.words[start : self.at - 1]

    def span(self, at: int) -> tuple[int, int]:
        """Where a token lies in the text."""
        spans = word_spans(self.text)
        return spans[min(at, len(spans) - 1)]
