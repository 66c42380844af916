"""From values and places to source text, with the names that hold at one instruction."""
