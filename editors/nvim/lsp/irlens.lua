local hints = require('irlens.hints')
local locate = require('irlens.locate')

---@type vim.lsp.Config
return {
  cmd = { locate.program(), 'serve' },
  filetypes = { 'llvm' },
  root_dir = function(buffer, on_dir)
    on_dir(locate.root(buffer))
  end,
  on_attach = hints.attach,
  capabilities = { experimental = { irlensBuildChanged = true } },
  handlers = {
    ['workspace/inlayHint/refresh'] = hints.refresh,
    ['irlens/buildChanged'] = require('irlens.server').on_build_changed,
  },
}
