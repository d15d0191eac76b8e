"""The choices that training offers. Commands import this without loading the rest."""

from readalike.errors import ReadalikeError

EXTENSIONS = ("none", "learned", "wordnet0", "wordnet1", "wordnet2")
DEFAULT_EXTENSION = "none"
DEFAULT_MCR = 0.1


def check_options(extend: str, mcr: float, min_documents: int | None, beta: float) -> None:
    if extend not in EXTENSIONS:
        raise ReadalikeError(f"There is no extension '{extend}'. Use one of: {', '.join(EXTENSIONS)}.")
    if not 0 < mcr <= 1:
        raise ReadalikeError(
            f"mcr is a share of documents, and {mcr:g} is out of range. "
            f"Use a number above 0 and at most 1, such as {DEFAULT_MCR}."
        )
    if min_documents is not None and min_documents < 1:
        raise ReadalikeError(f"A keyword cannot occur in {min_documents} documents. Use 1 or more.")
    if not 0.1 <= beta <= 10:
        raise ReadalikeError(f"A beta of {beta:g} is out of range. Use 0.1 to 10; the paper's is 1.")
