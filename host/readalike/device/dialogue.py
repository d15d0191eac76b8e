"""How a job speaks to whoever started it: a terminal, a page, or nobody."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from readalike import terminal


class Dialogue:
    """Says nothing, and answers every question with `agree`. Override what you want to show or ask."""

    def __init__(self, *, agree: bool = False) -> None:
        self.agree = agree

    def tell(self, message: str) -> None:
        """One line about what is happening."""

    def confirm(self, question: str) -> bool:
        """Asked before anything is erased or taken over."""
        return self.agree

    def choose(self, question: str, options: Sequence[str]) -> str | None:
        """One of the options, or None for no answer."""
        return None

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        yield lambda _steps: None


class TerminalDialogue(Dialogue):
    def tell(self, message: str) -> None:
        terminal.note(message)

    def confirm(self, question: str) -> bool:
        return self.agree or terminal.confirm(question)

    def choose(self, question: str, options: Sequence[str]) -> str | None:
        if self.agree or not terminal.interactive():
            return None
        from rich.prompt import Prompt
        from rich.text import Text

        try:
            return Prompt.ask(Text(question), choices=list(options), console=terminal.console(stderr=True))
        except EOFError:
            return None

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        with terminal.progress(label, total) as advance:
            yield advance
