"""The owner's choices for their badge. They reach it at the next sync."""

import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from readalike import paths, stored
from readalike.errors import ReadalikeError
from readalike.library import Library
from readalike.terminal import inert
from readalike_badge.summary import STRICTNESS

CHANNELS = range(1, 12)  # those that are allowed in every country
MAX_CONTACT_BYTES = 160
KEY_BYTES = 16


@dataclass(frozen=True)
class Settings:
    contact: str = ""  # leaves the badge only when both wearers press to swap
    strictness: str = "normal"
    listen_only: bool = False
    channel: int = 1
    group_key: str = ""  # hexadecimal; badges hear each other only if their keys are equal
    table_server: str = ""

    def __post_init__(self) -> None:
        for name, default in vars(Settings).items():
            if name in self.__dataclass_fields__ and type(getattr(self, name)) is not type(default):
                raise TypeError(f"{name} must be a {type(default).__name__}")
        if self.contact != inert(self.contact) or len(self.contact.encode()) > MAX_CONTACT_BYTES:
            raise ReadalikeError(
                f"The contact must be one line of at most {MAX_CONTACT_BYTES} bytes. Shorten it."
            )
        if self.strictness not in STRICTNESS:
            raise ReadalikeError(
                f"There is no strictness '{self.strictness}'. Use one of: {', '.join(STRICTNESS)}."
            )
        if self.channel not in CHANNELS:
            raise ReadalikeError(f"There is no channel {self.channel}. Use {CHANNELS[0]} to {CHANNELS[-1]}.")
        if self.group_key and (
            len(self.group_key) != 2 * KEY_BYTES or self.group_key.strip("0123456789abcdef")
        ):
            raise ReadalikeError(
                f"A group key is {2 * KEY_BYTES} hexadecimal digits. Copy it again, "
                "or make one with 'readalike settings --group-key new'."
            )
        if self.table_server and not _is_web_address(self.table_server):
            raise ReadalikeError(
                f"'{self.table_server}' is not a web address. Start it with http:// or https://."
            )

    def __repr__(self) -> str:
        return f"Settings({self.shown()})"  # without the key, which must not reach a log

    @staticmethod
    def load() -> "Settings":
        """The owner's settings, under those of an event that the library has joined."""
        with Library.open(create=False) as library:
            return replace(_FORMAT.load(_path()), **library.scope_settings)

    @staticmethod
    def change(**changes: Any) -> "Settings":
        """Store new values for some settings, and return them all."""
        with stored.locked(_path()), Library.open(create=False) as library:
            own, scoped = _FORMAT.load(_path()), library.scope_settings
            changed = replace(own, **(scoped | changes))
            if scoped.keys() & changes.keys():  # what an event has set lasts only until it is left
                library.set_scope_settings({name: getattr(changed, name) for name in scoped})
            lasting = {name: value for name, value in changes.items() if name not in scoped}
            _FORMAT.save(_path(), asdict(own) | lasting)
        return changed

    def shown(self) -> dict[str, Any]:
        """The settings, with only whether there is a key."""
        return asdict(self) | {"group_key": bool(self.group_key)}

    def for_badge(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "table_server"}


def new_group_key() -> str:
    return os.urandom(KEY_BYTES).hex()


def _is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        _ = parts.port
    except ValueError:
        return False
    plain = not (parts.query or parts.fragment or parts.username) and text == "".join(inert(text).split())
    return parts.scheme in ("http", "https") and bool(parts.hostname) and plain


def _path() -> Path:
    return paths.home() / "settings.json"


_FORMAT = stored.StoredFormat("settings", 1, lambda fields: Settings(**fields))
