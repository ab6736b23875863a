"""Runs the product's command line, and keeps what it gave until the build or the input changes."""

import hashlib
import json
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from .corpus import Record, read_lines
from .tier import ROOT

CLI = ROOT / "pkg" / "dist" / "cli.js"
RESULTS = ROOT / "train" / "runs" / "results"


@cache
def build() -> bytes:
    """Another build may cut, rank or read the passages in another way."""
    files = sorted([*CLI.parent.glob("*.js"), CLI.parent / "selfrag.wasm"])
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).digest()


def key_of(*inputs: bytes) -> str:
    return hashlib.sha256(b"".join([build(), *inputs])).hexdigest()[:16]


def selfrag(*arguments: str | Path, model: Path | None) -> bytes:
    options = ["--threads", "1", *(["--model", model] if model else [])]
    return subprocess.check_output(["node", CLI, *arguments, *map(str, options)])


def library_of(documents: Path) -> Path:
    files = sorted(path for path in documents.rglob("*") if path.is_file())
    return RESULTS / f"{key_of(*map(Path.read_bytes, files))}.selfrag"


def run(
    command: list[str], rows: list[Record], documents: Path, model: Path | None
) -> list[Record]:
    """`command` ends where the file of `rows` is named. A row comes back for each."""
    batch, library = "".join(json.dumps(row) + "\n" for row in rows), library_of(documents)
    manifest = (model / "manifest.json").read_bytes() if model else b""
    kept = RESULTS / f"{key_of(' '.join([*command, batch, library.name]).encode(), manifest)}.jsonl"
    if not kept.exists():
        RESULTS.mkdir(parents=True, exist_ok=True)
        if not library.exists():
            selfrag("index", documents, "--out", library, model=model)
        with tempfile.TemporaryDirectory() as folder:
            given, answers = Path(folder, "rows.jsonl"), Path(folder, "answers.jsonl")
            given.write_text(batch)
            options: list[str | Path] = ["--answers", answers] if command[0] == "eval" else []
            output = selfrag(*command, given, "--library", library, *options, model=model)
            kept.write_bytes(answers.read_bytes() if answers.exists() else output)
    return read_lines(kept)
