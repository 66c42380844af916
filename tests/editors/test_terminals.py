"""Neovim and Helix as they draw themselves in a terminal."""

import io
import subprocess

import pytest
from editor_tools import EDITORS, TIMEOUT, documented, environment, retry, screenshot, wait_for
from nvim_driver import NVIM, WITH_PLUGIN
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

PAGE = "<pre style=\"font: 13px/15px 'DejaVu Sans Mono'; width: fit-content; background: {background}\">{code}</pre>"
COLUMNS = 100


class Terminal:
    def __init__(self, workspace):
        self.workspace = workspace

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self.workspace.parent / "tmux", *arguments]
        variables = environment(self.workspace.parent) | {"COLORTERM": "truecolor"}
        return subprocess.check_output(command, cwd=self.workspace, env=variables, text=True)

    def start(self, *command):
        self.tmux("new-session", "-d", "-x", str(COLUMNS), "-y", "36", *command)

    def expect(self, text, timeout=TIMEOUT):
        wait_for(lambda: self.tmux("capture-pane", "-p"), lambda screen: text in screen, timeout)

    def picture(self, browser, name):
        console = Console(record=True, width=COLUMNS, file=io.StringIO(), color_system="truecolor")
        console.print(Text.from_ansi(self.tmux("capture-pane", "-p", "-e", "-N").rstrip("\n")), soft_wrap=True)
        with browser.new_page() as page:
            page.set_content(console.export_html(theme=MONOKAI, inline_styles=True, code_format=PAGE))
            screenshot(page.locator("pre"), name)


@pytest.fixture
def terminal(workspace):
    terminal = Terminal(workspace)
    yield terminal
    terminal.tmux("kill-server")


def test_neovim(terminal, browser):
    looks = "+set termguicolors number winborder=rounded"
    terminal.start(*NVIM, *WITH_PLUGIN, looks, "+call search('%16 = call') | normal! zz", "grid.O0.ll")
    terminal.expect("g->cells = cell_t[nx*ny]")
    terminal.tmux("send-keys", "K")
    terminal.expect("calloc(nx * ny")
    terminal.picture(browser, "neovim")


def test_helix_with_the_documented_lines(terminal, workspace):
    folder = workspace.parent / "config" / "helix"
    folder.mkdir(parents=True)
    for name, text in zip(["languages.toml", "config.toml"], documented("Helix"), strict=True):
        (folder / name).write_text(text)
    terminal.start(EDITORS / "bin" / "hx", "grid.O0.ll:32:4")
    terminal.expect("@calloc(")

    def hints_after_a_key():  # Helix asks for them only in the pause after a key, once the server is up
        terminal.tmux("send-keys", "_")  # Escape could garble the terminal's replies into commands that edit.
        terminal.expect("g->cells = cell_t[nx*ny]", timeout=2)

    retry(hints_after_a_key)
    terminal.tmux("send-keys", "Space", "k")
    terminal.expect("calloc(nx * ny")
