"""Whole documents with questions, cut and searched by the product itself."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from . import product
from .corpus import DATA, Record, fingerprint, read_lines
from .locators import quoted, words_of
from .tier import Turn

TRAINING_SPLITS = ["train", "train-hard"]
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


def search(documents: Path, queries: list[str]) -> list[list[Titled]]:
    rows = [{"id": at, "query": it} for at, it in enumerate(queries)]
    found = product.run(["search", "--k", str(DEPTH), "--batch"], rows, documents, None)
    return [[titled(passage) for passage in row["passages"]] for row in found]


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
    keys = {"answers": record["all"]} if record.get("all") else {}
    return record | evidence | hop | keys


def real_rows(corpus: Path, split: str, kind: str = "*") -> dict[str, list[Record]]:
    """By set of real documents, its `questions`, its `claims` or both."""
    rows: dict[str, list[Record]] = {}
    for path in sorted((DATA / "real" / split).glob(f"*.{kind}.jsonl")):
        own = rows.setdefault(path.name.partition(".")[0], [])
        own += [with_evidence(corpus, row) for row in read_lines(path)]
    return rows


def asked_of_corpus(corpus: Path, names: list[str]) -> list[Asked]:
    """From those of the training splits that are named, or else from all of them."""
    asked: list[Asked] = []
    for split in [it for it in TRAINING_SPLITS if it in names] or TRAINING_SPLITS:
        for name, records in real_rows(corpus, split).items():
            asked += map(Asked, records, search(corpus / name, [query_of(it) for it in records]))
    return asked
