"""A Fortran descriptor's fields, as they stand at one instruction."""

from collections.abc import Iterator

from irlens.debuginfo.spelling import spell
from irlens.engine.facts import Container, Descriptor
from irlens.features.markup import WIDTH, Code, shorten, table
from irlens.features.phrases import counted

_HAS_ADDENDUM = 1  # the low bit of `extra`; the others name an allocator


def header_fields(descriptor: Descriptor) -> Iterator[tuple[int, str, object]]:
    """Offset, name and value, which is None if it is unknown."""
    layout = descriptor.layout
    yield layout.base_addr, "base_addr", descriptor.base
    yield layout.elem_len, "elem_len", descriptor.elem_len
    yield layout.version, "version", descriptor.version
    yield layout.rank_at, "rank", descriptor.rank
    yield (
        layout.type_at,
        "type",
        ", ".join(str(v) for v in (descriptor.type_code, descriptor.type) if v is not None) or None,
    )
    yield layout.attribute_at, "attribute", descriptor.attribute
    yield layout.extra_at, "extra", None if descriptor.extra is None else _extra(descriptor.extra)


def _extra(extra: int) -> str:
    addendum = "addendum" if extra & _HAS_ADDENDUM else "no addendum"
    return f"{addendum}, allocator {extra >> 1}" if extra >> 1 else addendum


def descriptor_table(descriptor: Descriptor, container: Container | None, title: str = "descriptor") -> Code:
    layout = descriptor.layout
    heading = [title]
    if layout.rank is not None:
        heading.append(counted(layout.size, "byte"))
    if container:
        heading.append(f"at offset {container.offset} of {spell(container.type)}")
    if descriptor.contiguous is not None and descriptor.dims:
        heading.append("contiguous" if descriptor.contiguous else "not contiguous")
    fields = [[str(offset), name, _shown(value)] for offset, name, value in header_fields(descriptor)]
    if layout.has_addendum and layout.rank is not None:
        fields.append([str(layout.addendum_at(layout.rank)), "addendum", _shown(descriptor.dynamic_type)])
    lines = [", ".join(heading), *table([["offset", "field", "value"], *fields], "><<")]
    if descriptor.dims:
        dims = [
            [str(layout.dim(at, 0)), str(at + 1), _shown(dim.lower), _shown(dim.extent), _shown(dim.stride)]
            for at, dim in enumerate(descriptor.dims)
        ]
        lines += table([["offset", "dim", "lower", "extent", "stride"], *dims], ">>>><")
    return Code("\n".join(lines))


def _shown(value: object) -> str:
    return "?" if value is None else shorten(str(value), WIDTH - 21)
