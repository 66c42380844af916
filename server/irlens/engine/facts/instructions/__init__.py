"""Facts about addresses, accesses, calls and values."""
