import contextlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenroom.errors import InputError
from eigenroom.storage.face_list import labelled_photos

PHOTOS = ("Zoë/照片 1.JPG", "s02/a.png", "s02/more/b.pgm")
EXPECTED = [("Zoë", PHOTOS[0]), ("s02", PHOTOS[1])]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    for name in (*PHOTOS, ".DS_Store", "s02/._a.png", "s02/Thumbs.db", "README"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    return folder


def listed(folder, text):
    (folder / "list.csv").write_bytes(text.encode())
    return [(name, photo.relative_to(folder).as_posix()) for name, photo in labelled_photos([folder / "list.csv"])]


@pytest.mark.parametrize(
    "text",
    [
        "Zoë/照片 1.JPG;Zoë\ns02/a.png;s02",
        "\ufeffpath,label\r\nZoë/照片 1.JPG,Zoë\r\n\r\ns02/a.png,s02\r\n",
        'My visitors\nName\tPhoto\tId\nZoë\t"Zoë/照片 1.JPG"\t1\ns02\ts02/a.png\t2\n',
        "Zoe\u0308\\照片 1.JPG ; Zoe\u0308;;\n# a comment\n.\\s02\\a.png; s02;;\n",
    ],
)
def test_lists_as_people_save_them(folder, text):
    assert [(name, photo.replace("e\u0308", "ë")) for name, photo in listed(folder, text)] == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("s02/a.png;s02\ns02/more/b.pgm\n", "line 2: expected a photo and a name"),
        ("s02/a.png,s02\ns02/a.png,s02, the second\n", "line 2: expected a photo and a name"),
        ("s02/a.png;1;s02\n", "several columns"),
        ("photo,student,class\ns02/a.png,s02,7B\n", "several columns"),
        ("id,path,participant\n1,s02/a.png,s02\n", "several columns"),
        ("path;shot\ns02/a.png;1\n", "no column of names"),
        ("s02/a.pgn;s02\ns02/a.png;s02\n", "line 1: this file's name"),
        ("path;label\n", "lists no photos"),
    ],
)
def test_an_unclear_list_is_refused_by_line(folder, text, message):
    with pytest.raises(InputError, match=message):
        listed(folder, text)


def test_an_id_is_the_name_where_nothing_else_could_be(folder):
    assert listed(folder, "path,id\ns02/a.png,2\n") == [("2", "s02/a.png")]


def test_paths_may_start_from_the_working_folder(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(folder)
    (tmp_path / "list.txt").write_text("s02/a.png;0\n")
    assert labelled_photos([tmp_path / "list.txt"]) == [("0", Path("s02/a.png"))]


def test_folders(folder):
    photos = [folder / photo for photo in PHOTOS]
    assert sorted(labelled_photos([folder])) == list(zip(["Zoë", "s02", "s02"], photos, strict=True))
    assert labelled_photos([folder / "Zoë"]) == [("Zoë", photos[0])]
    assert labelled_photos([folder / "s02"], "other") == [("other", photo) for photo in photos[1:]]
    for unclear in (folder / "s02", photos[0]):
        with pytest.raises(InputError, match="--name"):
            labelled_photos([unclear])


@pytest.mark.parametrize(
    ("files", "message"),
    [(["1.jpg", "2.jpg", "labels.csv"], "holds labels.csv"), (["all/a/1.jpg", "all/b/1.jpg"], "all holds several")],
)
def test_several_people_are_not_taken_for_one(tmp_path, files, message):
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=message):
        labelled_photos([tmp_path])


def test_a_folder_without_photos_is_named(tmp_path, caplog):
    for name in ("anna/1.jpg", "ben/clip.mov"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    assert [name for name, _ in labelled_photos([tmp_path])] == ["anna"]
    assert "ben holds no photos" in caplog.text


@given(st.lists(st.sampled_from(["s02/a.png", "~x.png", ";", ",", "\n", '"', "\0", "name", " ", "é" * 300, "\\"])))
def test_any_text_gives_rows_or_a_clear_error(folder, pieces):
    (folder / "list.csv").write_bytes("".join(pieces).encode())
    with contextlib.suppress(InputError):
        assert all(name.strip() for name, _ in labelled_photos([folder / "list.csv"]))
