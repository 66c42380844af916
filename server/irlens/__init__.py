"""irlens shows the source hiding in LLVM IR. `irlens.api` is the only public module."""
