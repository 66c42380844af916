"""Documents, the disk, the cross-file index and background work."""
