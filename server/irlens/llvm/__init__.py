"""The only importer of llvmlite, which runs in a child process."""
