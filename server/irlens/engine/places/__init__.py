"""From an address to the object that it is in the source."""
