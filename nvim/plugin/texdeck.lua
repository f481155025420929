vim.api.nvim_create_user_command('Texdeck', function(command)
  require('texdeck.command').run(command.fargs)
end, {
  nargs = '+',
  desc = 'Generate Beamer slides from this paper',
  complete = function(word, line, cursor)
    return require('texdeck.command').complete(word, line:sub(1, cursor))
  end,
})
