"""A learner's own copy of the lessons. An upgrade refreshes it, and never undoes an edit."""

import hashlib
import json
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from efviz.errors import EfvizError

RECORD = ".efviz-copies.json"
"""Says which version of each file was handed over last."""
_VERSION = 1


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    beside: list[str] = field(default_factory=list)
    """New versions of lessons that were edited."""
    deleted: list[str] = field(default_factory=list)

    def report(self) -> str:
        kinds = {
            "Added": self.added,
            "Refreshed, as you had not edited them": self.refreshed,
            "New versions, beside the ones that you edited": self.beside,
            "Deleted by you (--restore brings them back)": self.deleted,
        }
        notebooks = {
            words: [n for n in names if n.endswith(".ipynb")] for words, names in kinds.items()
        }
        return "".join(f"{words}: {', '.join(n)}\n" for words, n in notebooks.items() if n)


def copy_lessons(source: Path, folder: Path, *, restore: bool = False) -> Changes:
    """Bring `folder` up to date. A lesson that was deleted comes back only with `restore`."""
    changes, handed = Changes(), _read_record(folder)
    try:
        for original in sorted([*source.glob("*.ipynb"), *source.glob("pictures/*.png")]):
            name = original.relative_to(source).as_posix()
            copy, newest = folder / name, fingerprint(original)
            if not copy.exists():
                if name in handed and not restore:
                    changes.deleted.append(name)
                    continue
                _replace(copy, original.read_bytes())
                changes.added.append(name)
            elif newest in (handed.get(name), fingerprint(copy)):
                pass
            elif fingerprint(copy) == handed.get(name):
                _replace(copy, original.read_bytes())
                changes.refreshed.append(name)
            else:
                spare = _free_name(copy)
                _replace(spare, original.read_bytes())
                changes.beside.append(spare.name)
            handed[name] = newest
        record = json.dumps({"version": _VERSION, "files": handed}, indent=1)
        _replace(folder / RECORD, record.encode())
    except OSError as error:
        raise EfvizError(f"Cannot copy the lessons to {folder}: {error.strerror}.") from error
    return changes


def fingerprint(path: Path) -> str:
    """Running and saving a notebook leaves this unchanged. Any edit changes it."""
    content = path.read_bytes()
    try:
        notebook = json.loads(content)
        cells = [
            (c["cell_type"], "".join(c["source"]), c["metadata"].get("tags") or [])
            for c in notebook["cells"]
        ]
        content = json.dumps([cells, notebook["metadata"].get("efviz")], sort_keys=True).encode()
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        pass
    return hashlib.sha256(content).hexdigest()


def _read_record(folder: Path) -> dict[str, str]:
    """Without a readable record, every file that differs counts as edited."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        version, files = record["version"], dict(record["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}
    if version != _VERSION:
        raise EfvizError(f"{folder} was set up by a newer efviz. Upgrade, or use another folder.")
    return files


def _free_name(path: Path) -> Path:
    names = (path.with_suffix(f".new{n if n > 1 else ''}{path.suffix}") for n in count(1))
    return next(name for name in names if not name.exists())


def _replace(path: Path, content: bytes) -> None:
    """Under another name first, so that half a file never passes for a learner's edit."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.part")
    unfinished.write_bytes(content)
    unfinished.replace(path)
