"""What the engine knows, in source terms. It is the one door for `checks/` and `features/`."""
