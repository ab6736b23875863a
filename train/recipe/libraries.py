"""Whole documents with questions, cut and searched by the product itself."""

import hashlib
import json
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .corpus import DATA, Record, fingerprint, read_lines
from .locators import quoted, words_of
from .tier import ROOT, Turn

CLI = ROOT / "pkg" / "dist" / "cli.js"
SEARCHES = ROOT / "train" / "runs" / "searches"
DEPTH = 60
# An importer drops a few of a raw file's words, such as a link's label or a template's tag.
HELD_SHARE = 0.92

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
        """The best match with the very words, or else with nearly all, as a table's row has."""
        wanted = Counter(words_of(evidence))
        exact = (it for it in self.ranked if fingerprint(evidence) in fingerprint(it[1]))
        near = (
            it
            for it in self.ranked
            if (wanted & Counter(words_of(it[1]))).total() >= HELD_SHARE * wanted.total()
        )
        return next(exact, None) or next(near, None)


def query_of(record: Record) -> str:
    fields = ("query", "standalone", "question", "true", "evidence")
    return str(next(record[field] for field in fields if record.get(field)))


@cache
def build() -> bytes:
    """Another build may cut or rank the passages in another way."""
    files = sorted([*CLI.parent.glob("*.js"), CLI.parent / "selfrag.wasm"])
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).digest()


def search(documents: Path, queries: list[str]) -> list[list[Titled]]:
    batch = "".join(json.dumps({"id": at, "query": it}) + "\n" for at, it in enumerate(queries))
    files = sorted(path for path in documents.rglob("*") if path.is_file())
    key = hashlib.sha256(
        b"".join([build(), batch.encode(), *map(Path.read_bytes, files)])
    ).hexdigest()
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


def with_evidence(corpus: Path, record: Record) -> Record:
    evidence = {"evidence": quoted(corpus, record["at"])} if "at" in record else {}
    hop = {"first_hop": with_evidence(corpus, record["first_hop"])} if "first_hop" in record else {}
    return record | evidence | hop


def asked_of_corpus(corpus: Path) -> list[Asked]:
    """The questions and claims on the real documents that may be trained on."""
    asked: list[Asked] = []
    folder = DATA / "real" / "train"
    for name in sorted({path.name.partition(".")[0] for path in folder.glob("*.jsonl")}):
        rows = [row for path in sorted(folder.glob(f"{name}.*")) for row in read_lines(path)]
        records = [with_evidence(corpus, row) for row in rows]
        asked += map(Asked, records, search(corpus / name, [query_of(it) for it in records]))
    return asked
