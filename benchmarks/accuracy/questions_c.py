"""Questions about C and C++ whose answers clang knew and the scored file no longer holds."""

import re
import subprocess
from collections.abc import Iterator

from support.listing import Listing
from support.spelling import type_key

Answer = tuple[int, str, object]  # the instruction's position in the module, measure, answer

_NAMED_ADDRESS = re.compile(r"%([A-Za-z_]\w*)(?:\.i\d*)* = getelementptr ")
_MERGED = re.compile(r" i8, ptr [^,]+, i64 %")  # a choice between members keeps one arm's name
_CLANG_TEMPORARY = re.compile(r"(arrayidx|arraydecay|vfn|gep|scevgep)\d*")


def members(listing: Listing) -> Iterator[Answer]:
    """Clang names a member's address after the member, then appends a counter."""
    known = {listing.field(n, "name") for n in listing.nodes_like("!DIDerivedType(tag: DW_TAG_member")}
    for position, instruction in enumerate(listing.instructions):
        found = _NAMED_ADDRESS.match(instruction.text)
        if found and not _MERGED.search(instruction.text) and not _CLANG_TEMPORARY.fullmatch(name := found[1]):
            stems = {name[:end] for end in range(len(name.rstrip("0123456789")), len(name) + 1)}
            if stems & known:
                yield position, "member", sorted(stems & known)


def pointees(listing: Listing, demangler: str) -> Iterator[Answer]:
    """The alias tag of a loaded pointer spells its depth and its pointee. `stderr` and its like have no debug info."""
    undescribed = [line.split(" ", 1)[0] for line in listing.lines if line.startswith("@") and "!dbg" not in line]
    unasked = tuple(f"load ptr, ptr {name}," for name in undescribed)
    tagged = []
    for position, instruction in enumerate(listing.instructions):
        asked = instruction.operation.startswith("load ptr,") and not instruction.operation.startswith(unasked)
        if asked and (tag := instruction.attachment("tbaa")):
            access = re.findall(r"!(\d+)", listing.nodes[tag])[1]
            if found := re.match(r'!\{!"p(\d) (_ZTS\S+|double|float)"', listing.nodes[access]):
                tagged.append((position, int(found[1]), found[2]))
    names = "".join(name + "\n" for _, _, name in tagged)
    plain = subprocess.run([demangler], input=names, capture_output=True, text=True, check=True)
    for (position, depth, _), name in zip(tagged, plain.stdout.splitlines(), strict=True):
        yield position, "pointee", type_key(name.removeprefix("typeinfo name for ")) + "*" * depth


def allocations(listing: Listing) -> Iterator[Answer]:
    """An allocation token holds the type that the source's sizeof, cast or new names."""
    for position, instruction in enumerate(listing.instructions):
        if token := instruction.attachment("alloc_token"):
            yield position, "allocation", type_key(listing.nodes[token].split('"')[1])
