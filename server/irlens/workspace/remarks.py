"""Reads the remarks on loops from the `.opt.yaml` file that `-fsave-optimization-record` writes."""

import logging
import re
from functools import lru_cache
from pathlib import Path

from irlens.debuginfo.locations import Location
from irlens.features.common.remarks import Remark

logger = logging.getLogger(__name__)

# Most of such a file is about inlining and loads, and YAML is slow to parse: pick the documents first.
_ON_A_LOOP = re.compile(rb"--- !(\w+)\r?\n(Pass: +(?:loop-|transform-warning).*?)\n\.\.\.", re.DOTALL)


def remarks_beside(ir_path: Path) -> tuple[Remark, ...]:
    path = ir_path.parent / f"{ir_path.stem}.opt.yaml"
    try:
        return _read(path, path.stat().st_mtime_ns) if path.is_file() else ()
    except OSError as error:
        logger.warning("cannot read %s: %s", path, error.strerror)
        return ()


@lru_cache(maxsize=8)
def _read(path: Path, _modified: int) -> tuple[Remark, ...]:
    documents = _ON_A_LOOP.findall(path.read_bytes())
    return tuple(remark for tag, text in documents if (remark := _remark(tag, text)))


def _remark(tag: bytes, text: bytes) -> Remark | None:
    """None for a remark with no location, or a damaged one."""
    import yaml  # slow to import, and most IR has no remarks

    try:
        fields = yaml.load(text, yaml.BaseLoader)
        at = fields["DebugLoc"]
        words = [value for argument in fields["Args"] for key, value in argument.items() if key != "DebugLoc"]
        location = Location(str(at["File"]), "", int(at["Line"]), int(at["Column"]))
        return Remark(str(fields["Function"]), location, " ".join("".join(words).split()), tag.startswith(b"Analysis"))
    except (yaml.YAMLError, LookupError, TypeError, ValueError, AttributeError, RecursionError):
        return None
