if vim.fn.has('nvim-0.11') == 0 then
  return -- :checkhealth irlens says so
end

vim.lsp.enable('irlens')

vim.api.nvim_create_user_command('Irlens', function(command)
  require('irlens.commands').run(command.args)
end, {
  nargs = 1,
  complete = function(prefix)
    return require('irlens.commands').complete(prefix)
  end,
  desc = 'Move between source and LLVM IR',
})
