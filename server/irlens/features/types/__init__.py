"""Types: their list, their layouts, and the values that globals start with."""
