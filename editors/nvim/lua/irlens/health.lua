local M = {}

local VERSION_TIMEOUT_MS = 30000

local function check_server(command)
  if type(command) ~= 'table' then
    return vim.health.info('The server is started by a function of your own')
  end
  local program = vim.fn.exepath(command[1])
  if program == '' then
    return vim.health.error(('`%s` is not a program, or is not on PATH'):format(command[1]), {
      'Run `make install-nvim` in the irlens checkout, or `pipx install` that folder.',
      "Or name it: `vim.lsp.config('irlens', { cmd = { '/path/to/irlens', 'serve' } })`",
    })
  end
  local version = vim.tbl_map(function(word)
    return word == 'serve' and '--version' or word
  end, command)
  local result = vim.system(version, { text = true }):wait(VERSION_TIMEOUT_MS)
  if result.code == 0 then
    vim.health.ok(('%s: %s'):format(program, vim.trim(result.stdout)))
  else
    vim.health.error(('%s does not run: %s'):format(program, vim.trim(result.stderr or '')), 'Install it again.')
  end
end

local function check_filetype()
  local filetype = vim.filetype.match({ filename = 'a.ll' })
  if filetype == 'llvm' then
    vim.health.ok('.ll files have the filetype llvm')
  else
    vim.health.error(
      ('.ll files have the filetype %s'):format(filetype or 'of their first line'),
      "Run `vim.filetype.add({ extension = { ll = 'llvm' } })` after your other plugins."
    )
  end
end

function M.check()
  vim.health.start('irlens')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('irlens needs Neovim 0.11 or later')
  end
  local config = vim.lsp.config.irlens
  check_server(config.cmd)
  check_filetype()
  local build = vim.tbl_get(config, 'settings', 'irlens', 'buildDirectory')
  if build then
    vim.health.ok(('`:Irlens ir` looks in %s'):format(build))
  else
    vim.health.info('buildDirectory is not set, so `:Irlens ir` looks in folders such as build, then in the workspace')
  end
end

return M
