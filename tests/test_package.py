import subprocess
import sys
import tomllib
import zipfile
from importlib import import_module
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = Path(__file__).parents[1]
PINNED = Path(__file__).parent / "public_names"
PUBLIC_PACKAGES = sorted(path.stem for path in PINNED.glob("*.txt"))


def run(*arguments, cwd=PROJECT):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("name", PUBLIC_PACKAGES)
def test_the_public_names_are_the_pinned_ones(name):
    package = import_module(name)
    assert sorted(package.__all__) == (PINNED / f"{name}.txt").read_text().split()
    assert all(getattr(package, each).__doc__ for each in package.__all__)


def test_the_mathematics_loads_nothing_heavy():
    loaded = run("-c", f"import sys, {', '.join(PUBLIC_PACKAGES)}; print(*sys.modules)").split()
    assert not {"matplotlib", "ipywidgets", "networkx", "scipy.stats", "scipy.optimize"} & {*loaded}


def test_the_wheel_holds_the_whole_course_and_runs_elsewhere(tmp_path):
    run("-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}")
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
        shipped = set(wheel.namelist())
    lessons = [*PROJECT.glob("lessons/*.ipynb"), *PROJECT.glob("lessons/pictures/*.png")]
    assert {f"efviz/{path.relative_to(PROJECT).as_posix()}" for path in lessons} <= shipped
    assert "efviz/server/jupyter/voila/templates/efviz/page.css" in shipped
    assert not [name for name in shipped if "checkpoint" in name or "__pycache__" in name]
    script = "import efviz; efviz.explore('dice'); print(efviz.contents().pages[0].path)"
    assert Path(run("-c", script, cwd=tmp_path).strip()).is_relative_to(tmp_path.resolve())


def test_binder_pins_every_dependency_within_its_range():
    lines = (PROJECT / "binder/requirements.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    for needed in map(Requirement, project["dependencies"]):
        assert pins[needed.name] in needed.specifier
