"""A descriptor against its own storage, its declaration and the code that reads it: the faults of compilers."""
