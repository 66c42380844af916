"""A function as the statements of its own language: what it does, without how the operands are computed."""
