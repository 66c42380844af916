"""Keeps what was worked out about a module, under a key of all that it depends on. See `docs/cache.md`."""
