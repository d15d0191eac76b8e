"""WordNet extension, through NLTK's real reader, on a WordNet of six senses. Nothing is downloaded."""

import json
import subprocess
import sys

import pytest

# Each sense: its synonyms, and the sense above it.
SENSES = [
    (["animal"], None),
    (["bird"], 0),
    (["hawk", "raptor"], 1),
    (["dolphin"], 0),
    (["car"], None),
    (["owl"], 1),
]
# NLTK reads NLTK_DATA as it is imported, so each case needs a process. It sees no other folder of data.
SCRIPT = """
import json, os, sys, nltk
from readalike.corpus import Row
from readalike.errors import ReadalikeError
from readalike.paper.training import train
nltk.data.path[:] = [path for path in nltk.data.path if path == os.environ["NLTK_DATA"]]
rows = [Row("life", "", "hawk hawks raptor bird animal dolphin nhl"), Row("machines", "", "car wheel")] * 2
try:
    tables = [train(rows, name="tiny", extend=f"wordnet{depth}") for depth in range(3)]
except ReadalikeError as error:
    sys.exit(str(error))
print(json.dumps({word: [table.generalisations(word) for table in tables] for word in sys.argv[1:]}))
"""


def write_wordnet(folder):
    width, data, index = 100, "", []  # a sense is named by its offset, so all lines have one length
    for place, (names, above) in enumerate(SENSES):
        pointers = "000" if above is None else f"001 @ {above * width:08} n 0000"
        lemmas = " ".join(f"{name} 0" for name in names)
        data += f"{place * width:08} 00 n {len(names):02} {lemmas} {pointers} | sense".ljust(width - 1) + "\n"
        index += [f"{name} n 1 0 1 0 {place * width:08}\n" for name in names]
    parts = ("noun", "verb", "adj", "adv")
    files = {name: "" for part in parts for name in (f"data.{part}", f"index.{part}", f"{part}.exc")}
    files |= {
        "data.noun": data,
        "index.noun": "".join(index),
        "index.sense": "",
        "lexnames": "00 noun.all 1\n",
    }
    folder.mkdir(mode=0o700)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
        (folder / name).chmod(0o600)


@pytest.fixture
def train_with(tmp_path, monkeypatch):
    pytest.importorskip("nltk")
    (tmp_path / "corpora").mkdir(mode=0o700)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    return lambda *words: subprocess.run(
        [sys.executable, "-c", SCRIPT, *words], capture_output=True, text=True, check=False
    )


def test_each_depth_reaches_one_edge_further(train_with, tmp_path):
    write_wordnet(tmp_path / "corpora" / "wordnet")
    done = train_with("hawk", "hawks", "dolphin", "nhl")
    assert done.returncode == 0, done.stderr
    rules = json.loads(done.stdout)
    assert rules["hawk"] == [["raptor"], ["bird", "raptor"], ["animal", "bird", "raptor"]]
    assert rules["hawks"][0] == ["hawk", "raptor"]
    assert rules["dolphin"] == [[], ["animal"], ["animal"]]
    assert rules["nhl"] == [[], [], []]


def test_missing_data_is_explained_in_one_line(train_with):
    done = train_with()
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert "nltk.downloader wordnet" in line
