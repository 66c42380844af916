"""A tree for any value or place at one instruction. All resolving ends here, and nothing is printed."""
