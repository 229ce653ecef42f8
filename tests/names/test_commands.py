import numpy as np
import pytest
from PIL import Image

from eigenroom.runner.gallery import Gallery
from eigenroom.simulator.portraits import portrait
from tests.names.people import crop, person, saved, shot


def write(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, **options)
    return path


@pytest.fixture(scope="module")
def enrolled(tmp_path_factory, eigenroom):
    """Photos as people have them, and what enrolling them said."""
    folder = tmp_path_factory.mktemp("enrolled")
    one, two = folder / "people" / "Zoë", folder / "people" / "s02"
    exif = Image.Exif()
    exif[0x0112] = 6
    write(one / "照片 1.JPG", np.rot90(shot(1, 0).rgb), exif=exif)
    write(one / "deep.png", shot(1, 1).grey.astype(np.uint16) * 16)
    write(one / "large.webp", shot(1, 2).rgb.repeat(3, axis=0).repeat(3, axis=1))
    write(one / "with a friend.png", np.hstack([shot(1, 3).rgb, shot(3, 0).rgb]))
    write(one / "wall.png", np.full((100, 100), 140, np.uint8))
    write(one / "profile.png", portrait(person(1), 75).rgb)
    write(two / "grey.pgm", shot(2, 0).grey)
    write(two / "alpha.png", np.dstack([shot(2, 1).rgb, np.full((160, 160), 255, np.uint8)]))
    (two / ".DS_Store").write_bytes(b"\0")
    return folder / "g", eigenroom("faces", "enroll", folder / "g", folder / "people").stderr


def test_enrolling_names_each_photo_that_it_skips(enrolled, eigenroom):
    gallery, said = enrolled
    assert "with a friend.png was skipped: it shows 2 faces" in said
    assert "wall.png was skipped: no face" in said
    assert "profile.png was skipped" in said
    assert eigenroom("faces", "list", gallery).records == [{"name": "Zoë", "photos": 3}, {"name": "s02", "photos": 2}]


def test_one_record_a_photo_in_order_despite_a_bad_one(enrolled, eigenroom, tmp_path):
    group = write(tmp_path / "group.png", np.hstack([shot(seed, 5).rgb for seed in (2, 3, 1)]))
    photos = [group, tmp_path / "missing.jpg", write(tmp_path / "wall.png", np.zeros((90, 90), np.uint8))]

    records = eigenroom("faces", "identify", enrolled[0], *photos, status=2).records

    assert [record["source"] for record in records] == list(map(str, photos))
    assert [face["name"] for face in sorted(records[0]["faces"], key=lambda face: face["box"])] == ["s02", None, "Zoë"]
    assert ["error" in record for record in records] == [False, True, False]
    assert records[1]["faces"] == records[2]["faces"] == []


def test_cropped_pictures_keep_their_order_across_batches(eigenroom, tmp_path):
    photos = [write(tmp_path / f"{seed}.png", crop(seed, 5)) for seed in (1, 2, 3)] * 15
    photos.insert(40, tmp_path / "missing.png")
    records = eigenroom("faces", "identify", saved(tmp_path / "g", [1, 2]), "--cropped", *photos, status=2).records
    assert [record["source"] for record in records] == list(map(str, photos))
    assert [face["name"] for record in records for face in record["faces"]] == ["visitor-1", "visitor-2", None] * 15


def test_someone_without_a_usable_photo_fails_the_command_but_the_rest_are_kept(eigenroom, tmp_path):
    write(tmp_path / "people/s01/a.png", crop(1, 0))
    write(tmp_path / "people/s02/a.png", np.zeros((64, 64), np.uint8))
    done = eigenroom("faces", "enroll", tmp_path / "g", tmp_path / "people", "--cropped", status=2)
    assert "No photo of s02" in done.stderr
    assert "holds 0 people" in eigenroom("faces", "forget", tmp_path / "g", "s01").stderr


def test_refit_keeps_a_method_and_a_threshold(eigenroom, tmp_path):
    gallery, photo = saved(tmp_path / "g", [1, 2, 3]), write(tmp_path / "a.png", crop(2, 5))
    eigenroom("faces", "refit", gallery, "--method", "pixels", "--components", 4, "--threshold", 1)
    [face] = eigenroom("faces", "identify", gallery, photo, "--cropped").records[0]["faces"]
    assert (face["name"], face["nearest"], face["verdict"]) == (None, "visitor-2", "stranger")
    assert face["distance"] > 10


def test_show_and_map_draw_pictures(enrolled, eigenroom, tmp_path):
    photo = write(tmp_path / "a.png", np.pad(shot(2, 5).grey, ((0, 0), (100, 0)), "edge"))
    eigenroom("faces", "show", enrolled[0], photo, cwd=tmp_path)
    [record] = eigenroom("faces", "map", enrolled[0], photo, cwd=tmp_path).records
    x, y, width, height = record["box"]
    assert np.hypot(x + width / 2 - 180, y + 0.39 * height - 80) < 12
    for name in ("eigenfaces.png", "faceness.png"):
        assert np.asarray(Image.open(tmp_path / name).convert("L")).std() > 30


def test_enrolling_keeps_the_threshold_and_points_out_one_person_under_two_names(eigenroom, tmp_path):
    gallery = Gallery.open(saved(tmp_path / "g", [1, 2, 3]))
    gallery.use(threshold=np.float32(0.5))
    gallery.save()
    photos = [write(tmp_path / f"{number}.png", crop(2, number)) for number in (3, 4, 5)]

    done = eigenroom("faces", "enroll", tmp_path / "g", *photos, "--name", "again", "--cropped", "--method", "features")

    assert done.stderr.count("look like one person") == done.stderr.count("again and visitor-2 look") == 1
    assert Gallery.open(tmp_path / "g").roster.threshold == 0.5
