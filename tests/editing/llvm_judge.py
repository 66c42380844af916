"""LLVM's own opinion of a module. It runs in another process, as it needs an option that holds for a whole one."""

import functools
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool


def complaint(text):
    """What LLVM's parser or verifier has against a module, or None. Some broken modules crash it."""
    try:
        return _judge().submit(_complaint, text).result()
    except BrokenProcessPool:
        _judge.cache_clear()
        raise


@functools.lru_cache(maxsize=8)
def meaning(text):
    """A valid module as LLVM prints it once its local names are dropped."""
    return _judge().submit(_meaning, text).result()


@functools.cache
def _judge():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _set_up)


def _set_up():
    import llvmlite.binding as llvm

    llvm.set_option("test", "-disable-auto-upgrade-debug-info")


def _parsed(text):
    import llvmlite.binding as llvm

    module = llvm.parse_assembly(text, llvm.create_context())
    module.verify()
    return module


def _complaint(text):
    try:
        _parsed(text)
    except (RuntimeError, UnicodeDecodeError) as error:
        return str(error)
    return None


def _meaning(text):
    module = _parsed(text)
    for function in module.functions:
        blocks = list(function.blocks)
        for value in (*function.arguments, *blocks, *(i for block in blocks for i in block.instructions)):
            if value.name:
                value.name = ""
    return str(module)
