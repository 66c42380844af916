"""Editors that drive the real server. Each profile's is shared, as a server takes a second to start."""

import pytest
from lsp_driver import Editor

PROFILES = ("vscode", "neovim", "emacs")  # UTF-16 and pulled diagnostics; UTF-8; UTF-32


@pytest.fixture(scope="session")
async def shared_editors():
    editors = {}
    yield editors
    for editor in editors.values():
        await editor.stop()


@pytest.fixture
async def borrow(shared_editors, tmp_path_factory):
    borrowed = []

    async def borrow(profile):
        if profile not in shared_editors:
            shared_editors[profile] = await Editor(profile, tmp_path_factory.mktemp("work space")).start()
        borrowed.append(shared_editors[profile])
        return shared_editors[profile]

    yield borrow
    for editor in borrowed:
        await editor.reset()


@pytest.fixture(params=PROFILES)
async def editor(request, borrow):
    return await borrow(request.param)


@pytest.fixture
async def vscode(borrow):
    return await borrow("vscode")


@pytest.fixture
async def neovim(borrow):
    return await borrow("neovim")


@pytest.fixture
async def emacs(borrow):
    return await borrow("emacs")


@pytest.fixture
async def start_editor(tmp_path):
    """For a test that needs a server of its own. Keywords are those of `InitializeParams`."""
    started = []

    async def start(profile, **parameters):
        started.append(await Editor(profile, tmp_path).start(**parameters))
        return started[-1]

    yield start
    for editor in started:
        await editor.stop()
