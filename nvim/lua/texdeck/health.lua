-- :checkhealth texdeck

local server = require('texdeck.server')

local M = {}

local function run(program, ...)
  local result = vim.system({ program, ... }, { text = true }):wait()
  return vim.trim(result.stdout .. result.stderr), result.code == 0
end

local function check_server(program)
  if vim.fn.executable(program) == 0 then
    return vim.health.error(program .. ' was not found.', server.remedy)
  end
  local answer, ran = run(program, '--version')
  local problem = not ran and answer or server.mismatch(answer:match('%d%S*'))
  if problem then
    return vim.health.error(problem, server.remedy)
  end
  vim.health.ok(('%s at %s'):format(answer, vim.fn.exepath(program)))
  vim.health.start('texdeck doctor')
  vim.health.info((run(program, 'doctor')))
end

function M.check()
  vim.health.start('texdeck')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or newer is needed.')
  end
  if #vim.lsp.get_clients({ name = 'texdeck' }) > 0 then
    vim.health.ok('The server is running.')
  else
    vim.health.info("The server starts with a .tex file, after vim.lsp.enable('texdeck').")
  end
  check_server(vim.lsp.config.texdeck.cmd[1])
end

return M
