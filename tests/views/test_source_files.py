"""A file name in debug info is untrusted."""

import os

import pytest

from irlens.debuginfo.locations import Location
from irlens.workspace.sources import LARGEST_SOURCE, SourceFiles


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "a.c").write_text("first\nsecond\n")
    (tmp_path / "private.txt").write_text("one\ntwo\n")
    return tmp_path / "project"


def second_line(sources, file, directory="."):
    found = sources.line(Location(str(file), str(directory), 2))
    return found and found.text


def test_finds_a_file_from_its_directory_or_beside_the_ir(project):
    assert second_line(SourceFiles(project / "build"), "a.c", project) == "second"
    assert second_line(SourceFiles(project), "a.c") == "second"
    assert second_line(SourceFiles(project), "a.c", "/built/elsewhere") == "second"


def test_does_not_take_a_namesake_for_an_absolute_path(project):
    assert second_line(SourceFiles(project), "/built/elsewhere/a.c") is None


def test_stays_under_its_roots(project):
    (project / "link.c").symlink_to(project.parent / "private.txt")
    confined = SourceFiles(project, roots=[project])
    for name in ("../private.txt", project.parent / "private.txt", "link.c"):
        assert second_line(SourceFiles(project), name) == "two"
        assert second_line(confined, name) is None
    assert second_line(confined, "a.c") == "second"


@pytest.mark.parametrize(("prefix", "directory"), [("/ci", "/ci/project"), ("C:\\ci\\", "C:\\ci\\project")])
def test_a_mapped_prefix_leads_to_its_folder(project, prefix, directory):
    sources = SourceFiles(project / "build", {prefix: str(project.parent)}, roots=[])
    assert second_line(sources, "a.c", directory) == "second"


def test_a_mapped_prefix_is_whole_components_and_no_way_out(project):
    sources = SourceFiles(project / "build", {"/ci": str(project)}, roots=[])
    assert second_line(sources, "/cia.c") is None
    assert second_line(sources, "/ci/../private.txt") is None


def test_reads_only_regular_text_files_of_bounded_size(project):
    os.mkfifo(project / "pipe.c")
    (project / "loop.c").symlink_to("loop.c")
    (project / "binary.c").write_bytes(b"a\nb\n\0")
    (project / "huge.c").write_bytes(b"a\n" * (LARGEST_SOURCE // 2 + 1))
    for name in ("pipe.c", "loop.c", "binary.c", "huge.c", ".", "a\0.c", "x" * 5000, ""):
        assert second_line(SourceFiles(project), name) is None, name


@pytest.mark.parametrize("data", [b"a\x0c\r\nb\r\n", "a\u2028\nb".encode(), "a\nb".encode("utf-16"), b"\xe9\nb"])
def test_counts_lines_as_a_compiler_does(project, data):
    (project / "a.c").write_bytes(data)
    assert second_line(SourceFiles(project), "a.c") == "b"


def test_follows_a_change_of_the_file(project):
    sources = SourceFiles(project)
    assert second_line(sources, "a.c") == "second"
    (project / "a.c").write_text("alone")
    assert second_line(sources, "a.c") is None
