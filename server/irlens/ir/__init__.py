"""What the text means to LLVM: types, layout, constants, functions and control flow."""
