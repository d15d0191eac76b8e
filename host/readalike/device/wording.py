"""A badge's events as lines for people. They hold strangers' text: pass them through `terminal.inert`."""

from readalike.device.console import Event
from readalike.terminal import counted

_WARMTH = {-1: ", colder", 1: ", warmer"}


def describe(event: Event) -> str:
    """One line, or "" for an event that tells a person nothing."""
    match event["event"]:
        case "alert":
            return _alert(event)
        case "swap":
            parts = (event.get(name) for name in ("title", "link", "contact"))
            return "Swapped: " + (" | ".join(map(str, filter(None, parts))) or "an empty card")
        case "wave" if event.get("state") == "ended":
            return "The meeting has ended."
        case "wave":
            warmth = _WARMTH.get(event.get("warmth", 0), "")
            sign = f"{event.get('colour')} and '{event.get('word')}'"
            return f"Meeting ({event.get('state')}): look for {sign}{warmth}"
        case "table":
            return f"Heard the unknown table {event.get('table')}. 'readalike sync' fetches it."
        case "notice" if event.get("about") != "table":
            return str(event.get("text"))
        case "status":
            return _status(event)
    return ""


def _alert(event: Event) -> str:
    own = f'your "{event["own_document"]}"' if event.get("own_document") else "one of your private documents"
    like = f"; like {own}" if event.get("own_document") or event.get("private") else ""
    keywords = ", ".join(map(str, event.get("keywords") or ()))
    lead = "Pretend alert" if event.get("pretend") else "Alert"
    return f"{lead}: {event.get('topic')}{f' ({keywords})' if keywords else ''}{like}"


def _status(status: Event) -> str:
    parts = (
        counted(status.get("neighbours", 0), "neighbour"),
        f"{status.get('sent', 0):,} sent",
        f"{status.get('received', 0):,} received",
        counted(status.get("inbox", 0), "find"),
        f"channel {status.get('channel')}",
        status.get("battery") is not None and f"battery {status['battery']}%",
        status.get("muted") and "muted",
        status.get("listen_only") and "listening only",
        status.get("problem"),
    )
    return ", ".join(map(str, filter(None, parts)))
