"""Writes a place: its root, and then each member and subscript."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from irlens.debuginfo.types import Member, Record
from irlens.engine.expressions.overwriting import overwritten
from irlens.engine.expressions.text import Binds, Text, address_of, dereferenced, owner_of
from irlens.engine.places import fit
from irlens.engine.places.descriptor_fields import inquiry
from irlens.engine.places.evidence import Evidence, access_of
from irlens.engine.places.paths import PAST_THE_POINTEE, PathStep, Subscripts, Substring
from irlens.engine.places.places import Place, Root, Via
from irlens.engine.values.symbols import Pointer
from irlens.ir.types import PTR

if TYPE_CHECKING:
    from irlens.engine.expressions.naming import Namer

# Where libstdc++ and libc++ keep the pointer that a container or smart pointer stands for.
_LIBRARY_POINTERS = ("_M_start", "__begin_", "_M_p", "_M_ptr", "__ptr_", "_M_head_impl", "_M_current", "__i_")
_LIBRARY_ARRAYS = ("_M_elems", "__elems_")
_STAND_IN = Text("\0")


def place(namer: Namer, place: Place, lanes: int = 1) -> Text:
    if namer.user_only or not _is_visible(namer, place.root):
        place = _from_visible_root(namer, place)
    root, steps = place.root, place.path.steps
    if root.via is Via.POINTER and not namer.is_fortran and steps and isinstance(steps[0], Subscripts):
        text = _behind(namer, _pointer(namer, root), place, lanes)
    else:
        text = _along(namer, _object(namer, root), steps, lanes)
    if place.member_pointer is not None:
        return Text(f"{text.at_least(Binds.ATOM)}.*{namer.number(place.member_pointer).text}", Binds.PREFIX)
    return text


def _behind(namer: Namer, pointer: Text, subject: Place, lanes: int) -> Text:
    """Most paths are shared by the whole module, so each is written once, around a stand-in for the pointer."""
    path = subject.path
    if pointer.binds is Binds.ATOM and lanes == 1 and not namer.user_only and pointer.text != "this":
        if path.template is None:
            text = _along(namer, *_dereference(namer, _STAND_IN, subject, 1), 1) if path.is_constant else Text("")
            path.template = text.text
        if path.template:
            binds = Binds.PREFIX if path.template[0] == "*" else Binds.ATOM
            return Text(path.template.replace(_STAND_IN.text, pointer.text, 1), binds)
    return _along(namer, *_dereference(namer, pointer, subject, lanes), lanes)


def _along(namer: Namer, text: Text, steps: Sequence[PathStep], lanes: int) -> Text:
    for position, step in enumerate(steps):
        text = _step(namer, text, step, steps[position + 1 :], lanes)
    return text


def sole_name(namer: Namer, subject: Place) -> Text | None:
    """None unless it has a name, and only one."""
    if subject.ties or not namer.is_named(subject):
        return None
    text = place(namer, subject)
    others = (namer.nested(place, each) for each in subject.alternatives)
    return text if all(other == text for other in others) else None


def value_at(namer: Namer, subject: Place, fallback: str | None) -> Text:
    text = place(namer, subject)
    if subject.is_descriptor and subject.path.rest != 0:
        return Text(inquiry(namer.resolver.unit, subject, text.text) or fallback or "?")
    return text


def _from_visible_root(namer: Namer, subject: Place) -> Place:
    """The same object, from a root that is in scope here."""
    if _is_visible(namer, subject.root) and (subject.root.name or subject.root.holder):
        return subject
    is_pointer = fit.is_leaf(subject.type) and subject.type.bare.size == namer.resolver.unit.layout.pointer_size()
    evidence = Evidence(used_as=subject.type.bare)
    for each in (evidence, Evidence(access=access_of(namer.resolver.unit, PTR)))[: 1 + is_pointer]:
        found = namer.resolver.best(namer.near(subject.address.base), subject.address, each, namer.point)
        if found and found.path.cost >= PAST_THE_POINTEE > subject.path.cost:
            continue  # `n[2].next` is no other name for `((job *)n)->owner`
        if found and not found.ties and found.misfit < fit.WRONG and fit.same_type(found.type, subject.type):
            return found
    return subject


def _is_visible(namer: Namer, root: Root) -> bool:
    """A variable in memory keeps its name. A pointer or dummy argument loses it when its inlined call ends."""
    binding = root.binding
    is_dummy = namer.is_fortran and root.variable is not None and root.variable.argument
    return (
        binding is None
        or (binding.is_home and not namer.user_only and not is_dummy)
        or namer.resolver.scopes.rank_of(binding, namer.ranks) is not None
    )


def _object(namer: Namer, root: Root) -> Text:
    """A variable; or in Fortran, where nothing is written for following a pointer, any root."""
    if root.name is not None and _is_visible(namer, root):
        return Text(root.name)
    if root.holder is not None:
        return _holder(namer, root, root.holder)
    text = namer.pointer(root.origin)
    return text if namer.is_fortran else dereferenced(text)


def _pointer(namer: Namer, root: Root) -> Text:
    binding, holder, point = root.binding, root.holder, namer.point
    now = point.bindings.get(binding.key) if binding and point else None
    is_held = now is not None and binding is not None and (now is binding or now.value == binding.value)
    is_current = is_held and _is_visible(namer, root)
    if is_current and root.name:
        text = Text(root.name)
    elif holder and (is_current or _was_stored(namer, root)):
        text = _holder(namer, root, holder)
    elif holder and binding is None and root.stored_at is None and not namer.holders(root.origin.base):
        text = _holder(namer, root, holder)
        if text.text[0] not in "%?" and overwritten(namer.resolver.trace, root.origin.base, point):
            text = Text(f"old({text.text})")
    else:
        return namer.pointer(root.origin, root.type)
    return address_of(text) if root.is_reference and text.text[0] not in "%?" else text


def _holder(namer: Namer, root: Root, holder: Place) -> Text:
    if namer.user_only and (member := holder.path.member) and member.name in _LIBRARY_POINTERS:
        holder = users_part(_from_visible_root(namer, holder))
    return namer.nested(sole_name, holder) or Text(namer.resolver.trace.name_of(root.origin, namer.point))


def users_part(subject: Place) -> Place:
    """The path as far as the first member that belongs to the standard library."""
    steps = subject.path.steps
    inner = (at for at, step in enumerate(steps) if isinstance(step, Member) and step.name.startswith(("_M_", "__")))
    return subject.prefix(next(inner, len(steps)))


def _was_stored(namer: Namer, root: Root) -> bool:
    store, point = root.stored_at, namer.point
    if store is None or point is None or store.index >= point.index:
        return False
    trace = namer.resolver.trace
    location = trace.value(store.instruction, 1) if store.instruction.opcode == "store" else None
    later = trace.stores_to(location) if isinstance(location, Pointer) else ()
    is_replaced = any(store.index < each.index < point.index for each in later)
    return not is_replaced and trace.body.flow.dominates(store.block, point.block)


def _dereference(namer: Namer, pointer: Text, subject: Place, lanes: int) -> tuple[Text, Sequence[PathStep]]:
    """The pointer with its first step, and the steps that remain."""
    root, (first, *rest) = subject.root, subject.path.steps
    assert isinstance(first, Subscripts)
    is_container = namer.user_only and (_is_container(namer, root) or pointer.text.endswith(("_M_start", "_M_p")))
    if namer.user_only:
        pointer = Text(owner_of(pointer.text), pointer.binds)
    is_address = pointer.binds is Binds.PREFIX and pointer.text[0] == "&"
    if first.steps[-1] != 0 or (lanes > 1 and not rest and len(first.steps) == 1) or is_container:
        return _step(namer, pointer, first, rest, lanes), rest
    if len(first.steps) - first.skipped > 1:
        if namer.language == "rust":  # it follows a reference by itself
            return pointer, (first.without_slowest(), *rest)
        if not is_address:
            return _step(namer, pointer, first, rest, lanes), rest
        return dereferenced(pointer), (first.without_slowest(), *rest)
    shown = next((at for at, step in enumerate(rest) if not _is_hidden(namer, step, rest[at + 1 :])), None)
    if shown is not None and not is_address and isinstance(member := rest[shown], Member):
        if pointer.text == "this" and _is_closure(root):
            return Text("this" if member.name == "__this" else member.name), rest[shown + 1 :]
        arrow = "." if namer.language == "rust" else "->"
        return Text(f"{pointer.at_least(Binds.ATOM)}{arrow}{member.name}"), rest[shown + 1 :]
    return dereferenced(pointer), rest


def _is_closure(root: Root) -> bool:
    """What a lambda captures is a member of a class with no name."""
    record = root.type.bare
    return isinstance(record, Record) and record.keyword == "class" and not record.name and not record.typedef_name


def _is_container(namer: Namer, root: Root) -> bool:
    member = root.holder.path.member if root.holder and namer.user_only else None
    return member is not None and member.name in _LIBRARY_POINTERS[:3]


def _step(namer: Namer, text: Text, step: PathStep, later: Sequence[PathStep], lanes: int) -> Text:
    if isinstance(step, Member):
        if _is_hidden(namer, step, later):
            return text
        return Text(text.at_least(Binds.ATOM) + ("%" if namer.is_fortran else ".") + step.name)
    if isinstance(step, Substring):
        last = namer.number(step.start + lanes).text if lanes else ""
        return Text(f"{text.text}({namer.number(step.start + 1).text}:{last})")
    values = step.values
    parts = [namer.number(value).text for value in values]
    if lanes > 1 and not later and (fastest := values[0]) is not None:
        parts[0] += ":" + namer.number(fastest + (lanes - 1)).text
    if namer.is_fortran:
        return Text(f"{text.text}({', '.join(parts)})")
    return Text(text.at_least(Binds.ATOM) + "".join(f"[{part}]" for part in reversed(parts[step.skipped :])))


def _is_hidden(namer: Namer, step: PathStep, later: Sequence[PathStep]) -> bool:
    """An anonymous member has no name, and a base class is not named on the way to its members."""
    if not isinstance(step, Member):
        return False
    if namer.user_only and later and step.name in _LIBRARY_ARRAYS:
        return True
    return not step.name or (step.is_base and (bool(later) or not namer.is_fortran))
