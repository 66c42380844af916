"""What the words of LLVM IR mean, in a sentence or two each, with their places in the Language Reference."""
