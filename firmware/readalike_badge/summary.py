"""The layout of a summary, and of the interests that score it. Both are specified in docs/formats.md."""

SUMMARY_BYTES = 30
TABLE_ID_BYTES = 8
MAX_TOPICS = 512  # a runner-up's id has nine bits, and a full set of interests stays under 64 KB

# Where the mask starts: straight after the topic id, or after the semantic method's two hedge bytes.
PAPER_MASK_START = 2
SEMANTIC_MASK_START = 4
FULL_CONFIDENCE = 15

# One row of interests: a bias (i32) and a gain (u16), then the weight planes, least significant first.
ROW_HEAD_BYTES = 6
GAIN_SHIFT = 8

STRICTNESS = ("many", "normal", "strict")


def topic_of(summary: bytes) -> int:
    return summary[0] | summary[1] << 8


def pack_hedge(runner_up: int, confidence: int, runner_up_confidence: int) -> int:
    """Bytes 2 and 3 of a semantic summary. Confidences are fifteenths, so a runner-up's needs three bits."""
    return runner_up | runner_up_confidence << 9 | confidence << 12
