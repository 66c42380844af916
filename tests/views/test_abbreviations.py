"""Long names at the end of a line."""

import pytest

from irlens.features.common.abbreviations import alternatives, short_function

VECTOR = "std::vector<geo::Point, std::allocator<geo::Point> >"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("geo::larger<int>", "geo::larger<int>"),
        (f"{VECTOR}::push_back", "std::vector::push_back"),
        (f"{VECTOR}::operator<", "std::vector::operator<"),
        (f"{VECTOR}::operator->", "std::vector::operator->"),
        ("geometry::detail::Triangulation::insert_point", "Triangulation::insert_point"),
        ("geometry::Triangulation::operator std::vector<geo::Point>", "operator std::vector<geo::Point>"),
    ],
)
def test_a_function_keeps_its_own_name(name, expected):
    assert short_function(name) == expected


@pytest.mark.parametrize(
    ("exprs", "expected"),
    [
        (["p->x", "p->y"], "p->x, p->y"),
        (["g->cells[i].min", "g->cells[i].max"], "g->cells[i].{min, max}"),
        (["particles[s.i].x", "particles[s.j].x"], "particles[s.i].x, particles[s.j].x"),
        (["w%tiles(t)%nx", "w%tiles(t)%ny"], "w%tiles(t)%{nx, ny}"),
    ],
)
def test_a_shared_path_is_cut_only_at_a_member(exprs, expected):
    assert alternatives(exprs, ", ") == expected
