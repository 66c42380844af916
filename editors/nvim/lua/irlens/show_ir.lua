-- From a source line to its IR: in a build, or else compiled for the purpose, and again on each save.
local server = require('irlens.server')
local windows = require('irlens.windows')

local M = {}

local landings = 0

--- Moves the listing's window to its own among the places, in the function `name` if that has one. Keeps the focus.
local function land(listing, places, name)
  local own = vim.tbl_filter(function(place)
    return vim.uri_to_bufnr(place.uri) == listing
  end, places)
  local place = vim.iter(own):find(function(each)
    return each['function'] == name
  end) or own[1]
  local window = vim.fn.bufwinid(listing)
  if place and window ~= -1 then
    landings = landings + 1
    vim.api.nvim_win_call(window, function()
      vim.cmd(('normal! %dGzz'):format(place.range.start.line + 1))
      -- Neovim itself sends this only for the window that has the focus, and `:Irlens read` follows it.
      vim.api.nvim_exec_autocmds('CursorMoved', { buffer = listing, modeline = false })
    end)
    windows.mark(listing, place.lines)
  end
end

--- Finds the code of the source's cursor in the new build. Nobody asked, so a failure is silent.
local function find_again(source, listing, name)
  server.reload(source)
  local window = vim.fn.bufwinid(source)
  local client = vim.lsp.get_clients({ name = 'irlens', bufnr = listing })[1]
  if not client or window == -1 or vim.bo[source].modified or vim.fn.bufwinid(listing) == -1 then
    return
  end
  local params = vim.lsp.util.make_position_params(window, client.offset_encoding)
  local landed, tick = landings, vim.b[listing].changedtick
  client:request('irlens/irForSource', vim.tbl_extend('force', params, { compile = false }), function(_, places)
    if places and landed == landings and vim.api.nvim_buf_is_loaded(listing) and tick == vim.b[listing].changedtick then
      land(listing, places, name)
    end
  end)
end

--- After a rebuild, the marks and the cursor would be on other code.
local function follow_rebuilds(source, listing, place)
  vim.api.nvim_create_autocmd('BufReadPost', {
    group = vim.api.nvim_create_augroup('irlens.marks.' .. listing, {}),
    buffer = listing,
    callback = function()
      windows.mark(listing, {})
      local landed = landings
      vim.schedule(function()
        if not place.compiled and landed == landings then
          find_again(source, listing, place['function'])
        end
      end)
    end,
  })
end

--- For as long as a window shows the listing.
local function compile_on_save(source, listing, name)
  local function follow(places)
    server.reload(listing)
    land(listing, places, name)
  end
  vim.api.nvim_create_autocmd('BufWritePost', {
    group = vim.api.nvim_create_augroup('irlens.compile.' .. source, {}),
    buffer = source,
    callback = function()
      if vim.fn.win_findbuf(listing)[1] then
        server.ask('irlens/irForSource', follow, { compile = false })
      end
    end,
  })
end

function M.run()
  local source = vim.api.nvim_get_current_buf()
  if vim.bo[source].modified then
    return server.say('write the file first: the IR is of the file on disk')
  end
  server.ask('irlens/irForSource', function(places, client)
    local function show(place)
      if not place then
        return
      end
      local listing = windows.jump_beside(place, client)
      land(listing, { place })
      follow_rebuilds(source, listing, place)
      if place.compiled then
        compile_on_save(source, listing, place['function'])
      end
    end
    if #places == 0 then
      return server.say('the build has no IR for this line. It may have been optimised away')
    elseif #places == 1 then
      return show(places[1])
    end
    vim.ui.select(places, {
      prompt = "This line's code is in several places:",
      format_item = function(place)
        return ('%s  (%s:%d, %d of its lines)'):format(place['function'], place.module, place.range.start.line + 1, #place.lines)
      end,
    }, show)
  end, { compile = false })
end

return M
