"""One labelled text."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Row:
    topic: str  # a path from the top of the tree, such as "science/space"; a programme may leave it empty
    title: str
    text: str
    id: str = ""
    split: str = ""
    thread: str = ""
    link: str = ""
    track: str = ""  # as a programme writes it, even where it is no topic
    language: str = ""  # as the corpus states it

    @property
    def full_text(self) -> str:
        return f"{self.title}\n{self.text}"
