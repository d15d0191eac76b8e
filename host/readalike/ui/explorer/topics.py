"""The hierarchy's three views, and comparisons. `hierarchy.views` does the work."""

from dataclasses import asdict

from readalike.documents import Document
from readalike.errors import ReadalikeError
from readalike.hierarchy import views
from readalike.hierarchy.dictionary import Dictionary
from readalike.hierarchy.focus import Focus, parse_profile
from readalike.hierarchy.images import DETECT
from readalike.hierarchy.nearest import nearest_pairs
from readalike.languages import LANGUAGES
from readalike.terminal import inert
from readalike.ui.api import Fields, Handlers
from readalike.ui.explorer.shelf import Shelf

_BARS = 11
_WORDS = 200
_KEYWORDS = 60
_NEAREST = 6
_SHOWN_CHARACTERS = 6000
_TOUCHED = 0.05  # the share of a text from which an aspect has something to say about it


class Topics:
    def __init__(self, dictionary: Dictionary, shelf: Shelf) -> None:
        self._dictionary, self._shelf = dictionary, shelf
        self._graph = dictionary.graph

    def calls(self) -> Handlers:
        return {
            "tree": self._tree,
            "keywords": self._keywords,
            "histogram": self._histogram,
            "evidence": self._evidence,
            "compare": self._compare,
            "nearest": self._nearest,
        }

    def _tree(self, _: Fields) -> object:
        nodes = views.tree(self._dictionary, keywords=0)
        return {"nodes": nodes, "languages": list(LANGUAGES.items()), "credits": self._dictionary.credits}

    def _keywords(self, fields: Fields) -> object:
        return views.tree(self._dictionary, _KEYWORDS, [self._topic(fields)])[0]

    def _histogram(self, fields: Fields) -> object:
        document = self._shelf.get(fields.get("document", str))
        reading = self._read(document, fields)
        return {
            "text": document.full_text[:_SHOWN_CHARACTERS],
            "cut": len(document.full_text) > _SHOWN_CHARACTERS,
            "link": inert(document.link),
            "language": LANGUAGES.get(reading.language, "all languages"),
            "words": reading.length,
            "bars": views.histogram(reading, _focus(fields), _BARS),
        }

    def _evidence(self, fields: Fields) -> object:
        reading = self._read(self._shelf.get(fields.get("document", str)), fields)
        found = views.evidence(reading, self._topic(fields))
        return asdict(found) | {"words": found.words[:_WORDS]}

    def _compare(self, fields: Fields) -> object:
        keys = fields.get("first", str), fields.get("second", str)
        first, second = (self._read(self._shelf.get(key), fields) for key in keys)
        focus = _focus(fields)
        found = views.comparison(first, second, focus)
        aspects = [
            {
                "topic": name,
                "distance": views.comparison(first, second, Focus((name,), focus.profile), 0).distance,
            }
            for name in self._touched(first, second)
        ]
        return asdict(found) | {"thin": max(found.coverage) < _TOUCHED, "aspects": aspects}

    def _touched(self, *readings: views.Reading) -> list[str]:
        """The top topics that either text has something of, the weightiest first."""
        shares = {
            name: max(reading.weights[topic] / reading.total for reading in readings)
            for topic, name in enumerate(self._graph.topics)
            if not self._graph.parents[topic]
        }
        return sorted((name for name in shares if shares[name] >= _TOUCHED), key=lambda name: -shares[name])

    def _nearest(self, fields: Fields) -> object:
        document, others = self._shelf.get(fields.get("document", str)), self._shelf.everything()
        pairs, _ = nearest_pairs(
            self._dictionary, [document], list(others.values()), _focus(fields), _language(fields), _NEAREST
        )
        keys = {id(other): key for key, other in others.items()}
        return [
            {"key": keys[id(pair.second)], "distance": pair.distance, "topic": pair.topic} for pair in pairs
        ]

    def _read(self, document: Document, fields: Fields) -> views.Reading:
        return views.Reading(self._dictionary, [document.full_text], _language(fields), document.name)

    def _topic(self, fields: Fields) -> int:
        if (name := fields.get("topic", str)) not in self._graph.place:
            raise ReadalikeError("The dictionary has no such topic. Choose one from the tree.")
        return self._graph.place[name]


def _language(fields: Fields) -> str:
    return fields.text("language", 10) or DETECT


def _focus(fields: Fields) -> Focus:
    aspect, profile = fields.text("aspect", 1000), fields.text("profile", 1000)
    return Focus(
        (aspect,) if aspect else (), parse_profile(profile, "The profile") if profile.strip() else {}
    )
