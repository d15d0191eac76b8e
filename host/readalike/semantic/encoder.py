"""The sentence encoder: where its files come from, and how a text becomes a vector."""

import hashlib
import logging
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from readalike.errors import ReadalikeError
from readalike.semantic.passages import choose_passages

NAME = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DIMENSIONS = 384
FOLDER_VARIABLE = "READALIKE_ENCODER"

_TOKENIZER, _MODEL = "tokenizer.json", "onnx/model_quantized.onnx"
_SHA256 = {
    _TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    _MODEL: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
_START, _END = 101, 102


class Encoder:
    def __init__(self, tokenizer_json: Path, model: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # its builds report home from the moment they load
        import onnxruntime
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(tokenizer_json))
        tokenizer.truncation = tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a text a core is half as fast again as all cores on one text
        options.log_severity_level = 3
        self._network = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector a text."""
        with ThreadPoolExecutor(_cores()) as pool:
            return np.array(list(pool.map(self._encode_one, texts)), np.float32).reshape(-1, DIMENSIONS)

    def _encode_one(self, text: str) -> np.ndarray:
        # Never batched: the model scales its integers to each batch, so neighbours would change the result.
        encoding = self._tokenizer.encode(text.encode(errors="replace").decode(), add_special_tokens=False)
        total = np.zeros(DIMENSIONS, np.float32)
        for passage in choose_passages(np.array(encoding.ids, np.int64)):
            ids = np.concatenate(([_START], passage, [_END]), dtype=np.int64)[None]
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            total += unit(self._network.run(None, inputs)[0][0].mean(axis=0))
        return unit(total)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def load() -> Encoder:
    """The encoder from the folder that READALIKE_ENCODER names, else downloaded once."""
    return _load(os.environ.get(FOLDER_VARIABLE, ""))


@cache
def _load(folder: str) -> Encoder:
    files = {name: _find(Path(folder), name) if folder else _download(name) for name in _SHA256}
    for name, path in files.items():
        with path.open("rb") as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest() != _SHA256[name]:
                raise ReadalikeError(f"{path} is not {name} of {NAME}. Delete it and fetch it again.")
    return Encoder(files[_TOKENIZER], files[_MODEL])


def _find(folder: Path, name: str) -> Path:
    for path in (folder / name, folder / Path(name).name):
        if path.is_file():
            return path
    raise ReadalikeError(f"The encoder folder {folder} has no {name}. Copy it from huggingface.co/{NAME}.")


def _download(name: str) -> Path:
    import huggingface_hub

    if isinstance(cached := huggingface_hub.try_to_load_from_cache(NAME, name, revision=REVISION), str):
        return Path(cached)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # it would report each retry
    try:
        # With no network this fails at once, where the download would retry for half a minute.
        huggingface_hub.get_hf_file_metadata(
            huggingface_hub.hf_hub_url(NAME, name, revision=REVISION), token=False
        )
        return Path(huggingface_hub.hf_hub_download(NAME, name, revision=REVISION, token=False))
    except Exception as error:  # the client lets the errors of whichever HTTP library it uses through
        raise ReadalikeError(
            f"Could not download the encoder {NAME} from huggingface.co. Connect to the network once, "
            f"set {FOLDER_VARIABLE} to a folder with its files, or use --table paper."
        ) from error


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
