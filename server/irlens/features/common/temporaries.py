"""Words for an allocation that the source does not show: what it is, why it is there, and what removes it."""

from irlens.engine.facts.model import Allocation, Reason, Temporary

_UNNAMED: dict[Reason, str] = {
    "argument": "an argument",
    "mask": "a mask",
    "output": "an output item",
    "concatenation": "a concatenation",
    "constructor": "an array constructor",
    "function": "a function's result",
    **dict.fromkeys(("assigned", "overlap", "pointer", "unoptimised"), "the right side"),
}

_WHY: dict[Reason, str] = {
    "copy-in": "The dummy argument must be contiguous, so the actual argument is copied before the call.",
    "copy-in-out": "The dummy argument must be contiguous, so the actual argument is copied before the call, and "
    "copied back after it.",
    "constant": "flang copies a constant array each time that it is passed to a procedure.",
    "argument": "An array expression that is passed to a procedure is first worked out in a temporary.",
    "assigned": "The assignment may reallocate its left side, so the right side is first worked out in a temporary.",
    "overlap": "The two sides may overlap, so the right side is first copied to a temporary.",
    "pointer": "A pointer may overlap other arrays, so the right side is first copied to a temporary.",
    "unoptimised": "Without optimisation, flang works out every array expression in a temporary.",
    "mask": "The mask is saved, in case that the assignments change what it is made from.",
    "output": "An array expression is worked out in a temporary before it is written.",
    "operand": "An array expression is worked out in a temporary before it is used.",
    "concatenation": "The parts are copied to a temporary string.",
    "constructor": "The elements are gathered in a temporary array.",
    "intrinsic": "The intrinsic builds its whole result in a temporary.",
    "function": "An array result lives in a temporary until the statement ends.",
    "reallocation": "An assignment allocates its left side anew unless that already fits the right side.",
    "components": "The assignment frees the left side's allocatable components, and allocates copies of the right's.",
    "automatic": "Each call takes it from the stack, which a large one overflows.",
    "private": "Each thread allocates a copy of its own, each time that the construct starts.",
    "by-value": "The parameter is passed by value, so the argument is copied with all its elements.",
    "copy": "A copy allocates room for all the elements.",
    "container": "The constructor allocates room for the elements.",
    "assignment": "The assignment copies all the elements, and first allocates room for them unless there is enough.",
    "growth": "A container that is full allocates more room.",
    "node": "This container allocates each element by itself.",
    "string": "A string is built, and one that is too long for its own buffer is on the heap.",
}

# tests/compilers/test_costs_run.py tries each of these on a program.
_CURES: dict[Reason, str] = {
    **dict.fromkeys(
        ("copy-in", "copy-in-out"),
        "Declare the array contiguous if it is, or else make the dummy argument assumed-shape.",
    ),
    "constant": "Make it an initialised variable in place of a parameter.",
    "argument": "Assign the expression to a work array that is allocated once, and pass that.",
    "overlap": "Write a do loop, in an order that reads each element before it is overwritten.",
    "pointer": "Use an allocatable in place of the pointer, or write a do loop.",
    "unoptimised": "Compile with -O1 or higher.",
    "mask": "Write a do loop with an if.",
    "constructor": "Fill the array in a do loop.",
    "function": "Make it a subroutine that fills an array of the caller's.",
    "components": "Use move_alloc on each component, if the right side is no longer needed.",
    "by-value": "Take the parameter by const reference.",
    "copy": "Use a const reference, or std::move if the original is no longer needed.",
    "growth": "Call reserve with the final size first.",
}
_CURES_IN_A_LOOP: dict[Reason, str] = {
    "container": "Declare it before the loop, and refill it with assign.",
    "string": "Build it in a string that is declared before the loop, or take a std::string_view.",
}


def headline(why: Temporary) -> str:
    """`copy of a(j, :) for legacy`, `temporary for matmul(a, b)`."""
    reason, holds, target = why.reason, why.holds, why.target
    if why.cause == "copy-in":
        return (
            f"copy of {holds or ('a constant array' if reason == 'constant' else 'an argument')}"
            + f" for {target}" * bool(target)
            + ", and back" * (reason == "copy-in-out")
        )
    named = {
        "reallocation": f"reallocation of {target or 'the left side'}",
        "components": f"deep copy of {holds or 'the right side'}" + f" to {target}" * bool(target),
        "automatic": f"automatic array {target}",
        "private": f"private copy of {target or 'an array'}",
        "copy": f"copy of {holds or 'an object'}" + f" to {target}" * bool(target),
        "container": f"elements of {target or 'a temporary container'}",
        "growth": f"growth of {target or 'a container'}",
        "node": f"new element of {target or 'a container'}",
        "assignment": f"copy of {holds or 'the right side'}" + f" to {target}" * bool(target),
        "string": f"characters of {target}" if target else "temporary string",
    }
    return named.get(reason) or f"temporary for {holds or _unnamed(why)}"


def _unnamed(why: Temporary) -> str:
    what = _UNNAMED.get(why.reason, "an array expression")
    if why.target and why.reason == "argument":
        return f"{what} of {why.target}"
    return f"what is assigned to {why.target}" if why.target and what == "the right side" else what


def explanation(why: Temporary) -> str:
    return _WHY[why.reason]


def cure(allocation: Allocation) -> str | None:
    """None where nothing is known to work."""
    why = allocation.temporary
    if why is None:
        return None
    if why.has_gaps:
        return "Make the dummy argument assumed-shape."
    if why.reason in ("assigned", "reallocation") and why.target and allocation.shape:
        section = f"{why.target}({', '.join(':' * len(allocation.shape))})"
        # flang takes `w(:)` and `w` to overlap.
        on_the_right = f", with {section} for any {why.target} on the right." * (why.reason == "assigned")
        return f"If the shape does not change, write {section} = …{on_the_right}"
    return _CURES.get(why.reason) or (_CURES_IN_A_LOOP.get(why.reason) if allocation.loop_depth else None)
