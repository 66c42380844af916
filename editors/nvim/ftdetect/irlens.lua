-- Neovim takes a .ll file for lex or lifelines unless its first line looks like IR.
vim.filetype.add({ extension = { ll = 'llvm' } })
