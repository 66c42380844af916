"""Finding one's way: definitions, the outline, calls, the graph, and between source and IR."""
