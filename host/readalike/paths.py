"""Where readalike keeps things, and how it writes them safely."""

import os
from pathlib import Path

DATA = Path(__file__).parent / "data"


def home() -> Path:
    """The folder of the user's library and settings. It may not exist yet."""
    if chosen := os.environ.get("READALIKE_HOME"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_data_path("readalike", appauthor=False)


def cache() -> Path:
    """The folder of what can be downloaded or computed again. It may not exist yet."""
    if chosen := os.environ.get("READALIKE_CACHE"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("readalike", appauthor=False)


def shipped(relative: str) -> Path:
    """A path under `boards/` or `firmware/`: inside the package once installed, else in the checkout."""
    package = Path(__file__).parent
    installed = package / relative
    return installed if installed.exists() else package.parents[1] / relative


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace a file in one step, so that an interruption leaves the old content or the new."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    mode = 0o600 if private else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
