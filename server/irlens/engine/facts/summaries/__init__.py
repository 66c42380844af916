"""What a procedure needs of its arguments and of module variables, and what it leaves there."""
