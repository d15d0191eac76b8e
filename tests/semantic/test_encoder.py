import os
import socket
import subprocess
import sys

import numpy as np
import pytest

from readalike import ReadalikeError
from readalike.semantic import encoder, vector_cache

TEXTS = ["The hawk hunts mice.", "Falcons prey on rodents.", "Interest rates rose again."]


def test_like_texts_get_near_vectors():
    hawk, falcon, rates = encoder.load().encode(TEXTS)
    assert hawk @ falcon > 0.5 > 0.2 > hawk @ rates


def test_the_encoder_can_come_from_a_folder(tmp_path, monkeypatch):
    expected = encoder.load().encode(TEXTS)
    monkeypatch.setenv(encoder.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(ReadalikeError, match=r"has no tokenizer\.json"):
        encoder.load()
    for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
        (tmp_path / name.rpartition("/")[2]).write_bytes(encoder._download(name).read_bytes())
    assert (encoder.load().encode(TEXTS) == expected).all()


def test_another_model_s_files_are_refused(tmp_path, monkeypatch):
    for name in ("tokenizer.json", "model_quantized.onnx"):
        (tmp_path / name).write_text("{}")
    monkeypatch.setenv(encoder.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(ReadalikeError, match=r"is not tokenizer\.json"):
        encoder.load()


def test_a_missing_network_gets_one_line(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # bound but not listening, so it refuses
        offline = {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        done = subprocess.run(
            [sys.executable, "-m", "readalike", "demo"],
            env=os.environ | offline,
            capture_output=True,
            text=True,
        )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "--table paper" in done.stderr


def test_an_interrupted_run_resumes_from_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("READALIKE_CACHE", str(tmp_path))
    texts = [f"text {number}" for number in range(300)]
    encoded = []

    def interrupt(_done):
        raise KeyboardInterrupt

    def encode(_self, batch):
        encoded.extend(batch)
        return np.array([[texts.index(text)] * encoder.DIMENSIONS for text in batch], np.float32)

    monkeypatch.setattr(encoder.Encoder, "encode", encode)
    with pytest.raises(KeyboardInterrupt):
        vector_cache.cached_vectors(texts, interrupt)
    assert vector_cache.cached_vectors(texts)[:, 0].tolist() == list(range(300))
    assert encoded == texts
