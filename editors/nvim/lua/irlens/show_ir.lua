-- From a source line to its IR: in a build, or else compiled for the purpose, and again on each save.
local server = require('irlens.server')
local windows = require('irlens.windows')

local M = {}

local function mark(listing, place)
  windows.mark(listing, place.lines)
  vim.api.nvim_create_autocmd('BufReadPost', { -- After a rebuild they would be on other code.
    group = vim.api.nvim_create_augroup('irlens.marks.' .. listing, {}),
    buffer = listing,
    callback = function()
      windows.mark(listing, {})
    end,
  })
end

--- For as long as a window shows the listing.
local function compile_on_save(source, listing)
  local function follow(places)
    server.reload(listing)
    local window = vim.fn.bufwinid(listing)
    for _, place in ipairs(window ~= -1 and places or {}) do
      if vim.uri_to_bufnr(place.uri) == listing then
        vim.fn.win_execute(window, tostring(place.range.start.line + 1))
        return mark(listing, place)
      end
    end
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
      mark(listing, place)
      if place.compiled then
        compile_on_save(source, listing)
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
