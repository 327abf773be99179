import nbformat
import pytest

from efviz import EfvizError
from efviz.copies import RECORD, copy_lessons

NAMES = ("01-ran", "02-edited", "03-deleted", "04-same")


def write(path, code, **cell):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code, **cell)])
    nbformat.write(notebook, path.with_suffix(".ipynb"))


def codes(folder):
    return {p.stem: nbformat.read(p, 4).cells[0].source for p in folder.glob("*.ipynb")}


@pytest.fixture
def folders(tmp_path):
    release, mine = tmp_path / "release", tmp_path / "mine"
    release.mkdir()
    for name in NAMES:
        write(release / name, "old")
    copy_lessons(release, mine)
    output = nbformat.v4.new_output("stream", text="1")
    write(mine / "01-ran", "old", execution_count=1, outputs=[output])
    write(mine / "02-edited", "mine")
    write(mine / "04-same", "mine")
    (mine / "03-deleted.ipynb").unlink()
    for name in (*NAMES[:3], "05-added"):
        write(release / name, "new")
    return release, mine


def test_an_upgrade_refreshes_what_was_only_run_and_keeps_every_edit(folders):
    report = copy_lessons(*folders).report()
    expected = {"01-ran": "new", "02-edited": "mine", "02-edited.new": "new"}
    expected |= {"04-same": "mine", "05-added": "new"}
    assert codes(folders[1]) == expected
    assert all(name in report for name in ("01-ran", "02-edited.new", "03-deleted", "05-added"))
    copy_lessons(*folders)
    assert codes(folders[1]) == expected


def test_a_second_upgrade_keeps_an_edited_spare(folders):
    release, mine = folders
    copy_lessons(release, mine)
    (mine / "02-edited.new.ipynb").write_text("my merge")
    write(release / "02-edited", "newer")
    assert copy_lessons(release, mine).beside == ["02-edited.new2.ipynb"]
    assert (mine / "02-edited.new.ipynb").read_text() == "my merge"


def test_restore_brings_back_a_deleted_lesson(folders):
    assert "03-deleted.ipynb" in copy_lessons(*folders, restore=True).added


def test_with_a_damaged_record_nothing_is_replaced(folders):
    before = codes(folders[1])
    (folders[1] / RECORD).write_text("{")
    copy_lessons(*folders)
    assert before.items() <= codes(folders[1]).items()


def test_a_folder_that_cannot_be_made_is_named(folders):
    with pytest.raises(EfvizError, match="Cannot copy the lessons to"):
        copy_lessons(folders[0], folders[1] / "01-ran.ipynb" / "below")
