-- What each line of a source file costs, as virtual text. The server is not attached, so the file's own is left alone.
local locate = require('irlens.locate')
local server = require('irlens.server')

local M = {}

local NAMESPACE = vim.api.nvim_create_namespace('irlens.costs')
local BUILT = { 'build*', '_build', 'cmake-build-*', '*.ll', '*.bc', '*.o' }

local switched ---@type boolean? what `:Irlens costs` last chose
local shown = {} ---@type table<integer, table<integer, table>> for each source buffer, the costs by their mark

local function setting(name)
  return vim.tbl_get(vim.lsp.config.irlens, 'settings', 'irlens', name)
end

local function are_on()
  if switched == nil then
    return setting('costs') ~= false
  end
  return switched
end

--- So that no server is started for every file of C.
local function may_have_build(buffer)
  if setting('buildDirectory') or vim.lsp.get_clients({ name = 'irlens' })[1] then
    return true
  end
  local root = locate.root(buffer)
  local folders = root and { root, vim.fs.dirname(vim.api.nvim_buf_get_name(buffer)) } or {}
  return vim.iter(folders):any(function(folder)
    return vim.iter(BUILT):any(function(pattern)
      return vim.fn.globpath(vim.fn.escape(folder, ',[]*?{}`$'), pattern, true) ~= ''
    end)
  end)
end

local function draw(buffer, lines)
  vim.api.nvim_buf_clear_namespace(buffer, NAMESPACE, 0, -1)
  shown[buffer] = {}
  for _, each in ipairs(lines) do
    if each.line < vim.api.nvim_buf_line_count(buffer) then
      local colour = each.costs[1].kind == 'vector-loop' and 'Comment' or 'irlensCost' -- That one is good news.
      local look = { virt_text = { { '  ' .. each.text, colour } }, hl_mode = 'combine' }
      shown[buffer][vim.api.nvim_buf_set_extmark(buffer, NAMESPACE, each.line, 0, look)] = each.costs
    end
  end
end

--- In a buffer with changes, those that are there stay, and move with the text. Nobody asked, so a failure is silent.
---@param buffer integer
function M.refresh(buffer)
  shown[buffer] = shown[buffer] or {}
  if not are_on() then
    return draw(buffer, {})
  elseif vim.bo[buffer].modified or vim.bo[buffer].buftype ~= '' or not may_have_build(buffer) then
    return
  end
  local params = { textDocument = { uri = vim.uri_from_bufnr(buffer) } }
  server.with_client(buffer, function(client)
    if client then
      client:request('irlens/costs', params, function(_, lines)
        if lines and are_on() and vim.api.nvim_buf_is_loaded(buffer) and not vim.bo[buffer].modified then
          draw(buffer, lines)
        end
      end)
    end
  end)
end

--- A buffer that no window shows waits until one does.
function M.refresh_all()
  for buffer in pairs(shown) do
    if not vim.api.nvim_buf_is_loaded(buffer) then
      shown[buffer] = nil
    elseif vim.fn.win_findbuf(buffer)[1] then
      M.refresh(buffer)
    else
      vim.api.nvim_create_autocmd('BufWinEnter', {
        group = vim.api.nvim_create_augroup('irlens.costs.' .. buffer, {}),
        buffer = buffer,
        once = true,
        callback = function()
          M.refresh(buffer)
        end,
      })
    end
  end
end

function M.toggle()
  switched = not are_on()
  M.refresh_all()
  server.say('costs are ' .. (switched and 'on' or 'off'), vim.log.levels.INFO)
end

--- Why the cursor's line costs what it does, and what usually cures that.
function M.explain()
  local buffer, line, text = vim.api.nvim_get_current_buf(), vim.fn.line('.') - 1, {}
  for _, found in ipairs(vim.api.nvim_buf_get_extmarks(buffer, NAMESPACE, { line, 0 }, { line, -1 }, {})) do
    for _, cost in ipairs(shown[buffer][found[1]]) do
      table.insert(text, cost.text)
      for _, key in ipairs({ 'why', 'cure' }) do
        if type(cost[key]) == 'string' then
          table.insert(text, '  ' .. cost[key])
        end
      end
    end
  end
  if #text == 0 then
    return server.say('no cost is known of this line')
  end
  vim.lsp.util.open_floating_preview(text, 'plaintext', { focus_id = 'irlens.costs', max_width = 76 })
end

return M
