-- Shows things beside the current window, and marks lines in them.
local M = {}

local MARKS = vim.api.nvim_create_namespace('irlens.marks')
local NARROWEST = 60 -- columns; in fewer, hints and statements are cut

local function side_with_room()
  return vim.api.nvim_win_get_width(0) > 2 * NARROWEST and 'right' or 'below'
end

--- Goes to the window that shows the buffer, or else to a new one beside this.
---@param buffer integer
function M.enter_beside(buffer)
  local window = vim.fn.bufwinid(buffer)
  if window == -1 then
    vim.api.nvim_open_win(0, true, { split = side_with_room() })
  else
    vim.api.nvim_set_current_win(window)
  end
end

---@param location lsp.Location
---@param client vim.lsp.Client
---@return integer buffer
function M.jump_beside(location, client)
  local buffer = vim.uri_to_bufnr(location.uri)
  vim.b[buffer].irlens_root = client.root_dir
  require('irlens.server').reload(buffer) -- The server's lines are those on disk.
  M.enter_beside(buffer)
  vim.lsp.util.show_document(location, client.offset_encoding)
  vim.cmd('normal! zz') -- On the window's last row, the rest of the line's code would be out of sight.
  return buffer
end

--- Fills a buffer that is no file. Only its `syntax` is set, so that no language server takes it for source.
---@param buffer integer
---@param lines string[]
---@param syntax string
function M.fill(buffer, lines, syntax)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].syntax = syntax
end

--- A buffer of that name in a window beside this one, which keeps the cursor.
---@param name string
---@return integer buffer
function M.text_beside(name)
  local buffer = vim.fn.bufadd('irlens://' .. name)
  vim.bo[buffer].buftype, vim.bo[buffer].bufhidden, vim.bo[buffer].swapfile = 'nofile', 'wipe', false
  if vim.fn.bufwinid(buffer) == -1 then
    local window = vim.api.nvim_open_win(buffer, false, { split = side_with_room() })
    vim.wo[window][0].conceallevel, vim.wo[window][0].wrap = 0, false
  end
  return buffer
end

--- In place of the buffer's earlier marks. Lines count from 0.
---@param buffer integer
---@param lines integer[]
function M.mark(buffer, lines)
  vim.api.nvim_buf_clear_namespace(buffer, MARKS, 0, -1)
  for _, line in ipairs(lines) do
    if line < vim.api.nvim_buf_line_count(buffer) then
      vim.api.nvim_buf_set_extmark(buffer, MARKS, line, 0, { line_hl_group = 'irlensMatch' })
    end
  end
end

return M
