"""What a source line costs that it does not say: hidden allocations and copies, and what became of its loops."""
