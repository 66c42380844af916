"""What the commands list: a routine's IR, the allocations, and JSON records."""
