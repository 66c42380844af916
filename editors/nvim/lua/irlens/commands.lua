-- The subcommands of :Irlens.
local M = {}

local START_TIMEOUT_MS = 30000

local function say(message, level)
  vim.notify('irlens: ' .. message, level or vim.log.levels.WARN)
end

--- The buffer's server. A source file has none attached, so this finds or starts that of its workspace.
---@return vim.lsp.Client?
local function server()
  local attached = vim.lsp.get_clients({ name = 'irlens', bufnr = 0 })[1]
  if attached then
    return attached
  end
  local config = vim.deepcopy(vim.lsp.config.irlens)
  if type(config.root_dir) == 'function' then
    config.root_dir(vim.api.nvim_get_current_buf(), function(root)
      config.root_dir = root
    end)
  end
  local started, id = pcall(vim.lsp.start, config, { attach = false, silent = true })
  local client = started and id and vim.lsp.get_client_by_id(id)
  vim.wait(START_TIMEOUT_MS, function()
    return not client or client.initialized or client:is_stopped()
  end)
  return client and client.initialized and client or nil
end

--- Asks about the cursor's position.
---@param method string
---@param on_result fun(result: any, client: vim.lsp.Client)
local function ask(method, on_result)
  local client = server()
  if not client then
    return say('the server did not start; see :checkhealth irlens', vim.log.levels.ERROR)
  end
  client:request(method, vim.lsp.util.make_position_params(0, client.offset_encoding), function(failure, result)
    if failure then
      return say(failure.message, vim.log.levels.ERROR)
    end
    on_result(result, client)
  end)
end

--- Jumps in the window that shows the file, or else in a new one beside this.
local function show_beside(location, client)
  local buffer = vim.uri_to_bufnr(location.uri)
  vim.b[buffer].irlens_root = client.root_dir
  local window = vim.fn.bufwinid(buffer)
  if window == -1 then
    vim.cmd('rightbelow vsplit')
  else
    vim.api.nvim_set_current_win(window)
  end
  vim.lsp.util.show_document(location, client.offset_encoding)
end

local commands = {}

function commands.source()
  ask('irlens/sourceLocation', function(location, client)
    if not location then
      return say('this line has no source location')
    end
    show_beside(location, client)
  end)
end

function commands.ir()
  ask('irlens/irForSource', function(places, client)
    if #places == 0 then
      return say('the build has no IR for this line. Was it compiled, with -g?')
    elseif #places == 1 then
      return show_beside(places[1], client)
    end
    vim.ui.select(places, {
      prompt = "This line's code is in several functions:",
      format_item = function(place)
        return ('%s  (%s)'):format(place['function'], vim.fs.basename(vim.uri_to_fname(place.uri)))
      end,
    }, function(place)
      if place then
        show_beside(place, client)
      end
    end)
  end)
end

function commands.sites()
  local buffer, window = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()
  ask('irlens/sites', function(sites)
    if #sites == 0 then
      return say('this file allocates nothing')
    end
    local items = vim.tbl_map(function(site)
      return { bufnr = buffer, lnum = site.range.start.line + 1, text = ('[%s] %s'):format(site.storage, site.label) }
    end, sites)
    vim.fn.setloclist(window, {}, ' ', { title = 'Allocations', items = items })
    vim.fn.win_gotoid(window)
    vim.cmd.lopen()
  end)
end

function commands.verify()
  ask('irlens/verify', function() end) -- the findings arrive as diagnostics
end

---@param prefix string
---@return string[]
function M.complete(prefix)
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, prefix)
  end, vim.tbl_keys(commands))
  table.sort(names)
  return names
end

---@param name string
function M.run(name)
  if not commands[name] then
    return say(('no command "%s"; there are %s'):format(name, table.concat(M.complete(''), ', ')), vim.log.levels.ERROR)
  elseif name ~= 'ir' and vim.bo.filetype ~= 'llvm' then
    return say(('":Irlens %s" needs a .ll file'):format(name), vim.log.levels.ERROR)
  end
  commands[name]()
end

return M
