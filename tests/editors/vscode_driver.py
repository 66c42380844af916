"""Drives real VS Code (code-server) in Chromium, with the built extension installed."""

import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from editor_tools import EDITORS, TIMEOUT, environment, position_of, retry, wait_for
from playwright.sync_api import expect

from support import ROOT

VSIX = ROOT / "editors" / "vscode" / "irlens.vsix"
QUIET = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.activityBar.location": "hidden",
    "workbench.colorTheme": "Dark Modern",
    "workbench.enableExperiments": False,
    "workbench.tips.enabled": False,
    "workbench.quickOpen.closeOnFocusLost": False,  # an editor that is slow to open takes the focus late
    "window.commandCenter": False,
    "chat.disableAIFeatures": True,
    "telemetry.telemetryLevel": "off",
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "editor.fontFamily": "DejaVu Sans Mono",
    "editor.fontSize": 13,
}

MARKED = """group => {
    const isMark = (overlay) => overlay.querySelector("[class*=TextEditorDecorationType]");
    const tops = [...group.querySelectorAll(".view-overlays > div")].filter(isMark).map((each) => each.style.top);
    const lines = [...group.querySelectorAll(".view-line")].filter((line) => tops.includes(line.style.top));
    return lines.map((line) => line.textContent.replace(/\\s+/g, " ")).join("\\n");
}"""


@contextmanager
def vscode(browser, workspace, *, with_server=True, trusted=True, settings=None, extensions=(), vsix=VSIX):
    """VS Code on `workspace`. `extensions` are further ones, each a manifest and its script."""
    home = workspace.parent / "vscode"
    (home / "data" / "User").mkdir(parents=True, exist_ok=True)
    (home / "data" / "User" / "settings.json").write_text(json.dumps(QUIET))
    write_settings(workspace, settings or {})
    for manifest, script in extensions:
        folder = home / "extensions" / manifest["name"]
        folder.mkdir(parents=True)
        common = {"version": "1.0.0", "engines": {"vscode": "^1.91.0"}, "main": "main.js", "activationEvents": []}
        (folder / "package.json").write_text(json.dumps(common | manifest))
        (folder / "main.js").write_text(script)
    # Without VSCODE_CLI, VS Code takes PATH from a login shell.
    variables = environment(home, with_server) | {"EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1"}
    with code_server(home, variables, trusted, vsix) as port, browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(TIMEOUT * 1000)
        page.set_viewport_size({"width": 1366, "height": 768})
        page.goto(f"http://127.0.0.1:{port}/?{urlencode({'folder': workspace})}")
        expect(page.locator(".explorer-folders-view")).to_contain_text(next(workspace.glob("*.c")).name)
        yield Window(page, workspace)


@contextmanager
def code_server(home, variables, trusted, vsix):
    code = [EDITORS / "bin" / "node", EDITORS / "share" / "code-server" / "out" / "node" / "entry.js"]
    code += ["--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    subprocess.run([*code, "--install-extension", vsix, "--force"], env=variables, check=True)
    flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"]
    flags += ["--disable-proxy", "--disable-getting-started-override"]
    flags += ["--disable-workspace-trust"] if trusted else []
    log = home / "code-server.log"
    with log.open("w") as output:
        process = subprocess.Popen([*code, *flags], env=variables, stdout=output, stderr=output, start_new_session=True)
    try:
        yield wait_for(lambda: re.search(r"listening on http://127\.0\.0\.1:(\d+)", log.read_text()))[1]
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def write_settings(workspace, settings):
    (workspace / ".vscode").mkdir(exist_ok=True)
    (workspace / ".vscode" / "settings.json").write_text(json.dumps(settings))


class Window:
    def __init__(self, page, workspace):
        self.page = page
        self.workspace = workspace
        self.group = page.locator(".editor-group-container.active")
        self.tab = self.group.locator(".tab.active")
        self.text = self.group.locator(".editor-instance .view-lines")
        self.cursor = page.locator('[id="status.editor.selection"]')
        self.notifications = page.locator(".notifications-toasts")
        self.other_group = page.locator(".editor-group-container:not(.active)")
        self.status = page.locator('[id="irlens.irlens.status"]')
        self.view = page.frame_locator("iframe.webview.ready").frame_locator("#active-frame")
        self.choices = page.locator(".quick-input-list .monaco-list-row:visible")
        self.input = page.locator(".quick-input-box input")

    def press_until(self, keys, shown):
        """VS Code drops a key that comes too early, or cancels its request: so press again until it works."""

        def attempt():
            for key in keys:
                self.page.keyboard.press(key)
            try:
                expect(shown).to_be_visible(timeout=3000)
            except AssertionError:
                self.page.keyboard.press("Escape")
                raise

        retry(attempt)
        return shown

    def type_in_palette(self, text):
        self.press_until(["F1"], self.input).fill(text)

    def choose(self, text):
        self.choices.filter(has_text=text).first.click()
        self.page.mouse.move(0, 0)  # or it would rest on whatever lay under the list

    def run(self, title):
        self.type_in_palette(f">{title}")
        self.choose(title)

    def open(self, name, at=None):
        self.type_in_palette(str(self.workspace / name))
        self.choose(Path(name).name)
        expect(self.tab).to_contain_text(Path(name).name)
        if at:
            self.go_to(name, at)

    def go_to(self, name, needle):
        self.go_to_line(*position_of((self.workspace / name).read_text(), needle))

    def go_to_line(self, line, column=1):
        expect(self.cursor).to_be_visible()
        self.type_in_palette(f":{line}:{column}")
        expect(self.choices).to_contain_text(f"line {line}")
        self.input.press("Enter")
        expect(self.cursor).to_have_text(f"Ln {line}, Col {column}")

    def expect_cursor(self, name, needle):
        line, _ = position_of((self.workspace / name).read_text(), needle)
        expect(self.tab).to_contain_text(name)
        expect(self.cursor).to_contain_text(f"Ln {line},")

    def line(self, text):
        return self.page.locator(".editor-instance .view-line").filter(has_text=text)

    def hint(self, text):
        """The hint on the line that holds `text`."""
        return self.line(text).locator("[class*=dyn-rule]")

    def expect_hint(self, text, hint):
        """Long hints are drawn in several pieces, so this reads the whole line."""
        expect(self.hint(text).first).to_be_attached()
        expect(self.line(text)).to_contain_text(hint)

    def beside(self, text):
        """What a decoration shows after the line that holds `text`."""
        content = "each => getComputedStyle(each, '::after').content"
        return self.line(text).locator("[class*=ced-]").evaluate_all(f"all => all.map({content}).join('')")

    def marked(self, group=None):
        """The lines of an editor that are marked as matching the cursor's line in the other."""
        return (group or self.group).evaluate(MARKED)

    def hover(self):
        return self.press_until(
            ["Control+k", "Control+i"], self.page.locator(".monaco-hover:visible .markdown-hover").first
        )

    def clear(self):
        """Leaves nothing for the next test."""
        self.page.keyboard.press("Escape")
        self.configure({})
        self.run("View: Close All Editor Groups")
        self.run("Notifications: Clear All Notifications")
        expect(self.page.locator(".tabs-container .tab")).to_have_count(0)

    def configure(self, settings):
        write_settings(self.workspace, settings)

    def click_notification(self, button):
        self.notifications.get_by_role("button", name=button, exact=True).click()
