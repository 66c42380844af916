"""Faults that are certain within one function. The rules in `checks/` put them into words."""
