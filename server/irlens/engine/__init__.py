"""One abstract interpretation per function, and the source-level facts read from it."""
