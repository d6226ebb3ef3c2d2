-- Opens a file with Neovim's own LSP client and prints, as JSON, what a person
-- would see of its one finding, before and after replacing that line unsaved.
local file, replacement = arg[1], arg[2]

local function await(what, condition)
  assert(vim.wait(120000, condition, 10), "gave up waiting for " .. what)
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

vim.lsp.config("pathrule", { cmd = { "pathrule", "lsp" }, root_markers = { ".pathrule" } })
vim.lsp.enable("pathrule")
vim.cmd.edit(file)
await("a diagnostic", function() return #errors() > 0 end)

local seen = { errors = {} }
for _, d in ipairs(errors()) do
  table.insert(seen.errors, {
    line = d.lnum + 1,
    text = vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1],
    source = d.source,
    code = d.code,
    message = d.message,
  })
end

local first = errors()[1]
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col })
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
seen.hover = assert(client:request_sync("textDocument/hover", position, 120000, 0)).result.contents.value

vim.api.nvim_buf_set_lines(0, first.lnum, first.lnum + 1, true, { replacement })
await("the diagnostic to clear", function() return #errors() == 0 end)

client:stop()
await("the server to exit", function() return vim.lsp.get_client_by_id(client.id) == nil end)
io.stdout:write(vim.json.encode(seen))
