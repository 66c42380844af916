-- Talks to the server, also for a source file, which is never attached to it.
local M = {}

local START_TIMEOUT_MS = 60000
local POLL_MS = 50

function M.say(message, level)
  vim.notify('irlens: ' .. message, level or vim.log.levels.WARN)
end

--- Calls back with the buffer's server, which is found or started by its workspace, or with nil if it does not start.
---@param buffer integer
---@param on_ready fun(client: vim.lsp.Client?)
function M.with_client(buffer, on_ready)
  local client = vim.lsp.get_clients({ name = 'irlens', bufnr = buffer })[1]
  if not client then
    local config = vim.deepcopy(vim.lsp.config.irlens)
    if type(config.root_dir) == 'function' then
      config.root_dir(buffer, function(root)
        config.root_dir = root
      end)
    end
    local started, id = pcall(vim.lsp.start, config, { attach = false, silent = true, bufnr = buffer })
    client = started and id and vim.lsp.get_client_by_id(id) or nil
  end
  local deadline = vim.uv.now() + START_TIMEOUT_MS
  local function poll()
    if not client or client:is_stopped() or vim.uv.now() > deadline then
      on_ready(nil)
    elseif client.initialized then
      on_ready(client)
    else
      vim.defer_fn(poll, POLL_MS)
    end
  end
  poll()
end

--- A project's compile_commands.json names the program to run, so Neovim's own list of trusted folders decides.
local function may_compile(client, buffer)
  local folder = client.root_dir or vim.fs.dirname(vim.api.nvim_buf_get_name(buffer))
  M.say('compiling, which runs the commands of the project in ' .. folder, vim.log.levels.INFO)
  return vim.secure.read(folder) ~= nil
end

--- Asks about the cursor's position. With `compile = false` among the `extra` parameters, a request that turns out to
--- need a compiler is sent again with leave to run one, if the user trusts the project.
---@param method string
---@param on_result fun(result: any, client: vim.lsp.Client)
---@param extra table?
function M.ask(method, on_result, extra)
  local buffer, window = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()
  M.with_client(buffer, function(client)
    if not client then
      return M.say('the server did not start; see :checkhealth irlens', vim.log.levels.ERROR)
    elseif not vim.api.nvim_win_is_valid(window) or vim.api.nvim_win_get_buf(window) ~= buffer then
      return
    end
    local params = vim.tbl_extend('force', vim.lsp.util.make_position_params(window, client.offset_encoding), extra or {})
    local function receive(failure, result)
      if not failure then
        return on_result(result, client)
      elseif params.compile or type(failure.data) ~= 'table' or not failure.data.needsCompiler then
        return M.say(failure.message, vim.log.levels.ERROR)
      elseif not may_compile(client, buffer) then
        return M.say(failure.message .. '. The project is not trusted, so no compiler is run', vim.log.levels.ERROR)
      end
      params.compile = true
      client:request(method, params, receive)
    end
    client:request(method, params, receive)
  end)
end

--- Reads a buffer's file again if that has changed, unless the buffer has changes of its own.
---@param buffer integer
function M.reload(buffer)
  if vim.api.nvim_buf_is_loaded(buffer) and not vim.bo[buffer].modified and vim.fn.getcmdwintype() == '' then
    if vim.uv.fs_stat(vim.api.nvim_buf_get_name(buffer)) then
      vim.cmd.checktime(buffer)
    end
  end
end

---@type lsp.Handler
function M.on_build_changed(_, _, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  for _, buffer in ipairs(vim.tbl_keys(client and client.attached_buffers or {})) do
    M.reload(buffer)
  end
  require('irlens.costs').refresh_all()
end

return M
