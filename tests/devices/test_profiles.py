import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenroom.errors import InputError
from eigenroom.room import Active, validate_room
from eigenroom.room.profile import Profile, built_in_profiles


def profile_of(text):
    settings = tomllib.loads(f'[active]\ncontrol = "visca://127.0.0.1"\nsource = "rtsp://127.0.0.1/a"\n{text}')
    return validate_room(settings).active.profile


def test_zoom_follows_the_makers_table():
    profile = profile_of('profile = "Sony-SRG-300H"')
    assert profile.hfov_at(0x16A1) == pytest.approx(34.51, abs=0.01)  # 2 atan(tan(31.85°) / 2)
    assert profile.zoom_for(7.109) == pytest.approx(0x3486, abs=2)  # ten times
    assert profile.hfov_at(0x7AC0) == profile.hfov_at(0x4000)


@given(st.sampled_from(list(built_in_profiles())), st.floats(0, 1))
def test_zoom_and_field_of_view_are_inverses(name, share):
    profile = Profile.model_validate(name)
    position = share * profile.zoom[-1][0]
    assert profile.zoom_for(profile.hfov_at(position)) == pytest.approx(position, abs=1e-3)


def test_a_room_can_extend_a_profile():
    profile = profile_of('[active.profile]\nlike = "sony-brc-x400"\nhfov_deg = 55\nzoom = [[0, 1], [0x4000, 12]]')
    assert (profile.hfov_deg, profile.units_per_deg, profile.one_speed) == (55, (51.2, 51.2), True)
    assert Profile.model_validate(profile.model_dump()) == profile


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('profile = "sony-srg300h"', 'did you mean "sony-srg-300h"'),
        ('profile = {like = "sony-evi-d70", hfov = 50}', "hfov_deg"),
        ('profile = {like = "sony-evi-d70", zoom = [[0, 1], [9, 4], [5, 8]]}', "rising pairs"),
        ('profile = {like = "sony-evi-d70", units_per_deg = [235.9, 235.9]}', "4 hex digits"),
        ('profile = {like = "sony-evi-d70", units_per_deg = [0, 14]}', "units_per_deg"),
        ("profile = {pan_deg = [-9, 9], hfov_deg = 60}", "tilt_deg is missing"),
    ],
)
def test_mistakes_are_named(text, words):
    with pytest.raises(InputError, match=words):
        profile_of(text)


@pytest.mark.parametrize("control", ["127.0.0.1", "127.0.0.1:52381", "/dev/ttyUSB0", "admin:secret@127.0.0.1"])
def test_a_control_with_no_protocol_is_shown_the_protocols(control):
    with pytest.raises(InputError, match=r"active\.control.*visca://.*onvif://") as raised:
        validate_room({"active": {"control": control}})
    assert "secret" not in str(raised.value)


def test_the_manuals_examples_are_valid_and_it_names_every_profile_and_key():
    manual = (Path(__file__).parents[2] / "docs" / "cameras.md").read_text(encoding="utf-8")
    examples = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert [validate_room(tomllib.loads(each)).active.profile.hfov_deg for each in examples] == [63.7, 72.5, 57.6]
    names = {*built_in_profiles(), *Active.model_fields, *Profile.model_fields} - {"unconfirmed"}
    assert not {name for name in names if f"`{name}`" not in manual}
