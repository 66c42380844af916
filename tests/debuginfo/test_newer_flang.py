"""flang's main branch, made by changing flang 22's output as its sources do."""

import re

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.spelling import spell
from irlens.fortran.type_info import TypeTables
from irlens.ir.module import Module
from support import EXAMPLES, FIXTURES, run_irlens

MESH = (EXAMPLES / "mesh.O0.ll").read_text()


def components(text):
    module = Module(text.encode())
    tables = TypeTables(module, DebugInfo(module))
    records = [tables.record(it.name) for it in module.global_variables() if re.search(r"E[X.]dt[X.]", it.name)]
    return [
        (it.name, it.bit_offset, spell(it.type)) for record in records if record for it in tables.components(record)
    ]


def test_a_memory_space_after_the_rank_shifts_nothing():
    newer, types = re.subn(r"(Tcomponent = type .*?i8, i8, i8, i8, )\[4 x i8\]", r"\1i8, [3 x i8]", MESH)
    newer, rows = re.subn(r"(\}, i8 \d, i8 \d, i8 \d+, i8 \d, )\[4 x i8\] \w+", r"\1i8 0, [3 x i8] undef", newer)
    assert types and rows and any(offset for _, offset, _ in components(MESH))
    assert components(newer) == components(MESH)


def test_an_allocatable_on_a_device_is_an_allocatable():
    on_device, rows = re.subn(r"\}, i8 3(, i8 \d, i8 \d+, i8 \d, \[4 x i8\])", r"}, i8 6\1", MESH)
    assert rows and components(on_device) == components(MESH)


def test_a_simple_assignment_is_followed_as_an_assignment_is():
    def records(text):
        return re.sub(
            "AssignSimple|AssignOther", "Assign", run_irlens("annotate", "--format", "json", "-", input=text).stdout
        )

    text = (FIXTURES / "descriptors" / "wrong_interface" / "a_solver.O0.ll").read_text()
    simple, unknown = (text.replace("@_FortranAAssign(", f"@_FortranAAssign{name}(") for name in ("Simple", "Other"))
    assert records(simple) == records(text) != records(unknown)
