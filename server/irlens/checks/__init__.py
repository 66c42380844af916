"""Diagnostics: one file per rule, with its documentation beside the code."""
