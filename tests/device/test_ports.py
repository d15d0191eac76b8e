"""Each thing that can be wrong with a port gives one line with the remedy."""

import errno
import os
import sys

import pytest
import serial
from serial.tools.list_ports_common import ListPortInfo

from readalike.device import bootloader, console, ports, programs
from readalike.errors import ReadalikeError


def plug(monkeypatch, *devices):
    found = []
    for name, vendor, location in devices:
        found.append(ListPortInfo(name, skip_link_detection=True))
        found[-1].vid, found[-1].location = vendor, location
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: found)


@pytest.fixture
def silent(monkeypatch):
    if sys.platform == "win32":
        pytest.skip("Windows has no pseudo-terminals")
    monkeypatch.setattr(console, "PATIENCE_S", 0.2)
    monkeypatch.setattr(bootloader, "CONNECT_S", 1)
    ends = os.openpty()
    serial.Serial(os.ttyname(ends[1])).close()  # which turns the echo off
    yield os.ttyname(ends[1])
    for end in ends:
        os.close(end)


def failure(run, *arguments):
    status, output, errors = run(*arguments)
    assert (status, output) == (1, "")
    assert errors.count("readalike: ") == 1
    return errors.splitlines()[-1]


@pytest.mark.parametrize("command", ["flash", "sync", "watch", "wipe"])
def test_no_port(run, tmp_path, command):
    assert all(advice in failure(run, command) for advice in ("data cable", "reset button"))
    assert "There is no serial port" in failure(run, command, "--port", tmp_path / "ttyUSB9")


def test_no_permission(run, monkeypatch, tmp_path):
    def refuse(_line):
        raise serial.SerialException(errno.EACCES, "could not open port")  # tests may run as root

    monkeypatch.setattr(serial.Serial, "open", refuse)
    assert "usermod -aG dialout" in failure(run, "sync", "--port", tmp_path / "ttyUSB0")


def test_a_busy_port(run, silent):
    with serial.Serial(silent, exclusive=True):
        assert "is in use. Close the other program" in failure(run, "flash", "--port", silent)


def test_a_busy_port_on_windows(run, monkeypatch):
    def refuse(_line):
        raise serial.SerialException(
            "could not open port 'COM3': PermissionError(13, 'Access is denied.', None, 5)"
        )

    monkeypatch.setattr(serial.Serial, "open", refuse)
    assert "is in use" in failure(run, "watch", "--port", "COM3")


def test_a_port_that_leaves_as_it_is_opened(run, silent, monkeypatch):
    import termios

    def leave(*_):
        raise termios.error(errno.EIO, "Input/output error")

    monkeypatch.setattr(termios, "tcflush", leave)
    assert "There is no serial port" in failure(run, "watch", "--port", silent)


def test_a_board_that_only_ever_gives_its_banner(run, silent, monkeypatch):
    refusal = programs.Outcome(False, b"b'rst:0x1 (POWERON_RESET)'\nTransportError: could not enter raw repl")
    calls = []
    monkeypatch.setattr(console.Console, "knock", lambda *_, **__: True)
    monkeypatch.setattr(programs, "run", lambda _name, words, **_: calls.append(words) or refusal)
    assert "keeps restarting" in failure(run, "sync", "--port", silent)
    assert [float(words[words.index("sleep") + 1]) > 0 for words in calls] == [False, True, True]


def test_a_silent_board(run, silent):
    assert "Press its reset button, which also wakes a sleeping badge" in failure(
        run, "sync", "--port", silent
    )
    assert "Hold the board's BOOT button" in failure(run, "flash", "--port", silent)


def test_native_usb_is_not_called_so_often_that_control_c_finds_no_room(silent, monkeypatch):
    written = []
    monkeypatch.setattr(serial.Serial, "write", lambda _line, data: written.append(data))
    monkeypatch.setattr(console, "_INTERRUPT_S", 2.0)
    with console.Console(ports.Port(silent, silent, vendor=ports.ESPRESSIF)) as line:
        assert not line.knock(2.5)
    assert len(b"".join(written).partition(b"\x03")[0]) < 50


def test_a_port_is_known_by_its_other_names(monkeypatch, tmp_path):
    device = str(tmp_path.resolve() / "ttyUSB0")
    plug(monkeypatch, ("COM12", 0x10C4, "1-1"), ("/dev/cu.none", 0x10C4, "1-2"), (device, 0x10C4, "1-3"))
    names = {"com12": "COM12", r"\\.\COM12": "COM12"}
    if sys.platform != "win32":
        (tmp_path / "by-id").symlink_to(device)
        names |= {"/dev/tty.none": "/dev/cu.none", str(tmp_path / "by-id"): device}
    for name, known in names.items():
        with ports.attach(name) as port:
            assert (port.device, port.vendor) == (known, 0x10C4)


def test_esptool_is_not_steered_by_the_users_own_variables(monkeypatch):
    monkeypatch.setenv("ESPTOOL_CHIP", "no such chip")
    assert programs.run("esptool", ["version"], quiet_s=60).succeeded


def test_only_likely_boards_are_offered_and_each_only_once(run, monkeypatch):
    plug(
        monkeypatch,
        ("/none/Bluetooth", None, None),
        ("/none/printer", 0x2341, "1-1"),
        ("/none/SLAB_USBtoUART", 0x10C4, "1-2"),
        ("/none/usbserial", 0x10C4, "1-2"),
        ("/none/usbmodem", 0x303A, "1-3:1.0"),
    )
    assert ports.all_names() == ["/none/SLAB_USBtoUART", "/none/usbmodem"]
    assert "Several boards" in failure(run, "sync")


def test_a_board_is_followed_to_its_new_name_and_not_mistaken_for_its_neighbour(monkeypatch):
    plug(monkeypatch, ("COM3", 0x303A, "1-3.1:x.0"), ("COM4", 0x303A, "1-3.2:x.0"))
    with ports.attach("COM3") as port:
        plug(monkeypatch, ("COM3", 0x303A, "1-3.2:x.0"), ("COM9", 0x303A, "1-3.1:x.1"))
        port.find_again()
        assert port.device == "COM9"
        plug(monkeypatch, ("COM9", 0x303A, "1-3.2:x.0"))
        with pytest.raises(ports.PortGone):
            port.find_again()


def test_lists_of_ports():
    assert ports.expand("COM3, virtual:1-3,virtual:2,virtual:a-b") == [
        "COM3",
        "virtual:1",
        "virtual:2",
        "virtual:3",
        "virtual:a-b",
    ]
    with pytest.raises(ReadalikeError, match="1 to 100 boards"):
        ports.expand("virtual:1-5000")


def test_a_virtual_board_says_how_to_get_micropython(run, monkeypatch, tmp_path):
    assert "cannot name" in failure(run, "flash", "--port", "virtual:../elsewhere")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert ("WSL" if sys.platform == "win32" else "brew install micropython") in failure(
        run, "flash", "--port", "virtual"
    )
