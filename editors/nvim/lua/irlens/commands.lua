-- The subcommands of :Irlens.
local server = require('irlens.server')
local windows = require('irlens.windows')

local M = {}

local ask, say = server.ask, server.say
local NEED_IR = { read = true, sites = true, source = true, verify = true }

local commands = {
  costs = require('irlens.costs').toggle,
  ir = require('irlens.show_ir').run,
  read = require('irlens.reading').run,
  why = require('irlens.costs').explain,
}

function commands.source()
  ask('irlens/sourceLocation', function(location, client)
    if not location then
      return say('this line has no source location')
    end
    windows.jump_beside(location, client)
  end)
end

function commands.history()
  if vim.bo.modified and vim.bo.filetype ~= 'llvm' then
    return say('write the file first: it is to be compiled')
  end
  ask('irlens/history', function(history)
    windows.fill(windows.text_beside('history of ' .. history.title), vim.split(history.text, '\n'), '')
  end, { compile = false })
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
  elseif NEED_IR[name] and vim.bo.filetype ~= 'llvm' then
    return say(('":Irlens %s" needs a .ll file'):format(name), vim.log.levels.ERROR)
  end
  commands[name]()
end

return M
