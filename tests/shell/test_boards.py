import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readalike import boards
from readalike.errors import ReadalikeError
from readalike.paths import shipped

PLUS2 = shipped("boards/m5stickc-plus2.toml").read_text(encoding="utf-8")


def test_the_shipped_boards_load():
    loaded = [boards.load(name) for name in boards.names()]
    assert len(loaded) >= 8
    assert all(board.current.board_ma > 0 and json.loads(board.config())["buttons"] for board in loaded)
    assert all(board.has_display == (board.current.display_ma > 0) for board in loaded)
    assert {board.name for board in boards.for_chip("esp32c3")} >= {"c3-supermini", "xiao-c3"}
    assert {board.chip for board in boards.for_chip("esp32c3")} == {"esp32c3"}
    assert (boards.load("T-Display").flash_offset, boards.load("xiao-c3").march) == (0x1000, "rv32imc")


def test_a_bare_board_drives_no_pin():
    assert boards.bare("esp32c6").wiring == {"buttons": []}


def test_a_file_saved_on_windows_gives_the_same_board(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes(
        PLUS2.replace('"esp32"', '"ESP32"').replace(" =", "\xa0=").replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert boards.load(path).wiring == boards.load("m5stickc-plus2").wiring


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('chip = "esp32"', "", "chip is missing"),
        ('"esp32"', '"esp8266"', "chip must be one of"),
        ("buzzer_pin = 2", "buzzer_pin = 19", "led.pins and buzzer_pin are both GPIO 19"),
        ("buzzer_pin = 2", "buzzer_pin = 35", "input only"),
        ("buzzer_pin = 2", "buzzer_pin = 7", "needs for flash"),
        ("buzzer_pin = 2", "buzzer_pin = true", "must be a whole number"),
        ("backlight", "backlite", "did you mean backlight"),
        ("pin = 38", "pin = 25", "with the radio on"),
        ("[52, 40]", "[152, 40]", "display.offset"),
        ("rotation = 90", "rotation = 45", "display.rotation"),
        ("divider = 2.0", "divider = nan", "battery.divider"),
        ("[led]", "[led", "line 7"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, said):
    path = tmp_path / "mine.toml"
    path.write_text(PLUS2.replace(old, new), encoding="utf-8")
    with pytest.raises(ReadalikeError, match=said):
        boards.load(path)


def test_a_copy_of_a_shipped_file_does_not_pass_for_the_original(tmp_path):
    (tmp_path / "atoms3.toml").write_text('chip = "esp32s3"')
    assert boards.load(tmp_path / "atoms3.toml").name not in boards.names()


def test_an_unknown_name_lists_the_known():
    with pytest.raises(ReadalikeError, match="heltec-v3"):
        boards.load("heltec")


@given(st.integers(0, len(PLUS2)), st.integers(0, 12), st.binary(max_size=4))
def test_any_damage_loads_or_is_refused_in_one_line(tmp_path_factory, at, cut, put):
    path = tmp_path_factory.getbasetemp() / "damaged.toml"
    path.write_bytes(PLUS2.encode()[:at] + put + PLUS2.encode()[at + cut :])
    try:
        assert json.loads(boards.load(path).config())["chip"] == "esp32"
    except ReadalikeError as error:
        assert "\n" not in str(error)
