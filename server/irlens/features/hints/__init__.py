"""Hints: what each says, on which line, in an editor or as comments."""
