"""Debug metadata as source types, variables and scopes, spelled as each language declares them."""
