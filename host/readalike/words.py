"""The one tokeniser: how every method splits text into words."""

import re
import unicodedata

_LOWER_OR_BLANK = bytes(
    code if code > 127 else ord(chr(code).lower() if chr(code).isalnum() else " ") for code in range(256)
)
_FOREIGN_MARK = re.compile(r"[^\x00-\x7f\w]")

STOP_WORDS = frozenset(
    """
    about above across actually after again against ago ain al all almost along already also although always
    am among an and another any anybody anyone anything anyway are aren around as at away be became because
    become becomes been before being below between both but by can cannot could couldn did didn do does doesn
    doing don done down during each eg either else enough especially et etc even ever every everyone
    everything few for from further get gets getting go goes going got had hadn has hasn have haven having he
    hello hence her here hers herself hi him himself his how however ie if in indeed instead into is isn it
    its itself just least less let ll made make makes many may maybe me might more moreover most mostly much
    must my myself namely neither never no nobody none nor not nothing now of off often oh ok okay on once one
    only onto or other others otherwise our ours ourselves out over own per perhaps please quite rather re
    really said same say says seem seems several shall she should shouldn since so some somebody someone
    something sometimes still such than thank thanks that the their theirs them themselves then there thereby
    therefore these they thing things this those though through throughout thus to together too toward towards
    under unless until up upon us usually ve very via was wasn we well were weren what whatever when where
    whereas whether which while who whom whose why will with within without won would wouldn yes yet you your
    yours yourself
    """.split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    """The runs of letters and digits, in lower case and in order."""
    if not text.isascii():
        text = _FOREIGN_MARK.sub(" ", unicodedata.normalize("NFKC", text).lower())
    # Translating bytes is several times faster than a regular expression over the whole text.
    return text.encode().translate(_LOWER_OR_BLANK).decode().split()


def is_word(token: str) -> bool:
    """Whether a token may be a keyword: two letters or more, and no digit."""
    return len(token) > 1 and token.isalpha()
