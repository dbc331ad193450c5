"""Turning texts into vectors with an ONNX sentence encoder. Needs the `embedding` extra."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models_catalog.errors import InputError
from models_catalog.progress import Progress, silent
from models_catalog.similarity.registry import DEFAULT_ENCODER
from models_catalog.storage import data_path

EMBEDDING_CACHE = "embedding-cache.sqlite3"
# A branch can move, and would change the lists with it.
REVISIONS = {DEFAULT_ENCODER: "751bff37182d3f1213fa05d7196b954e230abad9"}
MOST_TOKENS = 256
BATCH = 16


class Encoder:
    """`source` is a folder, or the name of a model on Hugging Face."""

    def __init__(self, source: str) -> None:
        if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
            raise InputError(
                "The embedding extra is not installed.",
                on_page="Whoever runs the server can add it.",
                in_shell="In your clone of Similarity Lab, run `pip install '.[embedding]'`.",
            )
        folder = Path(source).expanduser()
        self.source = str(folder.resolve()) if folder.is_dir() else source
        self._model_file = self._find("onnx/model.onnx")
        self._tokenizer_file = self._find("tokenizer.json")
        digest = hashlib.sha256(self._tokenizer_file.read_bytes())
        with self._model_file.open("rb") as file:
            self.digest = hashlib.file_digest(file, lambda: digest).hexdigest()

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> NDArray[np.float32]:
        """A row for each text. Vectors are kept by model and text, so none is computed twice."""
        keys = {text: hashlib.sha256((self.digest + text).encode()).digest() for text in texts}
        with closing(sqlite3.connect(data_path(EMBEDDING_CACHE), timeout=60)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            kept = {key for (key,) in cache.execute("SELECT key FROM vectors")}
            # Texts of like length share a batch, which saves padding.
            missing = sorted((text for text, key in keys.items() if key not in kept), key=len)
            for start in range(0, len(missing), BATCH):
                progress("Embedding texts", start, len(missing))
                batch = missing[start : start + BATCH]
                rows = zip(map(keys.get, batch), map(bytes, self._run(batch)), strict=True)
                with cache:
                    cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
            query = "SELECT vector FROM vectors WHERE key = ?"
            found = (cache.execute(query, [keys[text]]).fetchone()[0] for text in texts)
            return np.frombuffer(b"".join(found), np.float32).reshape(len(texts), -1)

    def _run(self, texts: list[str]) -> NDArray[np.float32]:
        tokenizer, session = self._loaded
        encoded = tokenizer.encode_batch(texts)
        inputs = {
            "input_ids": np.array([text.ids for text in encoded], np.int64),
            "attention_mask": np.array([text.attention_mask for text in encoded], np.int64),
            "token_type_ids": np.array([text.type_ids for text in encoded], np.int64),
        }
        wanted = {node.name for node in session.get_inputs()}
        tokens = session.run(None, {name: inputs[name] for name in wanted & set(inputs)})[0]
        mask = inputs["attention_mask"][..., None]
        return ((tokens * mask).sum(axis=1) / mask.sum(axis=1)).astype(np.float32)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import Padding, Tokenizer, Truncation

        options = SessionOptions()
        # Threads that spin while they wait take the processor from people who are labelling.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer = Tokenizer.from_file(self._tokenizer_file)
            session = InferenceSession(self._model_file, options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a narrower base class.
            raise InputError(f"The model {self.source} cannot be loaded: {error}") from error
        if len(session.get_outputs()[0].shape) != 3:
            raise InputError(f"{self.source} is no text encoder: it gives no vector per token.")
        tokenizer.truncation, tokenizer.padding = Truncation(MOST_TOKENS), Padding()
        return tokenizer.compile(), session

    def _find(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import EntryNotFoundError

        if (folder := Path(self.source)).is_dir():
            for path in (folder / name, folder / Path(name).name):
                if path.is_file():
                    return path
            raise InputError(f"The folder {folder} has no {name}.")
        try:
            return Path(hf_hub_download(self.source, name, revision=REVISIONS.get(self.source)))
        except (OSError, ValueError, EntryNotFoundError) as error:
            raise InputError(
                f"{self.source} is no folder, and its {name} cannot be fetched from Hugging Face.",
                on_page="Check the server's connection.",
                in_shell="Check the name and the connection, or give a folder with --encoder.",
            ) from error
