-- Finds the server, and the workspace of a buffer.
local M = {}

--- `irlens` on PATH, or else the one that `make` installed in the checkout that holds this plugin.
---@return string
function M.program()
  local this_file = vim.uv.fs_realpath(debug.getinfo(1, 'S').source:sub(2))
  local in_checkout = vim.fs.joinpath(vim.fn.fnamemodify(this_file, ':h:h:h:h:h'), '.venv', 'bin', 'irlens')
  if vim.fn.executable('irlens') == 0 and vim.fn.executable(in_checkout) == 1 then
    return in_checkout
  end
  return 'irlens'
end

--- The file's repository, or else the working directory if the file is under it.
---@param buffer integer
---@return string?
function M.root(buffer)
  -- IR that `:Irlens ir` opened may lie in a temporary folder, far from its sources.
  local root = vim.b[buffer].irlens_root or vim.fs.root(buffer, '.git')
  if root then
    return root
  end
  -- The server indexes its whole workspace, so the home folder and those above it will not do.
  local cwd = vim.fn.getcwd()
  if vim.fs.relpath(cwd, vim.api.nvim_buf_get_name(buffer)) and not vim.fs.relpath(cwd, vim.uv.os_homedir()) then
    return cwd
  end
end

return M
