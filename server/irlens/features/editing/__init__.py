"""Help with editing IR: completion, signatures, rename and rewrites."""
