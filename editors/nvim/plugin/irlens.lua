if vim.fn.has('nvim-0.11') == 0 then
  return -- :checkhealth irlens says so
end

vim.lsp.enable('irlens')

vim.api.nvim_set_hl(0, 'irlensMatch', { link = 'DiffChange', default = true })
vim.api.nvim_set_hl(0, 'irlensCost', { link = 'DiagnosticVirtualTextWarn', default = true })

vim.api.nvim_create_autocmd('FileType', {
  group = vim.api.nvim_create_augroup('irlens', {}),
  pattern = { 'c', 'cpp', 'cuda', 'fortran', 'rust' },
  callback = function(event)
    require('irlens.costs').refresh(event.buf)
  end,
})

vim.api.nvim_create_user_command('Irlens', function(command)
  require('irlens.commands').run(command.args)
end, {
  nargs = 1,
  complete = function(prefix)
    return require('irlens.commands').complete(prefix)
  end,
  desc = 'Move between source and LLVM IR',
})
