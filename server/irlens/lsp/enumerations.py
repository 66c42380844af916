"""The protocol's enumerations grow, and a value that this side does not know is to be ignored."""

from collections.abc import Sequence
from enum import Enum
from types import NoneType
from typing import Any, get_args, get_origin

import cattrs


def ignore_unknown_values(converter: cattrs.Converter) -> None:
    converter.register_structure_hook_func(_is_list_of_choices, _known_ones)
    converter.register_structure_hook_func(
        _is_optional_choice, lambda value, t: next(iter(_known_ones([value], t)), None)
    )


def _is_choice(t: object) -> bool:
    return isinstance(t, type) and issubclass(t, Enum)


def _is_list_of_choices(t: object) -> bool:
    return get_origin(t) is Sequence and _is_choice(get_args(t)[0])


def _is_optional_choice(t: object) -> bool:
    return get_args(t)[1:] == (NoneType,) and _is_choice(get_args(t)[0])


def _known_ones(values: Any, t: Any) -> list[Enum]:
    members: list[Enum] = list(get_args(t)[0])
    return [member for value in values for member in members if member.value == value]
