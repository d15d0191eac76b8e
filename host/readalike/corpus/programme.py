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
    tracks: dict[str, list[Talk]] = defaultdict(list)
    for talk in talks:
        if talk.track and not _PLACE.fullmatch(talk.track):
            tracks[talk.track].append(talk)
    # One track that is named like its room may still be a subject. If most are, they are venues.
    housed = sum(len(members) for track, members in tracks.items() if _is_venue(track, members))
    return set(tracks) if 2 * housed <= sum(map(len, tracks.values())) else set()


def _is_venue(track: str, talks: Sequence[Talk]) -> bool:
    """Named like the one room that it uses, and with a name that its talks do not speak of."""
    name = set(words(track)) - STOP_WORDS
    room, held_there = Counter(talk.room for talk in talks).most_common(1)[0]
    if held_there < 0.9 * len(talks) or name.isdisjoint(words(room)):
        return False
    return 4 * sum(not name.isdisjoint(words(f"{talk.title} {talk.text}")) for talk in talks) < len(talks)
