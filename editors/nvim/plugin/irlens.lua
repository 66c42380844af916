if vim.fn.has('nvim-0.11') == 0 then
  return -- :checkhealth irlens says so
end

vim.lsp.enable('irlens')

local group = vim.api.nvim_create_augroup('irlens', {})

local function set_colours()
  local function colour(name, part)
    return vim.api.nvim_get_hl(0, { name = name, link = false })[part]
  end
  -- LspInlayHint is made to be overlooked, but here the hints are what you came to read. They stand among the code, so
  -- a background shows where each ends.
  vim.api.nvim_set_hl(0, 'llvmHint', {
    fg = colour('SpecialComment', 'fg'),
    bg = colour('CursorLine', 'bg'),
    ctermfg = colour('SpecialComment', 'ctermfg'),
    bold = true,
    default = true,
  })
  vim.api.nvim_set_hl(0, 'irlensMatch', { link = 'DiffChange', default = true })
  vim.api.nvim_set_hl(0, 'irlensCost', { link = 'DiagnosticVirtualTextWarn', default = true })
end

set_colours()
vim.api.nvim_create_autocmd('ColorScheme', { group = group, callback = set_colours })

vim.api.nvim_create_autocmd('FileType', {
  group = group,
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
