-- Parses and completes :Texdeck. The server checks the options.

local generate = require('texdeck.generate')
local options = require('texdeck.options')

local M = {}

local SUBCOMMANDS = { 'generate', 'cancel' }
local BOOLEANS = { ['true'] = true, ['false'] = false }

--- Turns `maxSlides=12`, or `--max-slides=12`, into a name and a value. A name alone is true.
local function parse(word)
  local name, text = word:match('^%-*([^=]*)=?(.*)$')
  name = name:gsub('%-(%l)', string.upper)
  if not word:find('=') then
    return name, true
  elseif BOOLEANS[text] ~= nil then
    return name, BOOLEANS[text]
  end
  return name, text:match('^%d+$') and tonumber(text) or text
end

function M.run(words)
  if words[1] == 'cancel' then
    return generate.cancel()
  elseif words[1] ~= 'generate' then
    return generate.complain('Use :Texdeck generate [option=value ...] or :Texdeck cancel.')
  elseif vim.api.nvim_buf_get_name(0) == '' or vim.bo.buftype ~= '' then
    return generate.complain('Save the paper first: its slides are written beside it.')
  end
  local request = { uri = vim.uri_from_bufnr(0) }
  for index = 2, #words do
    local name, value = parse(words[index])
    request[name] = value
  end
  generate.run(request)
end

local function candidates(word, line)
  if not line:match('^%s*%S+%s+%S+%s') then
    return SUBCOMMANDS
  elseif not line:match('^%s*%S+%s+generate%s') then
    return {}
  end
  local name = word:match('^(%w+)=')
  if name then
    return vim.tbl_map(function(value)
      return name .. '=' .. value
    end, options[name] or {})
  end
  local names = vim.tbl_map(function(option)
    return option .. '='
  end, vim.tbl_keys(options))
  table.sort(names)
  return names
end

function M.complete(word, line)
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, word)
  end, candidates(word, line))
end

return M
