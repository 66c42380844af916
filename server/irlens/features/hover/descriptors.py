"""A Fortran descriptor's fields, as they stand at one instruction."""

from irlens.debuginfo.spelling import spell
from irlens.engine.facts.model import Container, Descriptor
from irlens.features.common.markup import WIDTH, Code, shorten, table
from irlens.features.common.phrases import counted
from irlens.fortran.descriptor import Field

_HAS_ADDENDUM = 1  # the low bit of `extra`; the others name an allocator
_LEAST_TELLING = ("version", "extra")  # These go last, as a small window shows only the top of a hover.
_LONGEST_NAME = 8  # that fits three times in a row, as in `lbound(m%rho, 1)`


def descriptor_fields(descriptor: Descriptor) -> tuple[Field, ...]:
    """For an assumed rank, the dimensions that are known."""
    layout = descriptor.layout
    if layout.rank is not None:
        return layout.fields()
    rank = len(descriptor.dims)
    return tuple(
        field for field in layout.fields(rank) if descriptor.rank is not None or field.offset < layout.dim(rank, 0)
    )


def field_value(descriptor: Descriptor, field: Field) -> str | None:
    """None if it is unknown."""
    if field.dim is not None:
        value = getattr(descriptor.dims[field.dim], field.name) if field.dim < len(descriptor.dims) else None
    else:
        value = {
            "base_addr": descriptor.base,
            "elem_len": descriptor.elem_len,
            "version": descriptor.version,
            "rank": descriptor.rank,
            "type": ", ".join(str(part) for part in (descriptor.type_code, descriptor.type) if part is not None)
            or None,
            "attribute": descriptor.attribute,
            "extra": None if descriptor.extra is None else _extra(descriptor.extra),
            "derived_type": descriptor.dynamic_type,
        }.get(field.name)
    return None if value is None else str(value)


def _extra(extra: int) -> str:
    addendum = "addendum" if extra & _HAS_ADDENDUM else "no addendum"
    return f"{addendum}, allocator {extra >> 1}" if extra >> 1 else addendum


def descriptor_table(descriptor: Descriptor, container: Container | None, title: str = "descriptor") -> Code:
    heading = [title]
    if descriptor.layout.rank is not None:
        heading.append(counted(descriptor.layout.size, "byte"))
    if container:
        heading.append(f"at offset {container.offset} of {spell(container.type)}")
    if descriptor.contiguous is not None and descriptor.dims and descriptor.attribute != "allocatable":
        heading.append("contiguous" if descriptor.contiguous else "not contiguous")
    header = [["offset", "field", "value"]]
    dims = [["offset", "dim", "lower", "extent", "stride"]]
    for field in sorted(descriptor_fields(descriptor), key=lambda field: field.name in _LEAST_TELLING):
        value = field_value(descriptor, field) or "?"
        if field.dim is not None and descriptor.expr and len(descriptor.expr) > _LONGEST_NAME:
            value = value.replace(f"({descriptor.expr}", "(…")
        if field.dim is None:
            header += [] if field.name == "len_parameters" else [[str(field.offset), field.name, value]]
        elif field.name == "lower":
            dims.append([str(field.offset), str(field.dim + 1), value])
        else:
            dims[-1].append(value)
    lines = [", ".join(heading), *(table(dims, ">>>><") if dims[1:] else []), *table(header, "><<")]
    return Code("\n".join(shorten(line, WIDTH) for line in lines))
