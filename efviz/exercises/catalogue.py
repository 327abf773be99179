"""Finds an exercise by its id. Only that lesson's exercises are imported."""

from dataclasses import replace
from importlib import import_module
from pkgutil import iter_modules

from efviz.errors import unknown
from efviz.exercises import bank
from efviz.exercises.kinds import Exercise


def all_exercises() -> dict[str, Exercise]:
    return {name: each for topic in _topics() for name, each in _exercises(topic).items()}


def find_exercise(name: str) -> Exercise:
    topic = str(name).partition("-")[0]
    known = _exercises(topic) if topic in _topics() else all_exercises()
    if not isinstance(name, str) or name not in known:
        raise unknown("exercise", name, known)
    return known[name]


def _topics() -> list[str]:
    return [module.name for module in iter_modules(bank.__path__)]


def _exercises(topic: str) -> dict[str, Exercise]:
    unnamed = import_module(f"{bank.__name__}.{topic}").EXERCISES
    return {name: replace(each, name=name) for name, each in unnamed.items()}
