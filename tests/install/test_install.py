"""Installed as users install it, with nothing of the checkout in reach, irlens annotates and serves."""

import shutil
import subprocess
import sys

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from support import EXAMPLES, ROOT


def wheel(folder):
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, ROOT], check=True)
    return next(folder.glob("irlens-*.whl"))


def git_url(_folder):
    return f"git+{ROOT.as_uri()}"


@pytest.fixture(scope="module", params=[wheel, git_url])
def home(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", request.param(folder)], cwd=folder, check=True)
    shutil.copy(EXAMPLES / "grid.O0.ll", folder)
    return folder


def irlens(home, *arguments):
    return subprocess.run([home / "bin/irlens", *arguments], cwd=home, capture_output=True, text=True)


def test_annotate(home):
    assert "g->cells = cell_t[nx*ny]" in irlens(home, "annotate", "grid.O0.ll").stdout


def test_check_finds_the_verifier(home):
    result = irlens(home, "check", "grid.O0.ll")
    assert (result.returncode, result.stdout) == (0, "")


async def test_serve(home):
    text = (home / "grid.O0.ll").read_text()
    uri = (home / "grid.O0.ll").as_uri()
    position = types.Position(text.count("\n", 0, text.index("@calloc")), 3)
    client = LanguageClient("test", "1")
    await client.start_io(str(home / "bin/irlens"), "serve", cwd=home)
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.initialized(types.InitializedParams())
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "llvm", 0, text)))
    hover = await client.text_document_hover_async(types.HoverParams(types.TextDocumentIdentifier(uri), position))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    assert "g->cells" in hover.contents.value
