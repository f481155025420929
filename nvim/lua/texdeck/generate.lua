-- Runs the server's command with progress, and shows what came of it.

local deck = require('texdeck.deck')
local server = require('texdeck.server')

local M = {}

local COMMAND = 'texdeck.generateSlides'
local SIGTERM = 15

--- The request in flight: its client, id, progress listener and closing words.
local running

function M.complain(message)
  vim.notify('texdeck: ' .. message, vim.log.levels.ERROR)
end

local function finish()
  local job = running
  running = nil
  vim.api.nvim_del_autocmd(job.listener)
  vim.api.nvim_echo({ { '' } }, false, {})
  return job
end

local function show_progress(step)
  local share = step.percentage and (' %d%%'):format(step.percentage) or ''
  local line = ('texdeck: %s%s'):format(step.message or step.title, share)
  -- A line that wraps would stop for a key press.
  vim.api.nvim_echo({ { vim.fn.strcharpart(line, 0, vim.v.echospace) } }, false, {})
end

local function listen(job, token)
  return vim.api.nvim_create_autocmd('LspProgress', {
    callback = function(event)
      local params = event.data.params
      if params.token ~= token then
        return
      elseif params.value.kind == 'end' then
        job.summary = params.value.message
      else
        show_progress(params.value)
      end
    end,
  })
end

--- Shows a failure. Where the server offers remedies, asks again with the one chosen.
local function explain(failure, request)
  local remedies = type(failure.data) == 'table' and failure.data.remedies or {}
  if #remedies == 0 then
    return M.complain(failure.message)
  end
  vim.ui.select(remedies, {
    prompt = failure.message,
    format_item = function(remedy)
      return remedy.title
    end,
  }, function(remedy)
    if remedy then
      M.run(vim.tbl_extend('force', request, remedy.arguments))
    end
  end)
end

---@param request table The argument of texdeck.generateSlides.
function M.run(request)
  if running then
    return M.complain('Slides are being generated. Wait, or run :Texdeck cancel.')
  end
  local client, problem = server.connect()
  if not client then
    return M.complain(problem)
  end
  local token = 'texdeck-' .. vim.uv.hrtime()
  local call = { command = COMMAND, arguments = { request }, workDoneToken = token }
  local job = { client = client }
  job.listener = listen(job, token)
  running = job
  job.id = select(2, client:request('workspace/executeCommand', call, function(failure, answer)
    if running ~= job then
      return
    end
    finish()
    if failure then
      return explain(failure, request)
    end
    deck.open(answer.uri)
    vim.notify('texdeck: ' .. job.summary)
  end))
end

function M.cancel()
  if not running then
    return vim.notify('texdeck: Nothing is running.')
  end
  local job = finish()
  job.client:cancel_request(job.id)
  vim.notify('texdeck: Cancelled.')
end

function M.on_exit(code, signal, id)
  local interrupted = running and running.client.id == id and finish()
  if interrupted or code ~= 0 or (signal ~= 0 and signal ~= SIGTERM) then
    M.complain('The server stopped. :Texdeck generate starts it again.')
  end
end

return M
