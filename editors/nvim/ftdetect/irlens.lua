-- Neovim takes a .ll file for lex or lifelines unless its first line looks like IR.
vim.filetype.add({ extension = { ll = 'llvm' } })

-- A log of passes, whatever its name, unless that has a filetype of its own.
-- The pattern is not '.*', which would take the place of the user's own.
vim.filetype.add({
  pattern = {
    ['.*.'] = {
      function(_, buffer)
        local first = buffer and buffer > 0 and vim.api.nvim_buf_get_lines(buffer, 0, 1, false)[1] or ''
        return first:match('^;? ?%*%*%* IR Dump ') and 'llvm' or nil
      end,
      { priority = -math.huge },
    },
  },
})
