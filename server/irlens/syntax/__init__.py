"""The text of a module: its buffer, its tokens, and where each top-level entity lies."""
