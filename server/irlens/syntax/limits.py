"""The most that the reader accepts. docs/input.md lists these."""

MAX_FILE_BYTES = 2 * 1024**3

# Of types, constants and inline metadata within one line. Every layer walks them by recursion.
MAX_NESTING = 64

# An `i32768` has 9,865 digits, and an `i262144` 78,914.
MAX_DIGITS = 100_000

# Python refuses to convert much longer numbers, as the time is quadratic. A longer constant is kept as text.
MAX_CONVERTED_DIGITS = 4000
