"""What each stack slot, global and heap allocation holds."""
