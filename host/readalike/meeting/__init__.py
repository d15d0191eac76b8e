"""Virtual badges that meet: each runs the shipped firmware from a real pack, and nothing reaches a radio."""

from readalike.meeting.room import RUNTIMES, Alert, Person, Reader, meet, people_in

__all__ = ["RUNTIMES", "Alert", "Person", "Reader", "meet", "people_in"]
