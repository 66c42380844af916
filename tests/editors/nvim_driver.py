"""Drives real headless Neovim over its own RPC."""

from contextlib import contextmanager, suppress

import pynvim
from editor_tools import EDITORS, environment, position_of, wait_for

from support import ROOT

PLUGIN = ROOT / "editors" / "nvim"
NVIM = [str(EDITORS / "bin" / "nvim"), "-n", "-i", "NONE"]
WITH_PLUGIN = ["--clean", "--cmd", f"set runtimepath^={PLUGIN}"]

SCREEN = """
vim.cmd('redraw!')  -- hints are only placed when their lines are drawn
local rows = {}
for row = 1, vim.o.lines do
  local cells = {}
  for column = 1, vim.o.columns do cells[column] = vim.fn.screenstring(row, column) end
  rows[row] = table.concat(cells)
end
return table.concat(rows, '\\n')
"""

DECORATED = """
local name, buffer = ...
return vim.tbl_map(function(mark)
  local pieces = vim.tbl_map(function(piece) return piece[1] end, mark[4].virt_text or {})
  return { vim.api.nvim_buf_get_lines(buffer, mark[2], mark[2] + 1, true)[1], vim.trim(table.concat(pieces)) }
end, vim.api.nvim_buf_get_extmarks(buffer, vim.api.nvim_create_namespace(name), 0, -1, { details = true }))
"""


@contextmanager
def neovim(workspace, arguments=WITH_PLUGIN, with_server=True):
    variables = [
        f"{name}={value}"
        for name, value in environment(workspace.parent, with_server).items()
        if name in ("PATH", "LANG") or name.startswith("XDG_")
    ]
    command = ["env", *variables, *NVIM, "--embed", "--headless", "--cmd", f"cd {workspace}", *arguments]
    nvim = pynvim.attach("child", argv=command)
    try:
        nvim.command("set columns=240 lines=40 nomore nowrap")
        nvim.exec_lua("notices = {}; vim.notify = function(message) table.insert(notices, message) end")
        yield Editor(nvim)
        assert nvim.vvars["errmsg"] == ""
    finally:
        with suppress(EOFError):  # it exits before it answers
            nvim.quit()
        nvim.close()


class Editor:
    def __init__(self, nvim):
        self.nvim = nvim
        self.lua = nvim.exec_lua
        self.command = nvim.command

    def open(self, name, at):
        self.command(f"edit {name}")
        line, column = position_of("\n".join(self.nvim.current.buffer[:]), at)
        self.nvim.current.window.cursor = (line, column - 1)
        self.command("normal! zz")

    def screen(self):
        return self.lua(SCREEN)

    def expect_hint(self, code, hint):
        """Waits until the screen shows `hint` before `code` on one row."""
        wait_for(self.screen, lambda screen: any(hint in row.rpartition(code)[0] for row in screen.splitlines()))

    def decorated(self, namespace, buffer=0):
        """The text of each line that has a mark of that namespace, with the mark's own text."""
        return self.lua(DECORATED, namespace, buffer)

    def marked(self, buffer=0):
        return [line for line, _ in self.decorated("irlens.marks", buffer)]

    def configure(self, settings):
        self.lua(
            "vim.lsp.get_clients()[1]:notify(...)",
            "workspace/didChangeConfiguration",
            {"settings": {"irlens": settings}},
        )

    def trust(self, folder):
        self.lua("vim.secure.trust({ action = 'allow', bufnr = vim.fn.bufadd(...) })", str(folder))

    def hover(self):
        """The lines of the float that K opens."""
        self.nvim.input("K")
        window = wait_for(lambda: self.nvim.current.buffer.vars.get("lsp_floating_preview"))
        return self.lua("return vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(...), 0, -1, true)", window)

    def warnings(self):
        return self.lua("""return vim.tbl_map(
            function(found) return { line = found.lnum + 1, code = found.code, message = found.message } end,
            vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } }))""")

    def expect_notice(self, text):
        wait_for(lambda: "\n".join(self.lua("return notices")), lambda notices: text in notices)

    def health(self):
        self.command("checkhealth irlens")
        return wait_for(lambda: "\n".join(self.nvim.current.buffer[:]), lambda report: "buildDirectory" in report)
