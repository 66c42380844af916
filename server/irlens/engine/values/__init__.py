"""Abstract values: polynomials, symbols, pointers, and memory as cells."""
