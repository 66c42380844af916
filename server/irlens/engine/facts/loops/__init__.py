"""Facts about loops: their roles, trip counts and accesses."""
