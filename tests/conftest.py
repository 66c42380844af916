"""Tests that need compilers, editors or a package index run only when their folder is named, as the Makefile does."""

collect_ignore = ["compilers", "editors", "install", "fixtures"]
