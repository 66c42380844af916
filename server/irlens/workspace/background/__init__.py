"""Work on whole files. It runs in other processes, so that no request waits for it."""
