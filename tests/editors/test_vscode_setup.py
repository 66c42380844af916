"""How the extension finds, installs and restarts its server."""

import io
import json
import zipfile

from editor_tools import wait_for, write_project_with_a_spy_for_a_compiler, write_spy
from playwright.sync_api import expect
from vscode_driver import VSIX, vscode

CALLOC = "call noalias ptr @calloc"
HINT = "g->cells = cell_t[nx*ny]"
INSTALL_MS = 900_000

OTHER_IR_EXTENSION = (
    {"publisher": "test", "name": "other", "contributes": {"languages": [{"id": "llvm-ir", "aliases": ["Other IR"]}]}},
    "",
)


def python_extension(python):
    """Stands in for Microsoft's, with as much of its API as names the active environment."""
    script = f"""
    const python = require("vscode").Uri.file({json.dumps(str(python))});
    exports.activate = () => ({{ environments: {{
        getActiveEnvironmentPath: () => ({{ id: python.fsPath, path: python.fsPath }}),
        resolveEnvironment: async () => ({{ executable: {{ uri: python }} }}),
        onDidChangeActiveEnvironmentPath: () => ({{ dispose() {{}} }}),
    }} }});"""
    untrusted = {"untrustedWorkspaces": {"supported": True}}
    return {"publisher": "ms-python", "name": "python", "capabilities": untrusted}, script


def starts(record):
    return record.read_text().count("serve") if record.exists() else 0


def test_the_setting_comes_before_the_python_environment_and_that_before_path(browser, workspace):
    named, active = write_spy(workspace / "tools" / "irlens"), write_spy(workspace / ".venv" / "bin" / "irlens")
    extensions = [python_extension(workspace / ".venv" / "bin" / "python"), OTHER_IR_EXTENSION]
    claimed = {"files.associations": {"*.ll": "llvm-ir"}}
    with vscode(browser, workspace, settings=claimed, extensions=extensions) as code:
        code.open("grid.O0.ll", at=CALLOC)
        code.expect_hint(CALLOC, HINT)
        expect(code.page.locator('[id="status.editor.mode"]')).to_contain_text("Other IR")
        assert (starts(named), starts(active)) == (0, 1)

        code.configure(claimed | {"irlens.path": "tools/missing"})
        expect(code.notifications).to_contain_text('irlens.path is "tools/missing", which is not a program')
        expect(code.hint(CALLOC)).to_have_count(0)

        broken = workspace / "tools" / "broken"
        broken.write_text("#!/bin/sh\necho 'No module named pygls' >&2\nexit 1\n")
        broken.chmod(0o755)
        code.configure(claimed | {"irlens.path": "tools/broken"})
        expect(code.notifications).to_contain_text("does not run irlens: No module named pygls. Install irlens again")

        code.configure(claimed | {"irlens.path": "tools/irlens"})
        code.expect_hint(CALLOC, HINT)
        assert (starts(named), starts(active)) == (1, 1)

        code.run("irlens: Restart Server")
        wait_for(lambda: starts(named) == 2)
        code.expect_hint(CALLOC, HINT)
        code.run("irlens: Show Log")
        expect(code.page.locator(".output-view")).to_contain_text(f"Starting {workspace}/tools/irlens")


def test_an_untrusted_workspace_gets_hints_but_runs_nothing_of_its_own(browser, workspace):
    named, active = write_spy(workspace / "tools" / "irlens"), write_spy(workspace / ".venv" / "bin" / "irlens")
    verifier = write_spy(workspace / "tools" / "llvm-as")
    settings = {"irlens.path": f"{workspace}/tools/irlens", "irlens.llvmAs": f"{workspace}/tools/llvm-as"}
    extensions = [python_extension(workspace / ".venv" / "bin" / "python")]
    compiler = write_project_with_a_spy_for_a_compiler(workspace)
    (workspace / "invalid.ll").write_text("define i32 @f() {\n  ret i64 0\n}\n")
    with vscode(browser, workspace, trusted=False, settings=settings, extensions=extensions) as code:
        code.page.get_by_role("button", name="No, I don't trust").click()
        expect(code.page.locator('[id="status.workspaceTrust"]')).to_contain_text("Restricted Mode")
        code.open("grid.O0.ll", at=CALLOC)
        code.expect_hint(CALLOC, HINT)
        code.open("invalid.ll")
        expect(code.group.locator(".squiggly-error")).to_have_count(1)  # so the bundled verifier has run
        code.open("alone.c", at="return")
        code.run("irlens: Show IR for This Line")
        expect(code.notifications).to_contain_text("In Restricted Mode, irlens runs no compiler")
        assert [record for record in (named, active, verifier, compiler) if record.exists()] == []

        code.run("Workspaces: Manage Workspace Trust")
        code.page.get_by_role("button", name="Trust", exact=True).click()
        wait_for(lambda: starts(named))


def test_it_installs_its_own_server_and_again_when_that_breaks_or_is_outdated(browser, workspace, monkeypatch):
    pip_settings = workspace.parent / "pip.conf"
    pip_settings.write_text("[install]\nno-index = true\nrequire-hashes = true\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(pip_settings))

    def environments():
        return list(workspace.parent.glob("vscode/data/User/globalStorage/irlens.irlens/server/*"))

    def expect_installed():
        expect(code.status).to_contain_text("installing")
        expect(code.status).to_be_hidden(timeout=INSTALL_MS)
        code.expect_hint(CALLOC, HINT)

    with vscode(browser, workspace, with_server=False) as code:
        code.open("grid.O0.ll", at=CALLOC)
        expect(code.notifications).to_contain_text("The irlens server was not found")
        expect(code.status).to_contain_text("not installed")
        code.click_notification("Install")
        expect(code.notifications).to_contain_text("pip failed: see the log", timeout=INSTALL_MS)

        pip_settings.write_text("")
        code.click_notification("Retry")
        expect(code.status).to_contain_text("installing")
        code.run("irlens: Install Server")
        expect(code.notifications.get_by_text("Installing irlens")).to_have_count(1)
        expect_installed()

        [own] = environments()
        for python in own.glob("bin/python*"):  # as an upgrade of Python leaves them
            python.unlink()
            python.symlink_to("gone")
        code.run("irlens: Restart Server")
        expect(code.notifications).to_contain_text("its Python has gone")
        expect(code.status).to_contain_text("server is broken")
        code.status.click()
        expect_installed()

    with vscode(browser, workspace, with_server=False, vsix=with_another_server(workspace.parent)) as code:
        code.open("grid.O0.ll", at=CALLOC)
        expect_installed()
        [newer] = environments()
        assert newer != own


def with_another_server(folder):
    """The same version of the extension, with a wheel that differs."""
    changed = folder / "irlens.vsix"
    with zipfile.ZipFile(VSIX) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            content = io.BytesIO(old.read(name))
            if name.endswith(".whl"):
                with zipfile.ZipFile(content, "a") as wheel:
                    wheel.comment = b"built again"
            new.writestr(name, content.getvalue())
    return changed
