"""The most that the reader accepts. docs/input.md lists these."""

MAX_FILE_BYTES = 2 * 1024**3

# Of types, constants and inline metadata within one line. Every layer walks them by recursion.
MAX_NESTING = 64

# Python refuses to convert much longer numbers, as the time is quadratic.
MAX_DIGITS = 4000
