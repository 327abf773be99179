import json

import pytest

from efviz.cli import main
from efviz.exercises.marking import mark_folder

WANTED = ["dice-by-hand", "dice-wrong-but-useful", "dice-beat-mle", "not-an-exercise"]


def sheet(name="Zoë", version=1, **answers):
    entries = {key.replace("_", "-"): {"answer": answer} for key, answer in answers.items()}
    whole = {"format": "efviz-answers", "version": version, "name": name, "answers": entries}
    return json.dumps(whole, ensure_ascii=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_however_it_was_saved_or_renamed(tmp_path, encoding):
    (tmp_path / "zoe").mkdir()
    (tmp_path / "zoe/answers.json.txt").write_text(sheet(dice_by_hand="3/10"), encoding=encoding)
    assert mark_folder(tmp_path, WANTED).rows == [
        ["name", "file", "right", *WANTED[:2]],
        ["Zoë", "zoe/answers.json.txt", 1, 1, ""],
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "damaged"),
        ("[" * 100_000, "damaged"),
        ("[]", "not a whole file"),
        (sheet(name=None), "not a whole file"),
        (sheet(version=2), "newer version"),
        (sheet(dice_by_hand=0.3), "'dice-by-hand' is damaged"),
        (" " * 3_000_000, "too large"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_named_and_the_rest_are_marked(tmp_path, content, cause):
    (tmp_path / "bad.json").write_text(content)
    (tmp_path / "good.json").write_text(sheet())
    marks = mark_folder(tmp_path, WANTED)
    assert [row[1] for row in marks.rows[1:]] == ["good.json"]
    (line,) = marks.unread
    assert line.startswith("bad.json: ")
    assert cause in line


def test_an_answer_is_never_run(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w') and 0.3"
    answers = dict.fromkeys(["dice_by_hand", "dice_wrong_but_useful", "dice_beat_mle"], code)
    (tmp_path / "a.json").write_text(sheet(**answers))
    assert mark_folder(tmp_path, WANTED).rows[1][2:] == [0, 0, 0]
    assert not (tmp_path / "ran").exists()


def test_an_edited_table_is_not_overwritten(tmp_path):
    (tmp_path / "a.json").write_text(sheet())
    (tmp_path / "marks.csv").write_text("my notes")
    for _ in range(2):
        assert main(["collect", str(tmp_path)]) == 0
    assert sorted(path.name for path in tmp_path.glob("*.csv")) == ["marks-2.csv", "marks.csv"]
    assert (tmp_path / "marks.csv").read_text() == "my notes"
