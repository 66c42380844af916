"""Compiler output that the protocol's tests open, and ways to make it larger or wrong."""

from support import EXAMPLES, FIXTURES

GRID = (EXAMPLES / "grid.O0.ll").read_text()
GRID_SOURCE = (EXAMPLES / "grid.c").read_text()
MESH = (EXAMPLES / "mesh.O0.ll").read_text()
MESH_SOURCE = (EXAMPLES / "mesh.f90").read_text()
SOLVER = (FIXTURES / "descriptors/wrong_interface/a_solver.O0.ll").read_text()
DRIVER = (FIXTURES / "descriptors/wrong_interface/b_driver.O0.ll").read_text()

RANK_2, RANK_3 = "i32 20240719, i8 2, i8 28", "i32 20240719, i8 3, i8 28"
WRONG_MESH = MESH.replace(RANK_2, RANK_3, 1)

# Characters of two, three and four bytes: each encoding counts them differently.
WIDE = '%"é€😀"'


def functions(count, body="  %sum = add i32 %x, 1\n  ret i32 %sum\n"):
    return "".join(f"define i32 @f{number}(i32 %x) {{\n{body}}}\n" for number in range(count))


def with_code(code):
    return lambda found: [each for each in found if each.code == code]


def errors(found):
    return [each for each in found if each.severity == 1]
