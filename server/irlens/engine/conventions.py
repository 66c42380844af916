"""How a language's programs, and its compiler's IR, differ in ways that matter before anything is printed."""

from dataclasses import dataclass

from irlens.debuginfo.types import Language


@dataclass(frozen=True, slots=True)
class Conventions:
    has_addresses: bool = True  # a program takes addresses, casts them and subtracts them
    passes_by_reference: bool = False  # an argument is its object, and a value is passed in a temporary
    guards_extents: bool = False  # the compiler wraps sizes in tests for an empty array, which the source does not have
    adds_to_pointers: bool = True
    has_unsigned: bool = True
    first_subscript_is_fastest: bool = False
    makes_temporaries: bool = False  # the compiler and its runtime allocate arrays unasked
    converts_silently: bool = True  # an integer becomes a real where one is needed


_FORTRAN = Conventions(
    has_addresses=False,
    adds_to_pointers=False,
    passes_by_reference=True,
    guards_extents=True,
    makes_temporaries=True,
    first_subscript_is_fastest=True,
    has_unsigned=False,
)
_OTHERS: dict[Language, Conventions] = {
    "fortran": _FORTRAN,
    "rust": Conventions(adds_to_pointers=False, converts_silently=False),
}


def conventions_of(language: Language) -> Conventions:
    return _OTHERS.get(language, Conventions())
