local locate = require('irlens.locate')

---@type vim.lsp.Config
return {
  cmd = { locate.program(), 'serve' },
  filetypes = { 'llvm' },
  root_dir = function(buffer, on_dir)
    on_dir(locate.root(buffer))
  end,
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end,
}
