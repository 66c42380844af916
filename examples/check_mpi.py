"""Checks that each buffer passed to MPI_Send matches its MPI datatype: `python check_mpi.py halo.O0.ll`."""

import sys

from irlens import api

# MPICH's handles, which are plain integers: each one's name, and the kind and size of what it sends.
DATATYPES = {
    0x4C000405: ("MPI_INT", "integer", 4),
    0x4C00040A: ("MPI_FLOAT", "float", 4),
    0x4C00080B: ("MPI_DOUBLE", "float", 8),
}


def mismatches(path):
    for call in api.open(path).calls("MPI_Send"):
        buffer, _count, datatype = call.arguments[:3]
        element = buffer.pointee
        while element and element.kind == "array":
            element = element.target
        if element and datatype.constant in DATATYPES:
            name, kind, size = DATATYPES[datatype.constant]
            if (element.kind, element.size) != (kind, size):
                yield f"{call.source.file}:{call.source.line}: {buffer.expr} holds {element}, but is sent as {name}"


if __name__ == "__main__":
    found = [message for path in sys.argv[1:] for message in mismatches(path)]
    for message in found:
        print(message)
    sys.exit(1 if found else 0)
