"""Says which pass changed a line or a routine, and how two modules differ."""
