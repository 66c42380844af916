"""The cache saves the work on an unchanged module, and never changes an answer."""

import json
import os
import random
import subprocess
import sys
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from queue import SimpleQueue

import pytest
from build_files import BUILDS, bitcode, copy_case, write

from irlens.checks.finding import Finding, Span
from irlens.checks.ir import llvm_verifier
from irlens.debuginfo.stamps import Landmark
from irlens.llvm import child
from irlens.syntax.tokens import TokenKind
from irlens.workspace import checking, parallel
from irlens.workspace.background.scan import Scan, Scanned, scan
from irlens.workspace.cache import encoding, modules, results
from irlens.workspace.cache.store import Store, default_store
from support import FIXTURES, rounds, run_irlens
from support.mutation import random_edit, random_swap


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("IRLENS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def build(tmp_path, monkeypatch, cache):
    """Two objects that disagree."""
    (tmp_path / "build").mkdir()
    monkeypatch.chdir(tmp_path / "build")
    return copy_case("explicit", tmp_path / "build", as_objects=True)


@pytest.fixture
def analysed(monkeypatch):
    """One item for each module that is analysed. Workers would count in a process of their own."""
    seen, analyzer = [], checking.Analyzer
    monkeypatch.setattr(parallel, "cores", lambda: 1)
    monkeypatch.setattr(checking, "Analyzer", lambda *args, **named: seen.append(1) or analyzer(*args, **named))
    return seen


def answer(*arguments):
    result = run_irlens("check", *arguments)
    return result.exit_code, result.stdout, result.stderr


def entries(cache):
    return [path for path in cache.rglob("*") if path.is_file()]


def scanned(folder):
    inbox, sent = SimpleQueue(), []
    inbox.put(Scan((folder,), {}, frozenset()))
    scan(inbox, sent.append)
    return [message for message in sent if isinstance(message, Scanned)]


@pytest.mark.parametrize("output_format", ["text", "json", "sarif"])
def test_an_unchanged_build_is_not_analysed_again(build, analysed, output_format):
    first = answer(".", "--format", output_format)
    assert first[0] == 1 and analysed
    analysed.clear()
    assert answer(".", "--format", output_format) == first
    assert not analysed


def test_a_changed_file_is_analysed_though_its_size_and_time_are_the_same(cache, tmp_path, analysed):
    text = "define i32 @f(i32 %a) {\n  ret i32 %a\n}\n"
    file, status = write(tmp_path / "a.ll", text), (tmp_path / "a.ll").stat()
    write(tmp_path / "b.ll", text.replace("@f", "@g"))
    assert answer(tmp_path)[0] == 0
    write(file, text.replace("ret i32 %a", "ret i32 %b"))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    analysed.clear()
    assert answer(tmp_path)[0] == 1
    assert len(analysed) == 1


def test_the_modules_are_compared_again_only_after_a_change(build, monkeypatch):
    compared, link = [], modules.link
    monkeypatch.setattr(modules, "link", lambda found: compared.append(1) or link(found))
    assert answer(".") == answer(".") and len(compared) == 1
    write(build / "a_library.o", bitcode("define void @unrelated() {\n  ret void\n}\n"))
    assert answer(".")[0] == 0 and len(compared) == 2


def test_a_moved_build_is_found_under_its_new_names(build, analysed):
    answer(".")
    for path in build.glob("*.o"):
        path.rename(f"moved_{path.name}")
    analysed.clear()
    found = answer(".", "--format", "json")
    assert not analysed and "moved_a_library.o" in found[1]
    assert found == answer(".", "--format", "json", "--no-cache")


def test_other_settings_and_another_irlens_start_afresh(build, analysed, monkeypatch):
    answer(".", "--rule", "*=off")
    for flags in ([], ["--allocator", "pool_get:1"]):
        analysed.clear()
        assert answer(".", *flags)[0] == 1 and analysed
    analysed.clear()
    monkeypatch.setattr(results, "_BUILD", b"another")
    assert answer(".")[0] == 1 and analysed


def test_a_run_with_few_rules_hides_nothing_from_a_later_one(cache):
    path = FIXTURES / "descriptors" / "unallocated.O0.ll"
    whole = answer(path, "--no-cache")
    assert "[descriptor-unallocated]" in whole[1]
    assert answer(path, "--rule", "*=off")[0] == 0
    assert answer(path) == whole


def test_a_table_is_part_of_irlens_but_its_compiled_code_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr("irlens.__file__", str(write(tmp_path / "__init__.py", "")))
    write(tmp_path / "checks" / "mpi.txt", "one")
    before = results._build()
    write(tmp_path / "__pycache__" / "a.pyc", "code")
    assert results._build() == before
    write(tmp_path / "checks" / "mpi.txt", "two")
    assert results._build() != before


def test_a_silencing_comment_counts_without_a_rebuild(build):
    assert answer(".")[0] == 1
    source = build / "b_caller.f90"
    source.write_text("".join(f"{line} ! irlens: ignore\n" for line in source.read_text().splitlines()))
    assert answer(".")[:2] == (0, "")


def test_all_that_a_check_finds_can_be_stored_and_read_by_a_new_process(cache):
    """It has imported less than the tests have. An entry that it could not read, it would write again."""
    files = [path for path in sorted(FIXTURES.rglob("*.O0.ll")) if path.stat().st_size < 30_000][::4]
    first = answer(*files)
    written = {path: path.stat().st_ino for path in entries(cache)}
    again = subprocess.run(
        [sys.executable, "-c", "from irlens.cli import main; main()", "check", *files], capture_output=True, text=True
    )
    assert (again.returncode, again.stdout) == first[:2] and "internal error" not in first[2]
    assert len(written) >= len(files) and written == {path: path.stat().st_ino for path in entries(cache)}


def test_the_editors_index_starts_from_what_check_left(build, analysed, monkeypatch):
    answer(".")
    analysed.clear()
    found = scanned(build)
    assert not analysed and len(found) == 2
    monkeypatch.setenv("IRLENS_CACHE", "off")
    assert found == scanned(build) and analysed


def test_the_editors_index_is_kept_for_its_next_start(build, analysed):
    first = scanned(build)
    analysed.clear()
    assert scanned(build) == first and not analysed


def test_a_split_test_gives_the_index_nothing_either_way(cache, tmp_path):
    parts = "".join(f";--- {name}.ll\ndefine void @{name}() {{\n  ret void\n}}\n" for name in "ab")
    write(tmp_path / "build/split.ll", f"; RUN: split-file %s %t\n{parts}")
    answer(tmp_path / "build")
    from_cache = scanned(tmp_path / "build")
    cache.rename(tmp_path / "deleted")
    assert scanned(tmp_path / "build") == from_cache


def test_a_verifier_that_did_not_answer_is_asked_again(cache, tmp_path, monkeypatch):
    def run_out_of_memory(*_, **__):
        raise child.LLVMError("LLVM stopped with status -9")

    file = write(tmp_path / "a.ll", "define void @f() {\n  ret void\n}\n")
    with monkeypatch.context() as patched:
        patched.setattr(child, "run_job", run_out_of_memory)
        assert llvm_verifier.UNAVAILABLE.code in "".join(answer(file)[1:])
    assert answer(file)[:2] == (0, "")


def test_it_can_be_switched_off(build, cache, monkeypatch):
    answer(".", "--no-cache")
    monkeypatch.setenv("IRLENS_CACHE", "off")
    before = sorted(build.parent.rglob("*"))
    answer(".")
    assert not cache.exists() and sorted(build.parent.rglob("*")) == before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have other folders")
def test_it_lies_in_the_users_cache_folder_and_only_the_user_can_read_it(build, tmp_path, monkeypatch):
    monkeypatch.delenv("IRLENS_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    assert default_store().folder == tmp_path / "user/irlens"
    answer(".")
    assert entries(tmp_path / "user/irlens") and not (tmp_path / "user/irlens").stat().st_mode & 0o077


def test_a_folder_that_cannot_be_written_changes_nothing(build, cache):
    cache.write_text("a file in its place")
    assert answer(".") == answer(".", "--no-cache")


@pytest.mark.parametrize(
    "damage",
    [
        lambda key, data: b"",
        lambda key, data: data[: len(data) // 2],
        lambda key, data: data[:99] + bytes([data[99] ^ 1]) + data[100:],
        lambda key, data: zlib.compress(key + b"[[], []]"),
        lambda key, data: zlib.compress(key + encoding.encode("another type")),
    ],
    ids=["empty", "cut", "flipped", "no value", "wrong value"],
)
def test_a_damaged_entry_is_made_anew(build, cache, analysed, damage):
    first = answer(".")
    for path in entries(cache):
        path.write_bytes(damage(bytes.fromhex(path.name), path.read_bytes()))
    assert answer(".") == first
    analysed.clear()
    assert answer(".") == first and not analysed


@pytest.mark.parametrize(
    "kind",
    [
        "os:system",
        "builtins:open",
        "irlens.llvm.child:run",
        "irlens.workspace.inputs:Path",
        "irlens.llvm.verifier_job:x",
    ],
)
def test_an_entry_can_name_only_data(kind, tmp_path):
    with pytest.raises(ValueError, match="not plain data"):
        encoding.decode(json.dumps([[kind], [str(tmp_path / "made"), "w", [0, 1, 0]]]).encode())
    assert not (tmp_path / "made").exists() and "irlens.llvm.verifier_job" not in sys.modules


def test_values_come_back_with_their_types():
    finding = Finding("code", "error", "caf\udce9 \0", Span(1))
    value = [1, True, 1.0, 0.0, -0.0, None, 2**200, b"\xff", (1,), (True,), {(1, 2): {3}}, frozenset("a"), [], []]
    value += [finding, Landmark(3, "call", "f"), TokenKind.LOCAL, float("inf")]
    again = encoding.decode(encoding.encode(value))
    assert repr(again) == repr(value) and again[12] is not again[13]
    with pytest.raises(TypeError):
        encoding.encode(Path())


def test_it_is_bounded_and_drops_what_was_not_used_for_longest(cache):
    store, generator = Store(cache, 32 * 20_000), random.Random(0)
    kept, stranger = generator.randbytes(32), write(cache / "00" / "notes.txt", "not an entry")
    draft = write(cache / "00" / f"{'0' * 64}.left", "by a killed run")
    store.write(kept, b"kept")
    for age in range(600):
        store.write(key := generator.randbytes(32), generator.randbytes(3000))
        assert store.read(key) and store.read(kept) == b"kept"
        os.utime(next(cache.glob(f"*/{key.hex()}")), (age, time.time() + age - 1000))
        if age == 0:
            os.utime(draft, (0, 0))
    assert sum(path.stat().st_size for path in entries(cache)) <= store.most_bytes < 600 * 3000
    assert stranger.exists() and not draft.exists()


def churn(store, seed):
    """Every writer gives a key the same value, so a reader may see that or nothing."""
    generator, hits = random.Random(seed), 0
    for _ in range(300):
        key = bytes([0, generator.randrange(6)]) * 16
        value = random.Random(key).randbytes(20_000)
        found = store.read(key)
        assert found in (None, value)
        hits += found == value
        store.write(key, value)
    return hits


def test_runs_may_share_it(cache):
    with ProcessPoolExecutor(3, get_context("spawn")) as pool:
        assert all(pool.map(churn, [Store(cache, 32 * 100_000)] * 3, range(3)))


def test_a_run_may_be_killed_as_it_writes(build, cache):
    dying = "import os; os.replace = lambda *_: os._exit(9); from irlens.cli import main; main()"
    subprocess.run([sys.executable, "-c", dying, "check", "b_caller.o"], capture_output=True)
    assert [path.suffix != "" for path in entries(cache)] == [True]  # a draft
    assert answer(".") == answer(".") == answer(".", "--no-cache")


def edited(generator, text):
    for _ in range(generator.randrange(3)):
        start, end, new = generator.choice([random_edit, random_swap])(generator, text)
        text = text[:start] + new + text[end:]
    return text


@pytest.mark.fuzz
@pytest.mark.parametrize("seed", range(rounds(3)))
def test_no_answer_differs_under_random_edits_and_rebuilds(cache, tmp_path, seed):
    generator, folder = random.Random(seed), tmp_path / "build"
    folder.mkdir()
    case = generator.choice(sorted(path for path in BUILDS.iterdir() if any(path.glob("*.O2.ll"))))
    copy_case(case.name, folder, as_objects=True)
    versions = sorted(case.glob("*.ll"))
    for _ in range(5):
        files, version = sorted([*folder.glob("*.o"), *folder.glob("*.ll")]), generator.choice(versions)
        stem = folder / version.name.split(".")[0]
        match generator.randrange(5):
            case 0 if files[1:]:
                generator.choice(files).unlink()
            case 1:
                (file := generator.choice(files)).rename(file.with_stem(f"renamed{generator.randrange(3)}"))
            case 2:
                write(stem.with_suffix(".o"), bitcode(version.read_text()))
            case _:
                write(stem.with_suffix(".ll"), edited(generator, version.read_bytes()))
        flags = generator.choice(
            [[], ["--format=json"], ["--rule=descriptor-*=off"], ["--rule=*=off"], ["--allocator=malloc:0"]]
        )
        assert answer(folder, *flags) == answer(folder, *flags) == answer(folder, *flags, "--no-cache")
    from_cache = scanned(folder)
    cache.rename(tmp_path / "deleted")
    assert scanned(folder) == from_cache
