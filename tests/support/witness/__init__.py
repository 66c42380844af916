"""Holds what irlens says against a run: gdb evaluates each name and statement as source code."""
