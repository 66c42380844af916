"""Seeded Fortran programs that allocate, free, move, point and assign, themselves and through two other files.

A model of each array says which statements are right. It only steers the choice: a run of the program is the judge.
Each program is a subroutine with a flag, which some of its statements depend on.
"""

import random
import re
from copy import deepcopy

ALLOCATABLES = ["a", "b", "shared", "g%v", "whole%part%v"]
POINTERS = ["p", "q", "g%view"]

STORE = """\
module store
  implicit none
  type cell
    real, allocatable :: v(:)
    real, pointer :: view(:) => null()
  end type
  type nest
    integer :: id
    type(cell) :: part
  end type
  real, allocatable, target :: shared(:)
  type(nest), target :: whole
contains
  subroutine make(x, n)
    real, allocatable :: x(:)
    integer, intent(in) :: n
    allocate(x(n))
    x = 1
  end subroutine
  subroutine drop(x)
    real, allocatable :: x(:)
    deallocate(x)
  end subroutine
  subroutine clear(x)
    real, allocatable, intent(out) :: x(:)
  end subroutine
  subroutine hand_over(x, y)
    real, allocatable :: x(:), y(:)
    call move_alloc(x, y)
  end subroutine
  subroutine point(p, x)
    real, pointer :: p(:)
    real, allocatable, target :: x(:)
    p => x
  end subroutine
  subroutine add_first(x, s)
    real, allocatable :: x(:)
    real :: s
    s = s + x(1)
  end subroutine
end module
"""

WRAPPERS = """\
module wrappers
  use store
  implicit none
contains
  subroutine make_cell(c, n)
    type(cell) :: c
    integer, intent(in) :: n
    call make(c%v, n)
  end subroutine
  subroutine drop_cell(c)
    class(cell) :: c
    call drop(c%v)
  end subroutine
  subroutine drop_shared()
    call drop(shared)
  end subroutine
  subroutine start()
    call clear(shared)
    call clear(whole%part%v)
  end subroutine
end module
"""


class Model:
    """An allocatable or pointer holds None, or the number of a block. A block has a size until it is freed."""

    def __init__(self):
        self.holds, self.sizes = dict.fromkeys(ALLOCATABLES + POINTERS), []

    def size(self, name):
        return None if self.holds[name] is None else self.sizes[self.holds[name]]

    def allocate(self, name, size):
        self.holds[name] = len(self.sizes)
        self.sizes.append(size)

    def free(self, name):
        if self.holds[name] is not None:
            self.sizes[self.holds[name]] = None
        self.holds[name] = None


def _statement(rng):
    """Its text, and a function that applies it to a model and tells whether it was right."""
    x, y = rng.sample(ALLOCATABLES, 2)
    p, either, n = rng.choice(POINTERS), rng.choice(ALLOCATABLES + POINTERS), rng.randint(1, 4)
    cell = x.removesuffix("%v") if "%" in x else None

    def allocate(model):
        is_right = model.holds[x] is None
        model.allocate(x, n)
        return is_right

    def free(model, is_allowed=False):
        is_right = is_allowed or model.holds[x] is not None
        model.free(x)
        return is_right

    def move(model):
        model.free(y)
        model.holds[y], model.holds[x] = model.holds[x], None
        return True

    def point(model):
        model.holds[p] = model.holds[x]
        return True if model.size(x) else None  # gfortran lets the wrong case pass

    def assign(model):
        if model.size(x) and model.size(x) != model.size(y):
            is_pointed_to = model.size(y) and model.holds[y] in (model.holds[each] for each in POINTERS)
            model.free(y)
            model.allocate(y, model.size(x))
            return None if is_pointed_to else True  # `realloc` may keep the address
        return True if model.size(x) else None

    def nullify(model):
        model.holds[p] = None
        return True

    def conform(model):
        return model.size(x) == model.size(y) if model.size(x) and model.size(y) else None

    makers = [f"allocate({x}({n}), source=1.0)", f"call make({x}, {n})", *[f"call make_cell({cell}, {n})"] * bool(cell)]
    droppers = [f"deallocate({x})", f"call drop({x})", *[f"call drop_cell({cell})"] * bool(cell)]
    choices = [
        *[(rng.choice(makers), allocate)] * 3,
        (rng.choice(droppers + ["call drop_shared()"] * (x == "shared")), free),
        (rng.choice([f"if (allocated({x})) deallocate({x})", f"call clear({x})"]), lambda model: free(model, True)),
        (rng.choice([f"call move_alloc({x}, {y})", f"call hand_over({x}, {y})"]), move),
        *[(rng.choice([f"{p} => {x}", f"call point({p}, {x})"]), point)] * 2,
        (f"nullify({p})", nullify),
        (f"{y} = {x}", assign),
        (f"{y}(:) = {x}", conform),
        (f"call add_first({x}, s)", lambda model: bool(model.size(x))),
        (f"if (allocated({x})) s = s + {x}(1)", lambda model: True),
        (f"s = s + {either}({n})", lambda model: (model.size(either) or 0) >= n),
        (f"{either}({n}) = s", lambda model: (model.size(either) or 0) >= n),
        (f"do i = 1, {n}; s = s + {either}(i); end do", lambda model: (model.size(either) or 0) >= n),
    ]
    return rng.choice(choices)


def program(seed):
    """The lines of subroutine `case_SEED`. One with an odd seed ends in a statement that is wrong for either flag."""
    rng, lines = random.Random(seed), []
    models = [Model(), Model()]  # for the flag false, and true
    length = rng.randint(6, 16)
    while len(lines) < length + seed % 2:
        (text, apply), is_fault = _statement(rng), len(lines) == length
        is_conditional = not is_fault and rng.random() < 0.15
        tried = deepcopy(models)
        if all(apply(model) is (not is_fault) for model in tried[is_conditional:]):
            # Most wrong statements use what was never allocated. Those are mostly passed over, for variety.
            is_plain = any(
                model.holds[name] is None
                for model in models
                for name in re.findall(r"[\w%]+", text)
                if name in model.holds
            )
            if is_fault and is_plain and rng.random() < 0.85:
                continue
            models = tried
            lines.append(f"if (flag) then; {text}; end if" if is_conditional else text)
    return [
        f"subroutine case_{seed}(flag)",
        *("use wrappers", "logical :: flag", "real, allocatable, target :: a(:), b(:)", "real, pointer :: p(:), q(:)"),
        *("type(cell), target :: g", "s = 0", "nullify(p, q)", "call start()"),
        *lines,
        *("print *, s", "end"),
    ]


def driver(seeds):
    """Runs the case and flag that its arguments name."""
    reading = [f"call get_command_argument({at}, word); read(word, *) {name}" for at, name in ((1, "k"), (2, "flag"))]
    calls = [f"if (k == {seed}) call case_{seed}(flag)" for seed in seeds]
    return "\n".join(["program main", "character(9) :: word", "logical :: flag", *reading, *calls, "end", ""])
