import json

from readalike.device.packing import library_pack
from readalike.finds.heard import Heard
from readalike.library.adding import add_paths
from readalike.meeting.node import Node
from readalike.settings import Settings


def test_a_private_document_is_in_neither_the_pack_nor_its_frames(library, tmp_path, text):
    def entry(name, topic):
        address = {"DOI": f"10.1234/{name}", "URL": f"https://example.org/{name}"}
        return {"title": f"On {name}", "abstract": text(topic, name), **address}

    def pack_and_frames():
        pack = library_pack(library, [library.table()], Settings(), Heard())
        frames = [frame for turn in range(4) for frame in Node(1, pack.readinto).speak(1000 * turn, 3)]
        return b"".join([pack.manifest, *pack.pieces.values()]), b"".join(frames)

    path = tmp_path / "whereabouts.json"
    path.write_text(json.dumps([entry("overt", "science/space"), entry("covert", "science/sea")]))
    add_paths(library, [path])
    overt, covert = (digest.summary for _, digest in library.digests())
    assert pack_and_frames()[1] == b""

    library.share([1])
    pack, frames = pack_and_frames()
    assert b"On overt" in pack and b"example.org/overt" in pack and overt in pack and overt in frames
    assert b"overt" not in frames
    for secret in (b"covert", b"whereabouts", covert):
        assert secret not in pack and secret not in frames
