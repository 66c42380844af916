"""Prints what a function does as nested source code."""
