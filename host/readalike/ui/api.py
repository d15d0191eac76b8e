"""Turns plain methods into the page's calls. Each takes the fields of a JSON request, and returns JSON."""

import base64
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

from flask import Blueprint, Response, jsonify, request

from readalike.errors import ReadalikeError
from readalike.standins.picture import Picture

Value = TypeVar("Value")
Handlers = Mapping[str, Callable[["Fields"], object]]


class Fields:
    """What the page sent. A missing field is its type's empty value, and one of another type an error."""

    def __init__(self, values: object) -> None:
        self._values = _checked(values, dict, "request")

    def get(self, name: str, kind: type[Value]) -> Value:
        return _checked(self._values.get(name, kind()), kind, name)

    def each(self, name: str, kind: type[Value]) -> list[Value]:
        return [_checked(value, kind, name) for value in self.get(name, list)]

    def text(self, name: str, limit: int) -> str:
        """With any half of a surrogate pair replaced: JSON can carry one, and UTF-8 cannot."""
        text = self.get(name, str)
        if len(text) > limit:
            raise ReadalikeError(f"The {name} is over {limit:,} characters. Shorten it.")
        return text.encode(errors="replace").decode()


def _checked(value: Any, kind: type[Value], name: str) -> Value:
    if type(value) is not kind or (isinstance(value, int) and abs(value) >> 53):
        raise ReadalikeError(f"The page sent a wrong '{name}'. Reload it.")
    return value


def image_address(picture: Picture) -> str:
    return "data:image/png;base64," + base64.b64encode(picture.png()).decode()


def calls(name: str, handlers: Handlers, turn: AbstractContextManager | None = None) -> Blueprint:
    """POST NAME/KEY runs that handler, within `turn`."""
    part = Blueprint(name, __name__)

    def answer(key: str) -> Response:
        try:
            fields = Fields(request.get_json())
        except RecursionError:
            fields = Fields(None)
        with turn or nullcontext():
            return jsonify(handlers[key](fields))

    for key in handlers:
        part.add_url_rule(f"/{name}/{key}", key, answer, methods=["POST"], defaults={"key": key})
    return part
