import shutil

import llvmlite.binding as llvm
import pytest
from editor_tools import TIMEOUT
from playwright.sync_api import expect, sync_playwright

from support import EXAMPLES, FIXTURES

expect.set_options(timeout=TIMEOUT * 1000)


@pytest.fixture(scope="module")
def browser():
    """Ends with each module, since pynvim cannot run while Playwright's event loop does."""
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-sandbox", offline])


@pytest.fixture(scope="session")
def make_workspace(tmp_path_factory):
    """Makes a project with sources, their IR, and a build folder that holds bitcode as `-flto` leaves it."""

    def make():
        folder = tmp_path_factory.mktemp("workspace") / "project"
        shutil.copytree(FIXTURES / "editors", folder)
        for name in ("grid.c", "grid.O0.ll", "grid.O2.ll", "mesh.f90", "mesh.O0.ll"):
            shutil.copy(EXAMPLES / name, folder)
        (folder / "build").mkdir()
        built_here = (EXAMPLES / "grid.O2.ll").read_text().replace('directory: "."', f'directory: "{folder}"')
        module = llvm.parse_assembly(built_here, llvm.create_context())
        (folder / "build" / "grid.c.o").write_bytes(module.as_bitcode())
        return folder

    return make


@pytest.fixture
def workspace(make_workspace):
    return make_workspace()
