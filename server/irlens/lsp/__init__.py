"""The language server: the only layer that knows the protocol or UTF-16."""
