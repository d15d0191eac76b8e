import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.support import image
from readalike.device import images
from readalike.errors import ReadalikeError

C3, ESP32 = images.CHIPS["esp32c3"], images.CHIPS["esp32"]
GOOD = image(C3.number)
NEWEST = "ESP32_GENERIC_C3-20260824-v1.29.0.bin"


@pytest.fixture
def downloads(site, monkeypatch, tmp_path):
    monkeypatch.setenv(images.SITE_VARIABLE, site.address)
    monkeypatch.setenv("READALIKE_CACHE", str(tmp_path / "cache"))
    names = [
        "ESP32_GENERIC_C3-20270101-v1.30.0.bin",
        "ESP32_GENERIC_C3-20260901-v1.29.1-preview.3.g1234567.bin",
        "ESP32_GENERIC_C3-OTA-20260902-v1.29.2.bin",
        "ESP32_GENERIC_C3-20260903-v1.29.3.app-bin",
        "ESP32_GENERIC_C3-20260406-v1.28.0.bin",
        NEWEST,
    ]
    for folder in ("download/ESP32_GENERIC_C3", "resources/firmware"):
        (site.folder / folder).mkdir(parents=True)
    page = "".join(f'<a href="/resources/firmware/{name}">.bin</a>' for name in names)
    (site.folder / "download/ESP32_GENERIC_C3/index.html").write_text(page)
    site.image = site.folder / "resources/firmware" / NEWEST
    site.image.write_bytes(GOOD)
    return site


def test_the_newest_supported_release_is_downloaded_once(downloads):
    assert images.obtain(C3).read_bytes() == GOOD
    assert images.obtain(C3).name == NEWEST
    assert downloads.asked == ["/download/ESP32_GENERIC_C3/", f"/resources/firmware/{NEWEST}"]


def test_a_damaged_image_in_the_cache_is_downloaded_again(downloads):
    images.obtain(C3).write_bytes(GOOD[:-1])
    assert images.obtain(C3).read_bytes() == GOOD


@pytest.mark.parametrize(
    "served",
    [None, GOOD[:-100], b"<html>Sign in to the venue's Wi-Fi</html>"],
    ids=["none", "short", "portal"],
)
def test_a_failed_download_names_the_way_round_and_caches_nothing(downloads, tmp_path, served):
    downloads.image.write_bytes(served) if served else downloads.image.unlink()
    with pytest.raises(ReadalikeError, match=r"Could not download.*--image"):
        images.obtain(C3)
    assert not list(tmp_path.glob("cache/**/*.bin"))


FAULTS = {
    "is not an ESP32 image": b"UF2\n" * 100,
    "is for an ESP32-S3, and this board has an ESP32-C3": image(9),
    "app-bin": GOOD[0x10000:],
    "cut short or damaged": GOOD[:70_000] + b"!" + GOOD[70_001:],
    "is not MicroPython": image(5, banner=b"Arduino"),
    "older than": image(5, banner=b"MicroPython v1.22.2 on"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_wrong_file_is_refused_with_its_fault(tmp_path, fault):
    (tmp_path / "image.bin").write_bytes(FAULTS[fault])
    with pytest.raises(ReadalikeError, match=fault):
        images.checked(tmp_path / "image.bin", C3)


@given(st.integers(0, len(GOOD) - 1))
def test_no_part_of_an_image_passes_for_the_whole(tmp_path_factory, length):
    path = tmp_path_factory.getbasetemp() / "part.bin"
    path.write_bytes(GOOD[:length])
    with pytest.raises(ReadalikeError):
        images.checked(path, C3)


@pytest.mark.parametrize(
    ("description", "chip"),
    [
        ("Generic ESP32 module with ESP32", "esp32"),
        ("TinyPICO with ESP32-PICO-D4", "esp32"),
        ("Generic ESP32S3 module with Octal-SPIRAM with ESP32S3", "esp32s3"),
        ("LOLIN_C3_MINI with ESP32-C3FH4", "esp32c3"),
        ("ESP32-C6", "esp32c6"),
    ],
)
def test_chips_are_named_as_boards_and_esptool_name_them(description, chip):
    assert images.chip_in(description).name == chip
