"""Tests that need compilers, editors or a package index run only when their folder is named, as the Makefile does."""

import os

collect_ignore = ["compilers", "editors", "install", "fixtures"]

# No test may touch the user's cache, or depend on an earlier test's. Those of the cache name a folder of their own.
os.environ["IRLENS_CACHE"] = "off"
