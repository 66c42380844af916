"""Times `irlens check` on a folder of bitcode objects, beside `llvm-dis` on each: `python benchmarks/builds.py FOLDER`.

It needs Linux. Both use every core. Processor time counts all processes, and is the steadier figure on a busy machine.
"""

import argparse
import contextlib
import ctypes
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from irlens.checks import interfaces

ACROSS_FILES = ["--rule=*=off", *(f"--rule={rule.code}=warning" for rule in interfaces.RULES)]
_SET_CHILD_SUBREAPER = 36  # for prctl


def wait_for_orphans():
    """A worker leaves its LLVM behind, whose time counts too."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()


def measure(work, rounds):
    """The best wall time and the best processor time."""
    times = []
    for _ in range(rounds):
        wait_for_orphans()
        start, before = time.perf_counter(), os.times()
        work()
        wall = time.perf_counter() - start
        wait_for_orphans()
        after = os.times()
        used = after.children_user + after.children_system - before.children_user - before.children_system
        times.append((wall, used))
    return tuple(map(min, zip(*times, strict=True)))


def check(folder, *flags, cache=None):
    """What it prints. With no `cache` it fills an empty one, as a user's first run does."""
    command = [sys.executable, "-c", "from irlens.cli import main; main()", "check", folder, *flags]
    with tempfile.TemporaryDirectory() as empty:
        done = subprocess.run(command, capture_output=True, env=os.environ | {"IRLENS_CACHE": cache or empty})
    if done.returncode not in (0, 1):
        sys.exit(done.stderr.decode())
    return done.stdout


def check_again(objects, options):
    """The times with nothing changed, and with one more function in the object of median size."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cache:
        copy_apart(objects, Path(folder), 1)
        first = check(folder, cache=cache)
        median = sorted(Path(folder).iterdir(), key=lambda path: path.stat().st_size)[len(objects) // 2]
        text = subprocess.check_output([options.llvm_dis, median, "-o", "-"])
        added = (b"define void @added%d() {\n  ret void\n}\n" % number for number in range(options.rounds))
        versions = [subprocess.check_output([assembler(options)], input=text + function) for function in added]

        def unchanged():
            if check(folder, cache=cache) != first:
                sys.exit("the answer differs with the cache")

        def changed():
            median.write_bytes(versions.pop())
            unchanged()

        return {
            "again, unchanged": measure(unchanged, options.rounds),
            "again, one changed": measure(changed, options.rounds),
        }


def assembler(options):
    return options.llvm_dis.replace("llvm-dis", "llvm-as")


def disassemble(program, objects):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda path: subprocess.run([program, path, "-o", os.devnull], check=True), objects))


def copy_apart(objects, folder, copies):
    """Padding of its own keeps each copy from being passed over as a duplicate. LLVM ignores up to 8 such bytes."""
    for copy in range(copies):
        for number, path in enumerate(objects):
            (folder / f"{copy}-{number}.o").write_bytes(path.read_bytes() + copy.to_bytes(4, "little"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="+", help="a build made with -g -flto, or files of IR text")
    parser.add_argument("--llvm-dis", default="llvm-dis-22")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--copies", type=int, help="also time this many copies of the build, to show how time grows")
    options = parser.parse_args()
    if not shutil.which(options.llvm_dis):
        parser.error(f"it needs {options.llvm_dis}")
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if options.paths[0].is_dir():
        report(options.paths[0], options)
        return
    with tempfile.TemporaryDirectory() as folder:
        for text in options.paths:
            subprocess.run([assembler(options), text, "-o", Path(folder, f"{text.stem}.o")], check=True)
        report(Path(folder), options)


def report(build, options):
    objects = sorted(build.rglob("*.o"))
    if not objects:
        sys.exit(f"no objects under {build}")
    print(
        f"{len(objects)} objects, {sum(path.stat().st_size for path in objects) / 1e6:.1f} MB, {os.cpu_count()} cores"
    )
    baseline = measure(lambda: disassemble(options.llvm_dis, objects), options.rounds)
    ours = measure(lambda: check(build), options.rounds)
    across = measure(lambda: check(build, *ACROSS_FILES), options.rounds)
    for title, (wall, used) in {"llvm-dis": baseline, "all rules": ours, "rules across files": across}.items():
        wall_ratio, used_ratio = wall / baseline[0], used / baseline[1]
        print(f"{title:20}wall {wall:5.1f} s ({wall_ratio:4.1f}x)  processor {used:5.1f} s ({used_ratio:4.1f}x)")
    for title, (wall, used) in check_again(objects, options).items():
        shares = f"{wall / ours[0]:.3f} and {used / ours[1]:.3f} of the first time"
        print(f"{title:20}wall {wall:5.2f} s          processor {used:5.2f} s: {shares}")
    print(f"largest process: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB")
    if options.copies:
        with tempfile.TemporaryDirectory() as folder:
            copy_apart(objects, Path(folder), options.copies)
            _, used = measure(lambda: check(folder), 1)
        largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        print(
            f"{options.copies} copies: {used / ours[1]:.1f} times the processor time, largest process {largest:.0f} MB"
        )


if __name__ == "__main__":
    main()
