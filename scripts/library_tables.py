"""Writes the tables in server/irlens/checks/libraries from the headers of Debian's MPI, BLAS and LAPACK packages.

It needs libmpich-dev, libopenmpi-dev, libopenblas-dev and liblapacke-dev. A row is a routine's name, its result, and
`name:kind` for each argument of its Fortran binding, with `!` if the routine writes it. For MPI, each buffer follows as
the positions of its address, count and datatype, and `root` if only the root uses it.
"""

import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "server/irlens/checks/libraries"
_TARGET = sysconfig.get_config_var("MULTIARCH")
INCLUDE = Path("/usr/include", _TARGET)
MPICH, OPEN_MPI = INCLUDE / "mpich", Path("/usr/lib", _TARGET, "openmpi/include")

Parameter = tuple[str, str]  # its C type and its name

# These have no Fortran binding, or one whose arguments do not follow from C's.
_IRREGULAR = re.compile(
    r"T_.*|.*_c|.*_[cf](08)?2[cf](08)?|Pcontrol|Info_create_env|Aint_.*|Address|Type_(extent|lb|ub|hvector|hindexed|struct)"
)
_NOT_IN_FORTRAN = ("argc", "argv")  # of MPI_Init and MPI_Init_thread
# OpenBLAS adds these. Elsewhere, such a name is a program's own.
_EXTENSIONS = re.compile(r"(.|dz|sc)sum|.*(axpby|geadd|3m|bf16.*|min)|i.max|sb(dot|gem.)|xerbla")
_WIDE = ("MPI_Aint", "MPI_Offset", "MPI_Count")
# From the MPI standard's tables: the category and size of a scalar, and how many make up one element.
_DATATYPES = {
    ("raw", 1, 1): "BYTE PACKED CHAR CHARACTER SIGNED_CHAR UNSIGNED_CHAR INT8_T UINT8_T INTEGER1",
    ("integer", 2, 1): "SHORT UNSIGNED_SHORT INT16_T UINT16_T INTEGER2",
    ("integer", 4, 1): "INT UNSIGNED INT32_T UINT32_T INTEGER INTEGER4 LOGICAL",
    (
        "integer",
        8,
        1,
    ): "LONG UNSIGNED_LONG LONG_LONG_INT UNSIGNED_LONG_LONG INT64_T UINT64_T INTEGER8 AINT OFFSET COUNT",
    ("integer", 4, 2): "2INT 2INTEGER",
    ("real", 4, 1): "FLOAT REAL REAL4",
    ("real", 8, 1): "DOUBLE DOUBLE_PRECISION REAL8",
    ("real", 4, 2): "2REAL COMPLEX COMPLEX8 C_FLOAT_COMPLEX",
    ("real", 8, 2): "2DOUBLE_PRECISION DOUBLE_COMPLEX COMPLEX16 C_DOUBLE_COMPLEX",
}
_SCALARS = {
    **{"char": "character", "float": "real4", "double": "real8", "void": "void", "lapack_float_return": "real4"},
    **{"lapack_int": "integer", "blasint": "integer", "CBLAS_INDEX": "integer"},
    **{"lapack_complex_float": "complex4", "lapack_complex_double": "complex8"},
    **{"openblas_complex_float": "complex4", "openblas_complex_double": "complex8"},
}


def _code(header: Path) -> str:
    """Without comments, and without the hidden lengths that a macro may add."""
    text = re.sub(r"/\*.*?\*/|//[^\n]*", " ", header.read_text(), flags=re.DOTALL)
    return re.sub(r"#ifdef LAPACK_FORTRAN_STRLEN_END\s*,.*?#endif", "", text, flags=re.DOTALL)


def _prototypes(header: Path, name: str) -> Iterator[tuple[str, str, list[Parameter]]]:
    for result, routine, listed in re.findall(rf"(\w+)\s+{name}\s*\(([^()]*)\)[^;{{#]*;", _code(header)):
        matches = (re.fullmatch(r"\s*(.*?)(\w+)\s*((?:\[\d*\])*)\s*", each, re.DOTALL) for each in listed.split(","))
        yield (
            routine,
            result,
            [(each[1] + "*" * bool(each[3]), each[2].lower()) for each in matches if each and each[1]],
        )


def _base(type: str) -> str:
    return next(word for word in re.findall(r"\w+", type) if word not in ("const", "OPENBLAS_CONST", "enum"))


def _mpi_kind(type: str, name: str) -> str:
    base = _base(type)
    if base.endswith("function"):
        return "procedure"
    if base == "void" or "argv" in name:
        return "any"
    if base == "MPI_Status":
        return "status"
    kind = "character" if base == "char" else "wide" if base in _WIDE else "integer"
    is_output = base == "int" and "*" in type and "const" not in type and name in ("rank", "size", "flag", "provided")
    return kind + "!" * is_output


def _buffers(routine: str, parameters: list[Parameter]) -> Iterator[str]:
    scalars = {name: at for at, (type, name) in enumerate(parameters) if "*" not in type}
    for at, (type, name) in enumerate(parameters):
        if _base(type) != "void" or not (found := re.fullmatch(r"(\w*?)_?(?:buf|buffer|addr)", name)):
            continue
        own = found[1]
        count = next((scalars[each] for each in (f"{own}count", f"{own}_count", "count") if each in scalars), None)
        kind = next((scalars[each] for each in (f"{own}type", f"{own}_datatype", "datatype") if each in scalars), None)
        is_packed = "pack" in routine and count is None
        is_for_root = "root" in scalars and own == ("send" if "scatter" in routine else "recv")
        if kind is not None and not is_packed and "neighbor" not in routine and (own, routine[-4:]) != ("recv", "scan"):
            yield f"{at},{'' if count is None else count},{kind},{'root' * is_for_root}"


def mpi() -> Iterator[str]:
    for header in ("mpi_proto.h", "mpio.h"):
        for name, result, parameters in _prototypes(MPICH / header, r"MPI_(\w+)"):
            if not _IRREGULAR.fullmatch(name):
                parameters = [
                    each for each in parameters if not (name.startswith("Init") and each[1] in _NOT_IN_FORTRAN)
                ]
                dummies = [f"{each}:{_mpi_kind(type, each)}" for type, each in parameters]
                ending = ["void", *dummies, "ierror:integer!"] if result == "int" else ["real8", *dummies]
                yield " ".join([name.lower(), *ending, *_buffers(name.lower(), parameters)])


def mpi_datatypes() -> Iterator[str]:
    known = {f"MPI_{name}": row for row, names in _DATATYPES.items() for name in names.split()}
    in_fortran = (MPICH / "mpif.h").read_text() + (OPEN_MPI / "mpif-handles.h").read_text()
    handles = [
        *re.findall(r"parameter \((MPI_\w+)=(\d+)\)", in_fortran, re.IGNORECASE),
        *(
            (name, str(int(number, 16)))
            for name, number in re.findall(r"#define (MPI_\w+) +\(\(MPI_Datatype\)(0x\w+)\)", _code(MPICH / "mpi.h"))
        ),
        *(
            (name, f"@{symbol}")
            for name, symbol in re.findall(
                r"#define (MPI_\w+) +OMPI_PREDEFINED_GLOBAL\(MPI_Datatype, (\w+)\)", _code(OPEN_MPI / "mpi.h")
            )
        ),
        *((name, f"@ompi_f08_{name.lower()}") for name in known),
    ]
    for name, handle in handles:
        if name in known:
            yield " ".join(map(str, (handle, name, *known[name])))


def linear_algebra() -> Iterator[str]:
    for name, result, parameters in _prototypes(Path("/usr/include/lapack.h"), r"LAPACK_([a-z]\w*?)(?:_base)?"):
        kinds = ("procedure" if "SELECT" in type else _SCALARS.get(_base(type), "any") for type, _ in parameters)
        dummies = (f"{each}:{kind}{'!' * (each == 'info')}" for (_, each), kind in zip(parameters, kinds, strict=True))
        yield " ".join([name, _SCALARS.get(result, "any"), *dummies])
    # Only the C interface names its parameters and tells complex from real. The Fortran one confirms their number.
    counts = {
        name: listed.count(",") + 1
        for name, listed in re.findall(r"BLASFUNC\((\w+)\)\s*\(([^()]*)\)", _code(INCLUDE / "f77blas.h"))
    }
    for name, result, parameters in _prototypes(INCLUDE / "cblas.h", r"cblas_(\w+)"):
        parameters = [each for each in parameters if "ORDER" not in each[0]]
        is_double = re.match(r"i?[dz]", name)
        words = {**_SCALARS, "void": "complex8" if is_double else "complex4"}
        dummies = (
            f"{each}:{'character' if 'enum' in type else words.get(_base(type), 'any')}" for type, each in parameters
        )
        if counts.get(name) == len(parameters) and not _EXTENSIONS.fullmatch(name):
            yield " ".join([name, _SCALARS.get(result, "any"), *dummies])


def tables() -> dict[str, str]:
    """Each file's name and text. Of two rows with one key, the first counts."""
    found = {}
    for table in (mpi, mpi_datatypes, linear_algebra):
        rows = {row.partition(" ")[0]: row for row in reversed(list(table()))}
        found[f"{table.__name__}.txt"] = "".join(
            f"{row}\n" for row in ("# Made by scripts/library_tables.py.", *sorted(rows.values()))
        )
    return found


if __name__ == "__main__":
    for file, text in tables().items():
        (FOLDER / file).write_text(text, encoding="utf-8")
