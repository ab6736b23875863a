"""Whole documents with questions, cut and searched by the product itself."""

import hashlib
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .corpus import DATA, Record, fingerprint, read_lines
from .tier import ROOT, Turn

CLI = ROOT / "pkg" / "dist" / "cli.js"
SEARCHES = ROOT / "train" / "runs" / "searches"
DEPTH = 100

Titled = tuple[str, str]


@dataclass(frozen=True)
class Asked:
    record: Record
    ranked: list[Titled]
    """The library's passages in the order that search gives for the question's last hop."""

    @property
    def turns(self) -> tuple[Turn, ...]:
        said = [message["content"] for message in self.record.get("history", [])]
        return tuple(zip(said[::2], said[1::2], strict=True))

    def holding(self, evidence: str) -> Titled | None:
        held = (it for it in self.ranked if fingerprint(evidence) in fingerprint(it[1]))
        return next(held, None)


def query_of(record: Record) -> str:
    return str(record.get("query") or record.get("standalone") or record["question"])


def search(documents: Path, queries: list[str]) -> list[list[Titled]]:
    batch = "".join(json.dumps({"id": at, "query": it}) + "\n" for at, it in enumerate(queries))
    files = sorted(path for path in documents.rglob("*") if path.is_file())
    key = hashlib.sha256(b"".join([batch.encode(), *map(Path.read_bytes, files)])).hexdigest()
    found = SEARCHES / f"{key[:16]}.jsonl"
    if not found.exists():
        with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
            print(batch, end="", file=file, flush=True)
            options = ["--batch", file.name, "--docs", str(documents), "--k", str(DEPTH)]
            output = subprocess.check_output(["node", str(CLI), "search", *options])
        SEARCHES.mkdir(parents=True, exist_ok=True)
        found.write_bytes(output)
    return [[titled(passage) for passage in row["passages"]] for row in read_lines(found)]


def titled(passage: Record) -> Titled:
    return " > ".join(filter(None, [passage["title"], passage.get("heading")])), passage["text"]


def asked_of_libraries() -> list[Asked]:
    asked: list[Asked] = []
    for questions in sorted((DATA / "libraries").glob("*/questions.jsonl")):
        records = read_lines(questions)
        rankings = search(questions.parent / "documents", [query_of(it) for it in records])
        asked += map(Asked, records, rankings)
    return asked
