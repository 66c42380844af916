"""The one pass over a function, which leaves a trace."""
