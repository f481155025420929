-- There are no root markers: the server finds each paper's root file, and one process
-- (with one copy of the models) serves them all.

---@type vim.lsp.Config
return {
  cmd = { 'texdeck', 'serve', '--stdio' },
  filetypes = { 'tex', 'plaintex', 'bib' },
  capabilities = { workspace = { workspaceEdit = { documentChanges = true } } },
  commands = {
    -- Lenses and code actions get the same progress and messages as :Texdeck.
    ['texdeck.generateSlides'] = function(command)
      require('texdeck.generate').run(command.arguments[1])
    end,
  },
  handlers = {
    ['workspace/applyEdit'] = function(...)
      return require('texdeck.deck').apply_edit(...)
    end,
  },
  on_exit = function(code, signal, id)
    -- A server that never started is reported by the command that wanted it.
    if (vim.lsp.get_client_by_id(id) or {}).server_info then
      vim.schedule(function()
        require('texdeck.generate').on_exit(code, signal, id)
      end)
    end
  end,
}
