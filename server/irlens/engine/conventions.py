"""How a language's programs, and its compiler's IR, differ in ways that matter before anything is printed."""

from dataclasses import dataclass

from irlens.debuginfo.types import Language


@dataclass(frozen=True, slots=True)
class Conventions:
    has_addresses: bool = True  # a program takes addresses, casts them and subtracts them
    passes_by_reference: bool = False  # an argument is its object, and a value is passed in a temporary
    guards_extents: bool = False  # the compiler wraps sizes in tests for an empty array, which the source does not have
    has_unsigned: bool = True


_FORTRAN = Conventions(has_addresses=False, passes_by_reference=True, guards_extents=True, has_unsigned=False)
_LIKE_C = Conventions()


def conventions_of(language: Language) -> Conventions:
    return _FORTRAN if language == "fortran" else _LIKE_C
