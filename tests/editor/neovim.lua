-- Edits a copy of game/ in Neovim, through Neovim's own client. test_clients.py has run the manual's set-up first.

local function wait_for(what, holds)
  assert(vim.wait(10000, holds, 10), "gave up waiting for " .. what)
end

local function put_cursor_on(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end

local function ask(method)
  local _, answer = next(vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(), 30000))
  return answer.result
end

local function has_line(buffer, line)
  return vim.tbl_contains(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), line)
end

local function edit()
  vim.cmd("edit border.rules")
  local rules = vim.api.nvim_get_current_buf()
  wait_for("the server", function()
    local _, client = next(vim.lsp.buf_get_clients(rules))
    return client and client.initialized
  end)

  -- A slip after wide characters is marked in its place, and its quick fix mends it.
  vim.api.nvim_buf_set_lines(rules, 16, 17, true, { '  "🐎 élan":+self.shok' })
  wait_for("an error", function() return #vim.diagnostic.get(rules) == 1 end)
  local problem = vim.diagnostic.get(rules)[1]
  assert(vim.fn.getline(17):sub(problem.col + 1, problem.end_col) == "shok")
  vim.ui.select = function(choices, _, choose) choose(choices[1]) end
  put_cursor_on("shok")
  vim.lsp.buf.code_action()
  wait_for("the fix", function() return #vim.diagnostic.get(rules) == 0 end)

  vim.lsp.buf.formatting_sync(nil, 30000)
  assert(has_line(rules, '  "🐎 élan": + self.shock') and has_line(rules, '  "mud":     - 1 when sky == rain'))

  vim.api.nvim_buf_set_lines(rules, 30, 30, true, { "  if shock(b. " })
  vim.fn.cursor(31, 14)
  local words = vim.tbl_map(function(item) return item.word end,
    vim.lsp.util.text_document_completion_list_to_complete_items(ask("textDocument/completion"), ""))
  assert(table.concat(words, " ") == "name shock men tags")
  assert(ask("textDocument/signatureHelp").signatures[1].label:find("^shock%(self"))
  vim.api.nvim_buf_set_lines(rules, 30, 31, true, {})

  put_cursor_on("d6")
  assert(ask("textDocument/hover").contents.value:find("mean 3.5"))

  vim.lsp.codelens.refresh()
  wait_for("lenses", function() return #vim.lsp.codelens.get(rules) == 4 end)
  assert(vim.lsp.codelens.get(rules)[4].command.title == "✓ passes")

  put_cursor_on("horse_guard")
  vim.lsp.buf.rename("iron_riders")
  wait_for("the rename", function() return vim.fn.search("iron_riders", "n") > 0 end)
  put_cursor_on("iron_riders")
  wait_for("the sheet's new text", function() return ask("textDocument/definition") end)
  vim.lsp.buf.definition()
  wait_for("the sheet", function() return vim.fn.expand("%:t") == "troops.csv" end)
  assert(vim.fn.getline(".") == 'Iron Riders,3,,"mounted, hardy"')
  vim.cmd("wall")
end

local worked, why = xpcall(edit, debug.traceback)
if not worked then io.stderr:write(why, "\n") end
vim.cmd(worked and "qall!" or "cquit")
