-- Shows the deck, and applies the server's edits to it.

local M = {}

--- Opens the deck in a split, unless it is in view. The cursor stays in the paper.
function M.open(uri)
  local buffer = vim.uri_to_bufnr(uri)
  if vim.fn.bufwinid(buffer) == -1 then
    vim.bo[buffer].buflisted = true
    local window = vim.api.nvim_open_win(buffer, false, { split = 'right' })
    -- The frames are what the author came for, not the preamble.
    vim.api.nvim_win_call(window, function()
      if vim.fn.line('.') == 1 and vim.fn.search([[^\\begin{document}]]) > 0 then
        vim.cmd('normal! zt')
      end
    end)
  end
  vim.cmd.checktime(tostring(buffer))
end

--- Neovim's own handler says "applied" when it drops an outdated edit, and does not check
--- the first version at all. An honest answer makes the server merge what was just typed.
function M.apply_edit(err, params, context)
  local document = params.edit.documentChanges[1].textDocument
  local buffer = vim.uri_to_bufnr(document.uri)
  if vim.lsp.util.buf_versions[buffer] ~= document.version then
    return { applied = false }
  end
  local unsaved = vim.bo[buffer].modified
  -- Setting this option ends the undo step, so that `u` takes back the update alone.
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd('let &g:undolevels = &g:undolevels')
  end)
  local answer = vim.lsp.handlers['workspace/applyEdit'](err, { edit = params.edit }, context)
  -- Saving is ours to do if all of the buffer's changes are ours.
  if not unsaved then
    vim.api.nvim_buf_call(buffer, function()
      vim.cmd('silent! update')
    end)
  end
  return answer
end

return M
