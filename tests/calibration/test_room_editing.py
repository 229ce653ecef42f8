import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenroom.errors import InputError
from eigenroom.runner.setup.data_sheet import data_sheet_of, profile_table
from eigenroom.storage.room_editing import RoomDraft

ROOM = """\
# The lobby, as of the spring show.
name = "lobby"

[wide]
source = 'C:\\clips\\visit.mp4'  # until the camera comes
position_m = [0.10, 0, 2.5]   # by tape
hfov_deg = 80

# Sound desk
[[output]]
url = "osc://127.0.0.1:9000"
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "room.toml").write_bytes(ROOM.encode())
    return tmp_path / "room.toml"


def test_only_the_changed_value_is_rewritten(path):
    RoomDraft.of(path).changed({"wide": {"position_m": [0.1, 0, 2.5], "hfov_deg": 75.5}}).saved()
    assert path.read_text() == ROOM.replace("= 80", "= 75.5")


def test_comments_outlive_their_values_and_new_sections(path):
    changes = {"wide": {"position_m": [0, 1, 3], "tilt_deg": -30}, "screen": {"width_m": 3, "height_m": 2}}
    RoomDraft.of(path).changed(changes).saved()
    text = path.read_text()
    assert "position_m = [0, 1, 3]   # by tape" in text
    assert "hfov_deg = 80\ntilt_deg = -30\n\n# Sound desk\n[[output]]" in text
    assert [line for line in ROOM.splitlines() if line not in text] == ["position_m = [0.10, 0, 2.5]   # by tape"]
    assert tomllib.loads(text)["screen"] == changes["screen"]


def test_a_removed_section_leaves_the_next_ones_comment(path):
    path.write_text(ROOM.replace("# Sound", '[active]\ncontrol = "visca://127.0.0.1"\n\n# Sound'))
    RoomDraft.of(path).changed({"active": None}).saved()
    assert path.read_text().split() == ROOM.split()


def test_a_windows_file_stays_one(path):
    windows = b"\xef\xbb\xbf" + ROOM.replace("\n", "\r\n").encode()
    path.write_bytes(windows)
    RoomDraft.of(path).changed({"wide": {"hfov_deg": 70}}).saved()
    assert path.read_bytes() == windows.replace(b"= 80", b"= 70")


@pytest.mark.parametrize(
    "text",
    [
        'wide = { source = "a.mp4", position_m = [0, 0, 2], hfov_deg = 80 }\n',
        'wide.source = "a.mp4"\nwide.position_m = [0, 0, 2]\nwide.hfov_deg = 80',
    ],
)
def test_other_ways_of_writing_a_section(path, text):
    path.write_text(text)
    RoomDraft.of(path).changed({"wide": {"tilt_deg": -20}, "screen": {"width_m": 3, "height_m": 2}}).saved()
    wide = {"source": "a.mp4", "position_m": [0, 0, 2], "hfov_deg": 80, "tilt_deg": -20}
    assert tomllib.loads(path.read_text()) == {"wide": wide, "screen": {"width_m": 3, "height_m": 2}}


def test_an_edit_made_meanwhile_is_kept(path):
    draft = RoomDraft.of(path).changed({"wide": {"hfov_deg": 70}})
    path.write_text(ROOM.replace("lobby", "foyer"))
    draft.saved()
    assert path.read_text() == ROOM.replace("lobby", "foyer").replace("= 80", "= 70")


def test_a_setting_that_was_only_confirmed_yields_to_an_edit_made_meanwhile(path):
    draft = RoomDraft.of(path).changed({"wide": {"source": "C:\\clips\\visit.mp4", "hfov_deg": 70}, "active": None})
    edited = ROOM.replace("visit", "opening") + '\n[active]\ncontrol = "visca://127.0.0.1"\n'
    path.write_text(edited)
    draft.saved()
    assert path.read_text() == edited.replace("= 80", "= 70")


def test_an_invalid_room_is_not_written(path):
    with pytest.raises(InputError, match="under the floor"):
        RoomDraft.of(path).changed({"wide": {"position_m": [0, 0, -1]}}).saved()
    assert path.read_text() == ROOM


def test_broken_toml_is_left_alone(path):
    path.write_text("name = “hall”\n")
    with pytest.raises(InputError, match=r"not valid TOML.*line 1.*curly quotes"):
        RoomDraft.of(path).changed({"wide": {"hfov_deg": 70}}).saved()
    assert path.read_text() == "name = “hall”\n"


def test_a_file_that_gains_a_password_becomes_private(path):
    path.chmod(0o644)
    RoomDraft.of(path).changed({"wide": {"source": "rtsp://admin:hunter2@127.0.0.1/1"}}).saved()
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_section_that_is_removed_and_added_again_starts_empty(path):
    draft = RoomDraft.of(path).changed({"wide": None}).changed({"wide": {"source": "b.mp4"}})
    assert draft.settings["wide"] == {"source": "b.mp4"}


@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=30))
def test_a_zones_name_stays_text(tmp_path_factory, name):
    path = tmp_path_factory.getbasetemp() / "zones.toml"
    path.write_text(ROOM)
    draft = RoomDraft.of(path).changed({"screen": {"width_m": 3, "height_m": 2, "zones": [f"a{name}z"]}})
    draft.saved()
    assert tomllib.loads(path.read_bytes().decode())["screen"]["zones"] == [f"a{name}z"]


ONVIF_ROOM = ROOM + '\n[active]\ncontrol = "onvif://127.0.0.1:9"\n'
OWN_PROFILE = """
[active.profile]
pan_deg = [-180, 180]  # endless
tilt_deg = [-90, 5]
hfov_deg = 57.6
zoom = [[0, 1], [0.5, 4], [1, 25]]
"""


def with_figures(path, **figures):
    draft = RoomDraft.of(path)
    sheet = {**data_sheet_of(draft.room().active.profile), **figures}
    return draft.changed({"active": {"profile": profile_table(sheet, draft.settings["active"]["profile"])}})


def test_a_data_sheet_changes_only_its_new_figures_in_a_profile_of_the_users_own(path):
    path.write_text(ONVIF_ROOM + OWN_PROFILE)
    with_figures(path, hfov_deg=61.5).saved()
    assert path.read_text() == ONVIF_ROOM + OWN_PROFILE.replace("57.6", "61.5")


def test_a_data_sheet_takes_the_place_of_a_named_profile(path):
    path.write_text(ONVIF_ROOM + 'profile = "sony-srg-300h"\npan_deg = 3\n')
    with_figures(path, zoom=1).changed({"active": {"tilt_deg": 2}}).saved()
    active = RoomDraft.of(path).room().active
    assert (active.pan_deg, active.tilt_deg) == (3, 2)
    assert (active.profile.pan_deg, active.profile.zoom) == ((-170, 170), ((0, 1),))
