"""Fortran descriptors: finding them, and reading them in source terms."""
