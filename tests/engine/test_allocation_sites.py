"""Allocators that no table knows: those in the settings, and wrappers, whose bodies may be edited."""

from asking import fact_here

from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Module
from irlens.settings import Allocator, Settings

ARENA = """declare ptr @arena_take(ptr, i64, i64)
define void @f(ptr %arena) {
  %p = call ptr @arena_take(ptr %arena, i64 3, i64 8) ; here
  ret void
}"""

WRAPPED = """declare ptr @malloc(i64)
define ptr @words(i64 %n) {
  %bytes = mul i64 %n, 4
  %p = call ptr @malloc(i64 %bytes)
  ret ptr %p
}
define void @f() {
  %p = call ptr @words(i64 10)
  ret void
}"""


def test_an_allocator_from_the_settings():
    assert fact_here(ARENA).allocation is None
    allocation = fact_here(ARENA, Settings(allocators=(Allocator("arena_take", (1, 2)),))).allocation
    assert (allocation.allocator, allocation.bytes) == ("arena_take", 24)


def test_a_call_follows_an_edit_in_its_wrapper():
    module = Module(WRAPPED.encode())
    analyzer = Analyzer(module)

    def allocated():
        caller = module.function("@f")
        return analyzer.facts(caller).of(caller.body.instructions[0]).allocation.bytes

    assert allocated() == 40
    factor = WRAPPED.index(", 4") + 2
    module.edit(factor, factor + 1, b"8")
    assert allocated() == 80
