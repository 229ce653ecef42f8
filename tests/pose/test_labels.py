import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenroom.errors import InputError
from eigenroom.storage.pose_labels import labelled_poses


def read(tmp_path, text):
    (tmp_path / "table.csv").write_text(text, encoding="utf-8")
    return [
        (photo.relative_to(tmp_path).as_posix(), lesson.name, lesson.angles_deg, lesson.floor_m)
        for photo, lesson in labelled_poses([tmp_path / "table.csv"])
    ]


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


@pytest.mark.parametrize(
    "text",
    [
        "path,pose,yaw_deg,pitch_deg,floor_x_m,floor_y_m\na.jpg,left,-12.5,3,2,-0.5\n",
        "\ufeffMonday\r\n\r\nFile;Zone;Yaw (deg);Pitch;Floor X;Floor Y;\r\na.jpg; left ;−12,5°;+3;2,0;-,5;\r\n",
        "floor_y_m\tperson\tpose\tfloor_x_m\tpitch_deg\tyaw_deg\tpath\n-0.5 m\ts01\tleft\t2\t3\t-1.25e1\ta.jpg\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == [("a.jpg", "left", (-12.5, 3), (2, -0.5))]


def test_a_plain_list_needs_no_header_and_a_repeated_photo_counts_once(tmp_path):
    assert [row[:2] for row in read(tmp_path, "a.jpg;left\nb.jpg;right\na.jpg;left\n")] == [
        ("a.jpg", "left"),
        ("b.jpg", "right"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists no photos"),
        ("a.jpg,10,0\n", "needs a header"),
        ("path,person\na.jpg,s01\n", "does not say the poses"),
        ("path,yaw_deg\na.jpg,10\n", "lacks the column pitch_deg"),
        ("path,pose,x,y\na.jpg,left,2,0\n", "floor_x_m and floor_y_m"),
        ("path,pose,pose\na.jpg,left,right\n", "two columns named pose"),
        ("path,pose\na.jpg,left\nb.jpg,\n", "line 3: the pose is empty"),
        ("path,pose\nnotes.txt,left\nb.jpg,left\n", "line 2: 'notes.txt' is not"),
        ("path,pose\na.jpg,left\na.jpg,right\n", "two different poses"),
        ("path,yaw,pitch\na.jpg,nan,0\n", "line 2: yaw_deg is 'nan'"),
        ("path,yaw,pitch\na.jpg,0,120\n", "line 2: yaw 0, pitch 120 is no pose"),
        ("path,yaw,pitch\na.jpg,1,5,0\n", "line 2: it has more cells"),
        ("path,pose,floor_x_m,floor_y_m\na.jpg,left,2400,0\n", "in metres"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@given(
    st.lists(st.sampled_from([*',;"\n\0 -.1e', "a.jpg", "~x", "path", "pose", "yaw", "pitch", "1e999"]), max_size=25)
)
def test_any_table_is_read_or_refused(tmp_path, pieces):
    (tmp_path / "table.csv").write_text("path,pose,yaw,pitch\nb.jpg,left,1,2\n" + "".join(pieces))
    try:
        lessons = [lesson for _, lesson in labelled_poses([tmp_path / "table.csv"])]
    except InputError as error:
        assert "table.csv" in str(error) or "two different poses" in str(error)
    else:
        assert all(lesson.name and abs(lesson.angles_deg[0]) <= 180 for lesson in lessons)


def test_a_folder_from_macos_has_the_name_that_is_typed(tmp_path):
    touch(tmp_path, "e\u0301cran/1.jpg")
    assert labelled_poses([tmp_path])[0][1].name == "\u00e9cran"


def test_folders_give_names_angles_and_places(tmp_path):
    touch(tmp_path, "named/2.0,-0.5/left/1.jpg", "named/.cache/2.jpg", "turned/yaw-15_pitch7.5/1.png")
    [(_, named), (_, turned)] = labelled_poses([tmp_path / "named", tmp_path / "turned"])

    assert (named.name, named.floor_m) == ("left", (2.0, -0.5))
    assert (turned.name, turned.angles_deg) == (None, (-15, 7.5))


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["1.jpg"], "no folder for each pose"),
        (["left/1.jpg", "right/notes.txt"], '"right" has no pictures'),
        (["s01/left/1.jpg"], "holds further folders"),
    ],
)
def test_unclear_folders_are_refused(tmp_path, names, message):
    touch(tmp_path, *names)
    with pytest.raises(InputError, match=message):
        labelled_poses([tmp_path])
