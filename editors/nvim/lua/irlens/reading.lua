-- The function at the cursor as statements, beside its IR. The cursor in each marks the other.
local server = require('irlens.server')
local windows = require('irlens.windows')

local M = {}

local SETTLE_MS = 200
local SYNTAXES = { ['c++'] = 'cpp' }

local function cursor_line()
  return vim.fn.line('.') - 1
end

--- Scrolls to the last of the lines, as a statement's operands come before the instruction that does it.
local function mark(buffer, other, lines)
  windows.mark(other, {})
  windows.mark(buffer, lines)
  local window = vim.fn.bufwinid(buffer)
  if window ~= -1 and #lines > 0 and lines[#lines] < vim.api.nvim_buf_line_count(buffer) then
    vim.api.nvim_win_set_cursor(window, { lines[#lines] + 1, 0 })
  end
end

local function pair(ir, source, lifted)
  local tick, asked

  local function show(found)
    lifted, tick = found, vim.b[ir].changedtick
    local texts = vim.tbl_map(function(line)
      return line.text
    end, lifted.lines)
    windows.fill(source, texts, SYNTAXES[lifted.language] or lifted.language)
  end

  local function from_ir()
    local line, lines = cursor_line(), {}
    local is_current = tick == vim.b[ir].changedtick and lifted.first <= line and line <= lifted.last
    for at, each in ipairs(is_current and lifted.lines or {}) do
      if vim.list_contains(each.ir, line) then
        table.insert(lines, at - 1)
      end
    end
    mark(source, ir, lines)
    return is_current
  end

  --- Outside any function, the last one stays.
  local function read_again()
    local client = vim.lsp.get_clients({ name = 'irlens', bufnr = ir })[1]
    local window = vim.api.nvim_get_current_buf() == ir and 0 or vim.fn.bufwinid(ir)
    if not client or window == -1 then
      return
    end
    local asked_at = vim.b[ir].changedtick
    local params = vim.lsp.util.make_position_params(window, client.offset_encoding)
    client:request('irlens/lift', params, function(_, found)
      if found and vim.api.nvim_buf_is_valid(source) and asked_at == vim.b[ir].changedtick then
        show(found)
        vim.api.nvim_buf_call(ir, from_ir)
      end
    end, ir)
  end

  local group = vim.api.nvim_create_augroup('irlens.reading.' .. ir, {})
  local function on(events, buffer, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  on({ 'CursorMoved', 'TextChanged', 'BufReadPost' }, ir, function()
    if asked and not asked:is_closing() then
      asked:close()
    end
    asked = not from_ir() and vim.defer_fn(read_again, SETTLE_MS) or nil
  end)
  on('CursorMoved', source, function()
    if vim.api.nvim_buf_is_loaded(ir) and tick == vim.b[ir].changedtick then
      mark(ir, source, (lifted.lines[cursor_line() + 1] or { ir = {} }).ir)
    end
  end)
  on('BufWipeout', source, function()
    vim.api.nvim_del_augroup_by_id(group)
    if vim.api.nvim_buf_is_valid(ir) then
      windows.mark(ir, {})
    end
  end)
  show(lifted)
  vim.api.nvim_buf_call(ir, from_ir)
end

function M.run()
  local ir = vim.api.nvim_get_current_buf()
  server.ask('irlens/lift', function(lifted)
    if not lifted then
      return server.say('put the cursor in a function')
    end
    pair(ir, windows.text_beside(vim.fn.fnamemodify(vim.api.nvim_buf_get_name(ir), ':.') .. ' as source'), lifted)
  end)
end

return M
