"""The agent under a board's own conditions: MicroPython, littlefs at the root, and a small heap."""

import random
import subprocess

import pytest

from device.support import small_pack
from readalike.device import firmware, survey, transfer
from readalike.device.link import FlashFull, Link
from readalike.device.ports import Port

# An ESP32 starts with 56 KB of heap. Objects are up to twice as large on the unix port, so this is harsher.
HEAP = "heapsize=56K"
START = """
import os, sys, vfs
class Flash:
    def __init__(self): self.file = open(sys.argv[1] + "/flash", "r+b")
    def readblocks(self, block, data, offset=0):
        self.file.seek(block * 4096 + offset); self.file.readinto(data)
    def writeblocks(self, block, data, offset=0): self.file.seek(block * 4096 + offset); self.file.write(data)
    def ioctl(self, request, _): return {4: self.file.seek(0, 2) // 4096, 5: 4096}.get(request, 0)
class machine:
    unique_id = lambda: b"serial"
    class WDT:
        def __init__(self, timeout): pass
        def feed(self): pass
sys.modules["machine"] = machine
flash, host = Flash(), vfs.VfsPosix(sys.argv[1])
try:
    files = vfs.VfsLfs2(flash)
except OSError:
    vfs.VfsLfs2.mkfs(flash)
    files = vfs.VfsLfs2(flash)
vfs.umount("/")
vfs.mount(files, "/")
vfs.mount(host, "/sd")
for number in range(int(sys.argv[2])):
    # Each name given to execfile would stay in the heap, and the REPL has none.
    with open("/sd/%d" % number, "rb") as script, open("/sd/next", "wb") as copy:
        while copy.write(script.read(64)): pass
    execfile("/sd/next")
"""


class LittleLink(Link):
    def __init__(self, micropython, folder, blocks):
        super().__init__(Port("littlefs", "unused"))
        self.command, self.folder = [micropython, "-X", HEAP, "-c", START, folder], folder
        (folder / "flash").write_bytes(b"\xff" * 4096 * blocks)

    def run(self, scripts, advance):
        for number, script in enumerate(scripts):
            (self.folder / str(number)).write_bytes(script)
        self.printed = subprocess.run([*self.command, str(len(scripts))], stdout=-1, stderr=-2).stdout
        return self.printed


def files_of(pack):
    pieces = {f"/pack/{name}": data for name, data in {**pack.pieces, "manifest": pack.manifest}.items()}
    return {**firmware.files("xtensawin"), **pieces}


def test_the_largest_pack_is_written_and_replaced(micropython, tmp_path):
    link = LittleLink(micropython, tmp_path, 512)
    blank = survey.take(link)
    assert (blank.names, blank.block_bytes, blank.free_blocks) == ([], 4096, 510)
    for documents in (5000, 4000):
        wanted = files_of(small_pack(documents, topics=512))
        link.call(transfer.plan(survey.take(link), wanted).steps)
        after = survey.take(link)
        assert (set(after.files), after.manifest.shared) == (set(wanted), documents)
        assert transfer.plan(after, wanted).steps == []


@pytest.mark.parametrize("blocks", [40, 64, 100])
def test_what_the_plan_says_will_fit_does_fit(micropython, tmp_path, blocks):
    link = LittleLink(micropython, tmp_path, blocks)
    blank, noise = survey.take(link), random.Random(blocks).randbytes(4096 * blocks)
    plans = (transfer.plan(blank, {"/pack/big": noise[:size]}) for size in range(len(noise), 0, -1000))
    too_large = next(plans)
    link.call(next(plan for plan in plans if not plan.short_bytes).steps)
    with pytest.raises(FlashFull):
        link.call(too_large.steps)
