"""Runs the badge's own builder on this computer, to calibrate it and to measure it."""

import struct
from collections.abc import Sequence

import numpy as np

from readalike.interests import Interests
from readalike.pack import PackFiles
from readalike_badge import matcher
from readalike_badge.kernel import PLANE_BYTES
from readalike_badge.pack import HASH_BYTES
from readalike_badge.scoring import ROW_HEAD
from readalike_badge.summary import ROW_HEAD_BYTES
from readalike_badge.talks import build, picked


def built_on_badge(files: PackFiles, picks: Sequence[int]) -> Interests:
    """The interests that a badge with this pack builds from those talks."""
    pack = picked.PickedPack(files.readinto, lambda *_: 0)
    data = b"".join(build.picks_file(pack, picks, lambda: None))[picked.HEAD_BYTES : -HASH_BYTES]
    mask_start, planes, topics, many, normal, strict, step = struct.unpack_from(matcher.HEAD_FORMAT, data)
    rows_at = matcher.HEAD_BYTES + 2 * topics
    rows = np.frombuffer(data[rows_at:], np.uint8).reshape(topics, -1)
    masks = rows[:, ROW_HEAD:].reshape(topics, planes, PLANE_BYTES)[:, :, mask_start - 2 :]
    return Interests(
        table_id=pack.tables[0].id,
        mask_start=mask_start,
        planes=planes,
        rows=np.hstack([rows[:, :ROW_HEAD_BYTES], masks.reshape(topics, -1)]).tobytes(),
        affinity=data[matcher.HEAD_BYTES : rows_at],
        thresholds=(many, normal, strict),
        crowding_step=step,
    )
