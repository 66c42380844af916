"""Reads the remarks on loops and their loads from the `.opt.yaml` file that `-fsave-optimization-record` writes."""

import logging
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from irlens.debuginfo.locations import Location
from irlens.features.common.remarks import Remark, RemarksByFunction, Topic

logger = logging.getLogger(__name__)

# Most of such a file is about inlining and what was hoisted, and YAML is slow to parse: pick the documents first.
_WANTED = re.compile(
    rb"--- !(\w+)\r?\n(Pass: +(?:loop-|transform-warning|(?:licm|gvn)\s+Name: +Load(?:With|Clobbered)).*?)\n\.\.\.",
    re.DOTALL,
)
PASSES = "^(loop-.*|transform-warning|licm|gvn)$"  # whose remarks are read
_PLAIN_SYMBOL = re.compile(rb"\nFunction: +'?([\w.$]+)'?\r?\n")
_LONGEST_PLAIN = 4000  # bytes of one remark
_TOPICS: dict[str, Topic] = {
    "Vectorized": "vectorised",
    "Interleaved": "vectorised",
    "CantReorderFPOps": "reduction",
    "PartialUnrolled": "unrolled",
    "LoadWithLoopInvariantAddressInvalidated": "kept",
    "LoadWithLoopInvariantAddressCondExecuted": "conditional",
    "LoadClobbered": "clobbered",
}


def remarks_beside(ir_path: Path) -> Sequence[Remark]:
    path = ir_path.parent / f"{ir_path.stem}.opt.yaml"
    try:
        return _read(path, path.stat().st_mtime_ns) if path.is_file() else ()
    except OSError as error:
        logger.warning("cannot read %s: %s", path, error.strerror)
        return ()


@lru_cache(maxsize=8)
def _read(path: Path, _modified: int) -> Sequence[Remark]:
    documents = dict.fromkeys(_WANTED.findall(path.read_bytes()))  # a pass that runs again repeats itself
    by_symbol: dict[str, list[tuple[bytes, bytes]]] = {}
    for tag, text in documents:
        plain = _PLAIN_SYMBOL.search(text)
        if symbol := plain[1].decode() if plain else (remark := _remark(tag, text)) and remark.function:
            by_symbol.setdefault(symbol, []).append((tag, text))

    def read(symbol: str) -> list[Remark]:
        return [remark for document in by_symbol.get(symbol, ()) if (remark := _remark(*document))]

    return RemarksByFunction(list(by_symbol), read)


def _remark(tag: bytes, text: bytes) -> Remark | None:
    """None for a remark with no location, or a damaged one."""
    import yaml  # slow to import, and most IR has no remarks

    # libyaml is ten times as fast, but it follows nesting on the C stack.
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ and len(text) < _LONGEST_PLAIN else yaml.BaseLoader
    try:
        fields = yaml.load(text, loader)
        words = [value for argument in fields["Args"] for key, value in argument.items() if key != "DebugLoc"]
        culprits = (each["DebugLoc"] for each in fields["Args"] if "ClobberedBy" in each and "DebugLoc" in each)
        return Remark(
            str(fields["Function"]),
            _location(fields["DebugLoc"]),
            " ".join("".join(words).split()),
            tag.startswith(b"Analysis"),
            _TOPICS.get(fields.get("Name"), "not vectorised" if fields["Pass"] == "loop-vectorize" else "loop"),
            next(map(_location, culprits), None),
        )
    except (yaml.YAMLError, LookupError, TypeError, ValueError, AttributeError, RecursionError):
        return None


def _location(at: dict[str, str]) -> Location:
    return Location(str(at["File"]), "", int(at["Line"]), int(at["Column"]))
