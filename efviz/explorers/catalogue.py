"""Finds an explorer by its id. Only the one that is asked for is imported."""

from importlib import import_module
from pathlib import Path
from typing import Any

from efviz.errors import unknown
from efviz.explorers.base import Explorer


def explorer_modules() -> dict[str, str]:
    return {
        file.stem.replace("_", "-"): f"{__package__}.{file.parent.name}.{file.stem}"
        for file in sorted(Path(__file__).parent.glob("*/[a-z]*.py"))
    }


def find_explorer(name: str) -> Explorer[Any, Any]:
    modules = explorer_modules()
    if not isinstance(name, str) or name not in modules:
        raise unknown("explorer", name, modules)
    (explorer_type,) = (
        member
        for member in vars(import_module(modules[name])).values()
        if isinstance(member, type)
        and issubclass(member, Explorer)
        and member.__module__ == modules[name]
    )
    return explorer_type()
