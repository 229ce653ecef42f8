import traceback

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenroom import InputError, read_room
from eigenroom.room import Room, Url, validate_room

WIDE = '[wide]\nsource = "vidéo 1.mp4"\nposition_m = [0.1, 0.7, 2.5]\ntilt_deg = -29\nhfov_deg = 80\n'
SCREEN = "[screen]\nwidth_m = 3\nheight_m = 2\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "lobby.toml").write_bytes(text.encode(encoding))
        return read_room(tmp_path / "lobby.toml")

    return read


def test_name_and_paths_come_from_the_file(read, tmp_path):
    room = read(WIDE + SCREEN)
    assert (room.name, room.wide.source.path) == ("lobby", tmp_path / "vidéo 1.mp4")
    assert [(zone.name, zone.y_m[0]) for zone in room.screen.rectangles] == [
        ("left", -1.5),
        ("centre", pytest.approx(-0.5)),
        ("right", pytest.approx(0.5)),
    ]


def test_notepads_byte_order_mark_and_line_ends(read):
    assert read(WIDE.replace("\n", "\r\n"), "utf-8-sig") == read(WIDE)
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read(WIDE, "utf-16")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WIDE.replace("position_m", "postion_m"), "wide.postion_m is not a setting. Did you mean position_m?"),
        (WIDE.replace("[wide]", "[Wide]"), "Did you mean wide?"),
        (WIDE + "eye_line = 0.4", "Did you mean follow.eye_line?"),
        (WIDE.replace("80", '"80"'), "wide.hfov_deg should be a number"),
        (WIDE.replace("80", "nan"), "wide.hfov_deg should be"),
        (WIDE.replace("80", "200"), "wide.hfov_deg should be less than or equal to 170"),
        (WIDE.replace("0.1, ", ""), "wide.position_m has too few values"),
        (WIDE.replace("2.5", "-2.5"), "under the floor"),
        (WIDE.replace("hfov_deg = 80", ""), "hfov_deg or calibration"),
        (WIDE.replace("vidéo 1", r"C:\Users\v"), "Windows path"),
        (WIDE.replace("vidéo 1", r"clips\take"), "Windows path"),
        (WIDE + "[output]\nurl = 'tuio://127.0.0.1'", "double brackets"),
        (WIDE + SCREEN + "zones = ['a', 'a']", 'two zones are named "a"'),
        (WIDE + SCREEN + "zones = ['away']", "off the screen"),
        (WIDE + SCREEN + "zones = [{name = 'a', y_m = [1, 2], z_m = [0, 1]}]", "leaves the screen"),
        (SCREEN, "add [wide]"),
        (WIDE.replace("= 80", "=\xa080"), "line 5, column 11). That line holds a no-break space"),
        (WIDE.replace('"vidéo 1.mp4"', "“a.mp4”"), "curly quotes"),
        (WIDE.replace("-29", "−29"), "Type - for a minus"),
        (f"```toml\n{WIDE}```", "pasted example"),
        ('name = ""\n' + WIDE, "name is empty"),
        (WIDE.replace("vidéo 1.mp4", "rtsp://admin:a[b@127.0.0.1/1"), "[ ] in a password"),
        (WIDE.replace("vidéo 1.mp4", "rtsp:///stream"), "names no camera"),
        ("[wide", "not valid TOML"),
    ],
)
def test_a_mistake_is_named(read, text, message):
    with pytest.raises(InputError) as caught:
        read(text)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "login", ["admin:s3cret", "admin:s3cret/x", "admin:12?s3cret", "admin:s3cret#", "admin:a@s3cret"]
)
def test_a_password_is_never_shown(read, login):
    text = WIDE.replace("vidéo 1.mp4", f"rtsp://{login}@127.0.0.1/stream")
    try:
        room = read(text)
        shown = repr(room) + room.model_dump_json()
    except InputError as error:
        shown = "".join(traceback.format_exception(error))
    assert "s3cret" not in shown


def test_passwords_in_a_path_or_query_are_hidden_too():
    assert "s3cret" not in str(Url("rtsp://127.0.0.1/user=admin&password=s3cret&channel=1?pwd=s3cret"))


keys = st.sampled_from([*Room.model_fields, "source", "zones", "url", "control", "position_m", "hfov_deg", "profile"])
values = st.recursive(
    st.one_of(st.booleans(), st.integers(), st.floats(), st.text(max_size=8), st.just("visca://[")),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
)


@given(st.dictionaries(keys, values, max_size=3))
def test_any_settings_give_a_room_or_a_short_message(settings):
    try:
        assert isinstance(validate_room(settings), Room)
    except InputError as error:
        assert "\n" not in str(error)
