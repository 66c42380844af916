"""What several features share: phrases, markup, source text, and what a position or a line is about."""
