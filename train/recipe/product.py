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


def run(
    command: list[str], rows: list[Record], documents: Path, model: Path | None
) -> list[Record]:
    """`command` ends where the file of `rows` is named. A row comes back for each."""
    batch = "".join(json.dumps(row) + "\n" for row in rows)
    files = sorted(path for path in documents.rglob("*") if path.is_file())
    files += [model / "manifest.json"] if model else []
    inputs = [build(), " ".join([*command, batch]).encode(), *map(Path.read_bytes, files)]
    kept = RESULTS / f"{hashlib.sha256(b''.join(inputs)).hexdigest()[:16]}.jsonl"
    if not kept.exists():
        with tempfile.TemporaryDirectory() as folder:
            given, answers = Path(folder, "rows.jsonl"), Path(folder, "answers.jsonl")
            given.write_text(batch)
            options = [given, "--docs", documents, "--threads", "1"]
            options += ["--model", model] if model else []
            options += ["--answers", answers] if command[0] == "eval" else []
            output = subprocess.check_output(["node", CLI, *command, *map(str, options)])
            RESULTS.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(answers.read_bytes() if answers.exists() else output)
    return read_lines(kept)
