"""Writes programs of random types, in which each routine stores to one random place."""

from dataclasses import dataclass

VARIABLES = "ijklmpqr"


@dataclass(frozen=True)
class Store:
    routine: str  # its symbol
    expr: str
    type: str
    text: str  # of its routine


@dataclass(frozen=True)
class Entity:
    """A member or a variable."""

    name: str
    type: str
    bounds: tuple = ()  # the lower bound and the extent of each dimension; None where it is not constant
    kind: str = ""  # how it is declared, other than in place


class Program:
    """Subscripts stay near their variable, since `a[i][j+7]` and `a[i+1][j-1]` can be the same IR."""

    scalars = ()

    def __init__(self, chance, routines):
        self.chance = chance
        self.records = {}
        self.globals = []
        for number in range(5):
            self.records[self.record_type(f"t{number}")] = [
                self.member(f"{name}{number}") for name in "abcdef"[: chance.randint(2, 6)]
            ]
        self.stores = [self.routine(number) for number in range(routines)]

    def any_type(self):
        return self.chance.choice(list(self.records) if self.records and self.chance.random() < 0.5 else self.scalars)

    def fixed_bounds(self, lowers):
        rank = self.chance.choice((1, 1, 2, 2, 3))
        return tuple((self.chance.choice(lowers), self.chance.randint(5, 9)) for _ in range(rank))

    def subscripts(self, entity, unused):
        """A constant times an extent that only the code knows leaves nothing to tell a row by."""
        needs_variables = not entity.kind and any(extent is None for _, extent in entity.bounds)
        found = []
        for lower, extent in entity.bounds:
            if unused and (needs_variables or self.chance.random() < 0.75):
                found.append(unused.pop(0) + self.chance.choice(("", "", "+1", "-1")))
            else:  # not `p[0]`, which is `*p`
                found.append(str((lower or 0) + self.chance.randrange(extent or 3) + (extent is None)))
        return found

    def place(self, root):
        """A designator from the root down to a scalar, and that scalar's type."""
        unused, entity, text = list(VARIABLES), root, root.name
        while True:
            text, joint = self.element(text, entity, unused)
            if entity.type not in self.records:
                return text, entity.type
            entity = self.chance.choice(self.records[entity.type])
            text += joint + entity.name


class CProgram(Program):
    suffix = ".c"
    scalars = ("char", "short", "int", "long", "float", "double")

    def record_type(self, name):
        return f"struct {name}"

    def member(self, name):
        form = self.chance.choice(("scalar", "scalar", "array", "array", "pointer", "buffer"))
        if form == "array":
            return Entity(name, self.any_type(), self.fixed_bounds((0,)))
        return Entity(name, self.any_type(), ((0, None),) * (form == "buffer"), "*" * (form != "scalar"))

    def root(self, number):
        form = self.chance.choice(("pointer", "buffer", "global", "rows", "variable rows"))
        if form == "global":
            self.globals.append(Entity(f"g{number}", self.any_type(), self.fixed_bounds((0,))))
            return self.globals[-1]
        if form in ("pointer", "buffer"):
            return Entity("x", self.chance.choice(list(self.records)), ((0, None),) * (form == "buffer"), "*")
        rows = ((0, 5), *self.fixed_bounds((0,))[:2]) if form == "rows" else ((0, None),) * 2
        return Entity("x", self.any_type(), rows)

    def declare(self, entity):
        extents = "" if entity.kind else "".join(f"[{extent or 'n'}]" for _, extent in entity.bounds)
        return f"{entity.type} {entity.kind}{entity.name}{extents}"

    def element(self, text, entity, unused):
        if entity.kind and not entity.bounds:
            return (text, "->") if entity.type in self.records else (f"*{text}", "")
        return text + "".join(f"[{each}]" for each in self.subscripts(entity, unused)), "."

    def routine(self, number):
        root, index = self.root(number), self.chance.choice(("int", "long"))
        expr, type = self.place(root)
        parameters = [f"{index} {name}" for name in ("n", *VARIABLES)] + [self.declare(root)] * (root.name == "x")
        text = f"void f{number}({', '.join(parameters)}, {type} v) {{\n  {expr} = v;\n}}\n"
        return Store(f"f{number}", expr, type, text)

    def comparison(self, store, other):
        """The routine, changed to store 1 if another designator has the same address."""
        same = f"*(volatile char *)n = (char *)&({store.expr}) == (char *)&({other})"
        return store.text.replace(f"{store.expr} = v", same)

    def text(self, routines):
        records = (
            f"{type} {{\n" + "".join(f"  {self.declare(member)};\n" for member in members) + "};\n"
            for type, members in self.records.items()
        )
        return "".join((*records, *(f"{self.declare(each)};\n" for each in self.globals), *routines))


class FortranProgram(Program):
    suffix = ".f90"
    scalars = ("integer(2)", "integer(4)", "integer(8)", "real(4)", "real(8)")
    _LOWERS = (1, 1, 0, -2)

    def record_type(self, name):
        return f"type({name})"

    def member(self, name):
        form = self.chance.choice(("scalar", "scalar", "array", "array", "allocatable", "pointer"))
        if form in ("allocatable", "pointer"):
            return Entity(name, self.any_type(), ((None, None),) * self.chance.randint(1, 3), form)
        type = self.any_type()
        bounds = self.fixed_bounds(self._LOWERS) if form == "array" else ()
        return Entity(name, type, bounds[:1] if type in self.records else bounds)

    def root(self, number):
        form = self.chance.choice(("scalar", "global", "explicit", "assumed", "allocatable", "pointer"))
        rank = self.chance.randint(1, 3)
        if form == "global":
            self.globals.append(self.member(f"g{number}"))
            return self.globals[-1]
        if form == "scalar":
            return Entity("x", self.chance.choice(list(self.records)))
        if form == "explicit":
            return Entity("x", self.any_type(), tuple((self.chance.choice(self._LOWERS), None) for _ in range(rank)))
        return Entity("x", self.any_type(), ((None, None),) * rank, form.replace("assumed", ""))

    def declare(self, entity):
        def dimension(lower, extent):
            return ":" if lower is None else f"{lower}:{lower + extent - 1 if extent else 'n'}"

        shape = f"({', '.join(dimension(*each) for each in entity.bounds)})" if entity.bounds else ""
        return f"{entity.type}{', ' + entity.kind if entity.kind else ''} :: {entity.name}{shape}"

    def element(self, text, entity, unused):
        return text + (f"({', '.join(self.subscripts(entity, unused))})" if entity.bounds else ""), "%"

    def routine(self, number):
        root = self.root(number)
        expr, type = self.place(root)
        indices, is_dummy = ", ".join(("n", *VARIABLES)), root.name == "x"
        lines = [
            f"subroutine f{number}({indices}, {'x, ' * is_dummy}v)",
            f"  integer({self.chance.choice((4, 8))}), intent(in) :: {indices}",
            *[f"  {self.declare(root)}"] * is_dummy,
            f"  {type}, intent(in) :: v",
            f"  {expr} = v",
            "end subroutine\n",
        ]
        return Store(f"_QMrandomPf{number}", expr, type, "\n".join(lines))

    def comparison(self, store, other):
        same = f"v = merge(1, 0, loc({store.expr}) == loc({other}))"
        return store.text.replace(f"{store.expr} = v", same).replace(f"{store.type}, intent(in) :: v", "integer :: v")

    def text(self, routines):
        records = (
            f"type {type[5:-1]}\n" + "".join(f"  {self.declare(member)}\n" for member in members) + "end type\n"
            for type, members in self.records.items()
        )
        declarations = (f"{self.declare(each)}\n" for each in self.globals)
        head = ("module random\nimplicit none\n", *records, *declarations)
        return "".join((*head, "contains\n", *routines, "end module\n"))
