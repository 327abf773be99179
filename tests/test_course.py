import json

import pytest

from efviz import EfvizError
from efviz.course import Contents, copy_lessons, lessons_in, shipped_folder


def test_copying_never_replaces_an_edit(tmp_path):
    copy_lessons(tmp_path)
    assert len(lessons_in(tmp_path)) == len(lessons_in(shipped_folder()))
    (tmp_path / "04-dice.ipynb").write_text("mine")
    (tmp_path / "index.ipynb").unlink()
    assert copy_lessons(tmp_path) == [tmp_path / "index.ipynb"]
    assert (tmp_path / "04-dice.ipynb").read_text() == "mine"


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(EfvizError, match="Cannot copy the lessons to"):
        copy_lessons(tmp_path / "file" / "below")


def test_titles_stay_text_and_a_damaged_lesson_hides_no_other(tmp_path):
    cell = {"cell_type": "markdown", "source": "# <img src=x> & co\r\nText"}
    notebook = {"metadata": {"efviz": {"summary": "<b>"}}, "cells": [cell]}
    (tmp_path / '01-a "b" #c.ipynb').write_text(json.dumps(notebook), encoding="utf-8-sig")
    (tmp_path / "02-damaged.ipynb").write_text("{")
    page = Contents(lessons_in(tmp_path))._repr_html_()
    assert "<strong>&lt;img src=x&gt; &amp; co</strong><span>&lt;b&gt;</span>" in page
    assert 'href="01-a%20%22b%22%20%23c.ipynb"' in page
    assert "cannot be read" in page
