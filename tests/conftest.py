"""Tests that need compilers or editors run only when their folder is named, as the Makefile does."""

collect_ignore = ["compilers", "editors", "fixtures"]
