-- The scenes of test_neovim.py. Run as `nvim -l neovim.lua SCENE ARGUMENT...`, by the paper.

local notices = {}
vim.notify = function(message)
  -- Neovim reports a server's exit code by itself.
  if not vim.startswith(message, 'Client texdeck quit') then
    table.insert(notices, message)
  end
end

local function wait(what, condition)
  assert(vim.wait(90000, condition, 10), 'Waited in vain for ' .. what)
end

local function holds(text, piece)
  assert(text:find(piece, 1, true), ('%q lacks %q'):format(text, piece))
end

--- Runs an action and gives the one notice that it ends with.
local function notice_of(action)
  notices = {}
  action()
  wait('a notice', function()
    return #notices > 0
  end)
  vim.wait(100)
  assert(#notices == 1, table.concat(notices, '\n'))
  return notices[1]
end

local function generate(options)
  return notice_of(function()
    vim.cmd('Texdeck generate engine=rules ' .. (options or ''))
  end)
end

local function text_of(name)
  return table.concat(vim.fn.getbufline(name, 1, '$'), '\n')
end

local function go_to(name, pattern)
  assert(vim.fn.win_gotoid(vim.fn.bufwinid(name)) == 1, name .. ' is not in view')
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, name .. ' lacks ' .. pattern)
end

local function revise_finding()
  go_to('results.tex', '12 percent')
  vim.cmd('substitute/12/15/')
end

--- The process id of the child with this name. Neovim's own list lacks those of other threads.
local function child(parent, name)
  local script = 'import psutil\nfor it in psutil.Process(%d).children():\n'
    .. '  if it.name() == "%s": print(it.pid)'
  return tonumber(vim.fn.system({ 'python', '-c', script:format(parent, name) }))
end

local scenes = {}

function scenes.loop(mine)
  local shown, echo = {}, vim.api.nvim_echo
  vim.api.nvim_echo = function(chunks, ...)
    table.insert(shown, chunks[1][1])
    return echo(chunks, ...)
  end
  vim.cmd.edit('results.tex')
  holds(generate(), 'slides.tex')
  holds(table.concat(shown), 'texdeck: Reading the paper')
  assert(vim.fn.expand('%:t') == 'results.tex' and vim.fn.winnr('$') == 2)

  go_to('slides.tex', '\\\\item .*12 percent')
  vim.fn.append('.', mine)
  revise_finding()
  wait('the stale warning', function()
    local warning = vim.diagnostic.get(vim.fn.bufnr('slides.tex'))[1]
    return warning and warning.code == 'stale'
  end)
  holds(generate(), '1 stale')
  holds(text_of('slides.tex'), mine)
  assert(vim.fn.winnr('$') == 2)
  vim.cmd.wall()
end

function scenes.features()
  vim.cmd.edit('results.tex')
  generate()
  go_to('slides.tex', '\\\\item .*12 percent')
  local before = text_of('slides.tex')
  vim.lsp.buf.hover()
  wait('the hover', function()
    return vim.b.lsp_floating_preview
  end)
  holds(text_of(vim.fn.winbufnr(vim.b.lsp_floating_preview)), 'the yield by 12 percent.')

  vim.lsp.buf.definition()
  wait('the jump', function()
    return vim.fn.expand('%:t') == 'results.tex'
  end)
  assert(vim.startswith(vim.fn.getline('.'):sub(vim.fn.col('.')), 'Night watering'))
  vim.cmd.buffer('slides.tex')

  -- The command comes from another buffer, before Neovim would have reported this edit.
  revise_finding()
  go_to('slides.tex', '\\\\item .*12 percent')
  generate()
  holds(vim.fn.getline('.'), '15 percent')
  assert(not vim.bo.modified, 'An update to a saved deck is saved.')
  vim.cmd.undo()
  assert(text_of('slides.tex') == before, 'One undo takes back the update.')

  notice_of(function()
    vim.lsp.buf.code_action({ apply = true, filter = function(action)
      return action.title == 'Regenerate this frame'
    end })
  end)
  holds(text_of('slides.tex'), '15 percent')

  vim.cmd.write()
  vim.fn.writefile({ '% From a co-author' }, 'slides.tex', 'a')
  generate()
  holds(text_of('slides.tex'), '% From a co-author')
end

function scenes.guidance()
  local function completes(line, expected)
    local found = vim.fn.getcompletion(line, 'cmdline')
    assert(vim.deep_equal(found, expected), vim.inspect(found))
  end
  completes('Texdeck ', { 'generate', 'cancel' })
  completes('Texdeck generate pdf=true m', { 'maxSlides=', 'minSlides=', 'minutes=' })
  completes('Texdeck generate engine=c', { 'engine=classifier' })

  vim.fn.mkdir('doc')
  vim.uv.fs_copyfile(vim.api.nvim_get_runtime_file('doc/texdeck.txt', false)[1], 'doc/texdeck.txt')
  vim.cmd.helptags('doc')
  holds(table.concat(vim.fn.readfile('doc/tags')), ':Texdeck-generate')

  vim.cmd.checkhealth('texdeck')
  wait('the health report', function()
    return text_of('%'):find('texdeck doctor')
  end)
  holds(text_of('%'), 'OK texdeck ')
  assert(not text_of('%'):find('ERROR') and not text_of('%'):find('Traceback'), text_of('%'))
end

function scenes.choices()
  local wanted = { 'thesis.tex', 'Replace it and keep a backup' }
  vim.ui.select = function(items, options, choose)
    local title = table.remove(wanted, 1)
    choose(vim.iter(items):find(function(item)
      return options.format_item(item) == title
    end))
  end
  vim.cmd.edit('results.tex')
  generate()
  assert(#wanted == 0)
end

function scenes.obstacles(python, other_server)
  holds(generate(), 'Save the paper first')
  local cmd = vim.lsp.config.texdeck.cmd
  vim.lsp.enable('texdeck', false)
  vim.cmd.edit('paper.tex')

  vim.lsp.config('texdeck', { cmd = { 'no-such-texdeck' } })
  holds(generate(), 'no-such-texdeck was not found')
  vim.lsp.config('texdeck', { cmd = { python, '-c', 'raise SystemExit(3)' } })
  holds(generate(), ':checkhealth texdeck')
  vim.lsp.config('texdeck', { cmd = { python, '-c', other_server } })
  holds(generate(), 'is version 9.9.0')
  vim.lsp.config('texdeck', { cmd = cmd })
  holds(generate('maxSlides=many'), 'whole number')

  local server = child(vim.fn.getpid(), 'texdeck')
  holds(notice_of(function()
    vim.cmd('Texdeck generate engine=rules')
    vim.uv.kill(server, 'sigkill')
  end), 'The server stopped')
  vim.lsp.config('texdeck', { settings = { texdeck = { output = 'talk.tex' } } })
  holds(generate(), 'talk.tex')
  vim.lsp.config('texdeck', { settings = { texdeck = { output = 'other.tex' } } })
  holds(generate(), 'other.tex')
end

function scenes.endless(endless)
  vim.cmd.edit('paper.tex')
  generate()
  go_to('slides.tex', '^\\\\end{frame}')
  vim.fn.append(vim.fn.line('.') - 1, endless)
  local server = child(vim.fn.getpid(), 'texdeck')
  local function start_tex()
    vim.cmd('Texdeck generate pdf=true')
    local tex
    wait('TeX to start', function()
      tex = child(server, 'pdflatex')
      return tex
    end)
    return tex
  end

  start_tex()
  holds(generate(), 'Wait, or run :Texdeck cancel')
  holds(notice_of(function()
    vim.cmd('Texdeck cancel')
  end), 'Cancelled')
  wait('TeX to stop', function()
    return not child(server, 'pdflatex')
  end)
  io.stdout:write(server, ' ', start_tex())
  vim.cmd('quitall!')
end

vim.lsp.enable('texdeck')
scenes[arg[1]](unpack(arg, 2))
