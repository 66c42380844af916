"""How messages name the two sides of a call."""

from dataclasses import dataclass

from irlens.checks.interfaces.model import Interface, Parameter


@dataclass(frozen=True, slots=True)
class Pair:
    """One argument, and the parameter that receives it."""

    position: int  # from 1, as in the source
    actual: Parameter
    dummy: Parameter
    caller: Interface
    callee: Interface
    is_module_procedure: bool

    @property
    def subject(self) -> str:
        if self.position < 1:
            return f"the result of {self.callee.name}"
        name = f" ({self.dummy.name})" if self.dummy.name else ""
        return f"argument {self.position}{name} of {self.callee.name}"

    @property
    def unnamed(self) -> str:
        """The subject without the parameter's name, which the callee may change."""
        return self.subject if self.position < 1 else f"argument {self.position} of {self.callee.name}"

    def contrast(self, expected: str, passed: str) -> str:
        expr = f" ({self.actual.name})" if self.actual.name else ""
        return f"{self.subject} is {expected}, but this call passes {passed}{expr}"


def describe(parameter: Parameter) -> str:
    data = parameter.data.spelling if parameter.data and not parameter.doubtful else None
    if parameter.passing == "value":
        return f"{data} by value" if data else "a value"
    if parameter.passing in ("descriptor", "gfortran descriptor"):
        rank = "" if parameter.rank is None else f"rank-{parameter.rank} "
        return f"a {rank}descriptor" + (f" of {data}" if data else "")
    return f"{data} by reference" if data else "an address"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)
