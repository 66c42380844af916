local M = {}

-- Neovim asks for the hints of a whole buffer at once. The server answers for this many lines, around the last hover.
local SERVER_LINES = 10000
local STEP = 20

--- Neovim keeps the old hints of any line that it redraws while it waits for new ones of the same version, as after a
--- reload. Turning hints off and on again does not.
local function start_afresh(client, buffer)
  for id, request in pairs(client.requests) do
    if request.method == 'textDocument/inlayHint' and request.bufnr == buffer then
      client:cancel_request(id)
    end
  end
  if vim.api.nvim_buf_is_loaded(buffer) and vim.lsp.inlay_hint.is_enabled({ bufnr = buffer }) then
    vim.lsp.inlay_hint.enable(false, { bufnr = buffer })
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
end

--- Turns hints on and, in a longer buffer, keeps the server told where the cursor is.
---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  local told = 1
  local function follow()
    local line = vim.fn.line('.')
    if vim.fn.line('$') > SERVER_LINES and math.abs(line - told) >= STEP and not client:is_stopped() then
      told = line
      client:request('textDocument/hover', vim.lsp.util.make_position_params(0, client.offset_encoding), function() end)
    end
  end
  local group = vim.api.nvim_create_augroup('irlens.hints.' .. buffer, {})
  vim.api.nvim_create_autocmd('CursorMoved', { group = group, buffer = buffer, callback = follow })
  vim.api.nvim_create_autocmd('BufReadPost', {
    group = group,
    buffer = buffer,
    callback = vim.schedule_wrap(function()
      start_afresh(client, buffer)
    end),
  })
  if vim.api.nvim_get_current_buf() == buffer then
    follow()
  end
end

---@type lsp.Handler
function M.refresh(_, _, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  for buffer in pairs(client.attached_buffers) do
    start_afresh(client, buffer)
  end
  return vim.NIL
end

return M
