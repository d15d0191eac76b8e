"""Where Zotero and Calibre keep a user's collection."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_ZOTERO_PROFILES = (
    ".zotero/zotero",
    "snap/zotero-snap/common/.zotero/zotero",
    ".var/app/org.zotero.Zotero/.zotero/zotero",
    "Library/Application Support/Zotero/Profiles",
    "AppData/Roaming/Zotero/Zotero/Profiles",
)
_ZOTERO_FOLDERS = ("Zotero", "snap/zotero-snap/common/Zotero", ".var/app/org.zotero.Zotero/data/Zotero")
_ZOTERO_SETTING = re.compile(rb'user_pref\("extensions\.zotero\.dataDir", *(".*")\);')
_CALIBRE_SETTINGS = (
    ".config/calibre",
    ".var/app/com.calibre_ebook.calibre/config/calibre",
    "Library/Preferences/calibre",
    "AppData/Roaming/calibre",
)
_CALIBRE_FOLDERS = ("Calibre Library", "Documents/Calibre Library")


def find_collections(home: Path | None = None) -> list[tuple[str, Path]]:
    """Each program's name and database: first where its settings point, then in its default folders."""
    home = home or Path.home()
    candidates = [
        *(("Zotero", folder / "zotero.sqlite") for folder in _zotero_folders(home)),
        *(("Calibre", folder / "metadata.db") for folder in _calibre_folders(home)),
    ]
    found = ((program, path.resolve()) for program, path in candidates if os.access(path, os.R_OK))
    return list(dict.fromkeys(found))


def _zotero_folders(home: Path) -> Iterator[Path]:
    for profiles in _ZOTERO_PROFILES:
        with suppress(OSError, ValueError):
            for settings in sorted((home / profiles).glob("*/prefs.js")):
                yield from (
                    Path(json.loads(value)) for value in _ZOTERO_SETTING.findall(settings.read_bytes())
                )
    yield from (home / folder for folder in _ZOTERO_FOLDERS)


def _calibre_folders(home: Path) -> Iterator[Path]:
    for settings in filter(None, (os.environ.get("CALIBRE_CONFIG_DIRECTORY"), *_CALIBRE_SETTINGS)):
        with suppress(OSError, ValueError, KeyError, TypeError):
            yield Path(json.loads((home / settings / "global.py.json").read_bytes())["library_path"])
    yield from (home / folder for folder in _CALIBRE_FOLDERS)
