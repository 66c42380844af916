from pathlib import Path

import pytest
from lsp_driver import eventually
from lsp_samples import GRID
from lsprotocol import types

from irlens.lsp.client_settings import read_settings
from irlens.settings import Allocator, Hints, Settings

ALLOCATION = "g->cells = cell_t[nx*ny]"


def test_every_setting_is_read():
    section = {
        "hints": {"calls": False, "sourceLines": True, "maxLength": 40},
        "rules": {"descriptor-rank": "error"},
        "allocators": [{"name": "grab", "size": [1, 2], "result": 0}],
        "sourceMap": {"/ci": "src"},
        "llvmAs": "llvm-as-22",
        "buildDirectory": "build",
        "server": {"path": "the client's own"},
    }
    assert read_settings(section, Path("/w")) == (
        Settings(
            Hints(calls=False, source_lines=True, max_length=40),
            {"descriptor-rank": "error"},
            (Allocator("grab", (1, 2), 0),),
            {"/ci": str(Path("/w/src"))},
            "llvm-as-22",
            str(Path("/w/build")),
        ),
        [],
    )


@pytest.mark.parametrize("section", [None, [], {"rules": [], "allocators": {}, "llvmAs": "", "hints": {"calls": None}}])
def test_empty_values_mean_the_default(section):
    assert read_settings(section, None) == (Settings(), [])


@pytest.mark.parametrize(
    ("section", "words"),
    [
        (3, "irlens must be an object, not 3"),
        ({"hints": {"calls": "no"}}, 'hints.calls must be true or false, not "no"'),
        ({"hints": {"cals": True}}, 'no setting "cals"'),
        ({"hints": {"maxLength": True}}, "hints.maxLength must be a whole number"),
        ({"hints": {"maxLength": 0}}, "hints.maxLength must be a whole number"),
        ({"rules": {"descriptor-rnak": "off"}}, 'no rule "descriptor-rnak"'),
        ({"rules": {"descriptor-rank": ["off"]}}, "rules.descriptor-rank must be one of off, error"),
        ({"allocators": "grab"}, "allocators must be a list"),
        ({"allocators": [{"name": "grab"}]}, "allocators[0] must be like"),
        ({"allocators": [{"name": "grab", "size": [-1]}]}, "allocators[0] must be like"),
        ({"allocators": [{"name": "grab", "size": [0], "results": 1}]}, "allocators[0] must be like"),
        ({"sourceMap": {"/ci": 1}}, "sourceMap must be a string"),
        ({"buildDirectory": "a\0b"}, "buildDirectory must be a string"),
    ],
)
def test_a_bad_value_is_named_and_keeps_its_default(section, words):
    settings, [fault] = read_settings(section, None)
    assert settings == Settings()
    assert words in fault


async def test_a_kind_of_hint_is_switched_off_without_a_restart(editor):
    file = await editor.open("grid.ll", GRID)
    assert ALLOCATION in (await file.hints()).values()
    refreshes = editor.hint_refreshes
    editor.configure({"hints": {"allocations": False}})
    hints = (await file.hints()).values()
    assert ALLOCATION not in hints
    assert "&g->nx: long" in hints
    assert editor.hint_refreshes - refreshes == (editor.profile != "emacs")  # Emacs cannot be asked to refresh.


async def test_a_bad_setting_is_shown_once_and_the_others_apply(vscode):
    file = await vscode.open("grid.ll", GRID)
    for _ in range(2):
        vscode.configure({"hints": {"allocations": False, "calls": 1}})
    assert ALLOCATION not in (await file.hints()).values()
    assert len([each for each in vscode.client.messages if "hints.calls" in each.message]) == 1


async def test_an_allocator_from_the_settings_is_a_site(vscode):
    file = await vscode.open("grid.ll", GRID.replace("@calloc", "@grab").replace("allocsize(0,1)", ""))
    assert ALLOCATION not in (await file.hints()).values()
    vscode.configure({"allocators": [{"name": "grab", "size": [0, 1]}]})
    assert ALLOCATION in (await file.hints()).values()


async def test_initial_options_hold_until_the_client_has_a_section_to_pull(start_editor):
    editor = await start_editor("neovim", initialization_options={"hints": {"allocations": False}})
    file = await editor.open("grid.ll", GRID)
    assert ALLOCATION not in (await file.hints()).values()
    editor.client.set_configuration({"hints": {"allocations": True}}, section="irlens")
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))
    await eventually(file.hints, lambda hints: ALLOCATION in hints.values())
