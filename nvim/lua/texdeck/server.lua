-- Finds or starts the language server.

local M = {}

--- Servers whose version begins so understand this folder.
M.series = '0.1'
M.remedy = 'Run `pip install .` in the checkout that this folder came from, '
  .. 'or set cmd with vim.lsp.config().'

local START_MILLISECONDS = 30000

--- Why a server of this version will not do, or nil if it will.
function M.mismatch(version)
  if (version or ''):match('^%d+%.%d+') ~= M.series then
    return ('The server is version %s, and this plugin needs %s.'):format(version, M.series)
  end
end

--- Every buffer is attached, so that a restarted server sees all unsaved text again.
local function start(config)
  local id
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local wanted = vim.list_contains(config.filetypes, vim.bo[buffer].filetype)
    if wanted and vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].buftype == '' then
      if not vim.bo[buffer].modified then
        vim.cmd('silent! checktime ' .. buffer) -- Git or the command line may have changed it.
      end
      id = vim.lsp.start(config, { bufnr = buffer }) or id
    end
  end
  return id and vim.lsp.get_client_by_id(id)
end

--- The running client, or nil and a message with the remedy.
function M.connect()
  local config = vim.lsp.config.texdeck
  if type(config.cmd) == 'table' and vim.fn.executable(config.cmd[1]) == 0 then
    return nil, ('%s was not found. %s'):format(config.cmd[1], M.remedy)
  end
  local client = start(config)
  if not client then
    return nil, 'Open a .tex file of the paper, then try again.'
  end
  vim.wait(START_MILLISECONDS, function()
    return client.initialized or client:is_stopped()
  end)
  if not client.initialized then
    return nil, 'The server did not start. Run :checkhealth texdeck.'
  end
  local mismatch = M.mismatch((client.server_info or {}).version)
  if mismatch then
    client:stop()
    return nil, mismatch .. ' ' .. M.remedy
  end
  -- Besides bringing changed settings, this makes Neovim send the latest edits of all buffers.
  client.settings = config.settings or client.settings
  client:notify('workspace/didChangeConfiguration', { settings = client.settings })
  return client
end

return M
