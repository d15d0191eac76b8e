"""A programme's talks as rows. A track is a topic only if it names a subject and not a room."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from readalike.corpus.row import Row
from readalike.documents.schedule import Talk
from readalike.words import STOP_WORDS, words

_PLACE = re.compile(
    r"(?:(?:main|big|small|lecture|side) )?"
    r"(?:room|hall|stage|track|stream|channel|auditorium|saal|raum|bühne|sala|salle)(?: \w{1,4}| three)?"
    r"|[a-z]?\d[\d. -]*|none|n/a|-",
    re.IGNORECASE,
)


def rows(talks: Sequence[Talk], notes: list[str]) -> Iterator[Row]:
    subjects = _subject_tracks(talks)
    if not subjects and any(talk.track for talk in talks):
        notes.append("The tracks name rooms and not subjects, so they are not used as topics.")
    for talk in talks:
        # A slash in "Hardware / Making" joins two names. Without spaces it makes a path, as anywhere else.
        topic = talk.track.replace(" / ", " & ") if talk.track in subjects else ""
        yield Row(
            topic, talk.title, talk.text, talk.id, link=talk.link, track=talk.track, language=talk.language
        )


def _subject_tracks(talks: Sequence[Talk]) -> set[str]:
    rooms: dict[str, Counter[str]] = defaultdict(Counter)
    for talk in talks:
        if talk.track:
            rooms[talk.track][talk.room] += 1
    subjects = {track for track in rooms if not _PLACE.fullmatch(track)}
    # One track with a room named after it is still a subject. If most are like that, they are venues.
    housed = sum(rooms[track].total() for track in subjects if _is_named_like_its_room(track, rooms[track]))
    return subjects if 2 * housed <= sum(rooms[track].total() for track in subjects) else set()


def _is_named_like_its_room(track: str, rooms: Counter[str]) -> bool:
    room, talks = rooms.most_common(1)[0]
    return talks >= 0.9 * rooms.total() and bool(set(words(track)) & set(words(room)) - STOP_WORDS)
