"""A view's state as text that is safe in an address: VERSION.EXPLORER.STATE.

STATE is a JSON object of every field, in unpadded base64url, which survives redirects unchanged.
"""

import base64
import json
from typing import Any

from efviz.errors import EfvizError
from efviz.widgets.targets import Changes

VERSION = 1
LONGEST = 20_000
DAMAGED = "This link is damaged, perhaps cut short."


def encode(name: str, state: Any) -> str:
    fields = json.dumps(vars(state), separators=(",", ":"), ensure_ascii=False, default=_plain)
    return f"{VERSION}.{name}.{base64.urlsafe_b64encode(fields.encode()).decode().rstrip('=')}"


def decode(code: str) -> tuple[str, Changes]:
    """The explorer's id and the fields. They are not yet checked."""
    version, _, rest = code[: LONGEST + 1].partition(".")
    if version.isascii() and version.isdigit() and len(version) < 5 and int(version) > VERSION:
        raise EfvizError("This link was made by a newer version of efviz.")
    name, _, packed = rest.partition(".")
    try:
        fields = json.loads(base64.urlsafe_b64decode(packed + "=="), parse_int=_modest)
    except (ValueError, RecursionError):
        raise EfvizError(DAMAGED) from None
    if version != str(VERSION) or len(code) > LONGEST or not isinstance(fields, dict):
        raise EfvizError(DAMAGED)
    return name, fields


def _modest(digits: str) -> int:
    if len(digits) > 19:
        raise ValueError(digits)
    return int(digits)


def _plain(value: Any) -> Any:
    """numpy's scalars, which a drag may leave in a state."""
    return value.item()
