"""The finds that syncs have fetched."""

from readalike.finds import FindStore
from readalike.ui import finds
from readalike.ui.api import Fields, Handlers


def calls() -> Handlers:
    return {"list": _list}


def _list(_: Fields) -> object:
    found = FindStore().read()
    return {"finds": [finds.shown(find) for find in reversed(found)], "files": finds.files(found)}
