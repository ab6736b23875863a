"""Reads the training sets, and keeps out whatever an evaluation file also holds."""

import gzip
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .tier import ROOT, Turn

Record = dict[str, Any]

DATA = ROOT / "train" / "data"
TEXT_FIELDS = ("question", "claim", "query", "instruction", "message", "passage", "table_id")


@dataclass(frozen=True)
class Question:
    kind: str
    text: str
    turns: tuple[Turn, ...]
    standalone: str
    answer: str | None
    evidence: str
    wrong: str


@dataclass(frozen=True)
class Passage:
    title: str
    text: str
    questions: tuple[Question, ...]
    claims: tuple[tuple[str, str], ...]
    """Each with its support: full, partial or none."""

    @property
    def answerable(self) -> list[Question]:
        return [question for question in self.questions if question.answer]


def read_lines(path: Path) -> list[Record]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in data.splitlines()]


def records_in(folder: str, names: Sequence[str]) -> list[Record]:
    """From those of a folder's files that are named, or else from all of them."""
    paths = sorted((DATA / folder).glob("*.jsonl"))
    named = [path for path in paths if path.stem in names]
    return [record for path in named or paths for record in read_lines(path)]


def fingerprint(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


class PublicSets:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / "public"
        self.corpus = folder / "corpus"
        evaluation = [
            *self.folder.glob("*/dev*"),
            *self.folder.glob("*/test*"),
            self.folder / "self_instruct" / "user_oriented.jsonl.gz",
            *folder.glob("questions/*.jsonl"),
        ]
        records = [record for path in evaluation for record in read_lines(path)]
        chitchat = read_lines(self.folder / "chitchat" / "all.jsonl.gz")
        records += [record for record in chitchat if record["intent_id"] % 5 == 0]
        self.reserved = {fingerprint(text) for record in records for text in texts_of(record)}

    def allows(self, text: str) -> bool:
        return fingerprint(text) not in self.reserved

    def read(self, name: str) -> list[Record]:
        records = read_lines(self.folder / f"{name}.jsonl.gz")
        return [record for record in records if all(map(self.allows, texts_of(record)))]


def texts_of(record: Record) -> list[str]:
    return [record[field] for field in TEXT_FIELDS if record.get(field)]


def as_in_passage(answer: str, passage: str) -> str:
    """Undoes a capital that only marks an answer's start, so that answering is plain copying."""
    first = answer.split()[0].rstrip(",;")
    is_ordinary = first.istitle() and first not in ("Yes", "No", "I")
    is_name = re.search(rf"[a-z,] {re.escape(first)}\b", passage)
    if is_ordinary and not is_name and answer not in passage:
        return answer[0].lower() + answer[1:]
    return answer


def parse_question(entry: Record, passage: str) -> Question:
    history = entry.get("history", [])
    return Question(
        kind=entry["kind"],
        text=entry["q"],
        turns=tuple(zip(history[::2], history[1::2], strict=True)),
        standalone=entry.get("standalone") or entry["q"],
        answer=as_in_passage(entry["a"], passage) if entry["a"] else None,
        evidence=entry.get("evidence") or "",
        wrong=as_in_passage(entry["wrong"], passage) if entry.get("wrong") else "",
    )


def written_passages(names: Sequence[str] = ()) -> tuple[list[Passage], list[Passage]]:
    """The project's own passages, from all files or those named: to train on, and held back."""
    passages = [
        Passage(
            record["title"],
            record["passage"],
            tuple(parse_question(entry, record["passage"]) for entry in record["qa"]),
            tuple((entry["claim"], entry["support"]) for entry in record.get("claims", [])),
        )
        for record in records_in("written", names)
    ]
    held = (DATA / "held_back.txt").read_text().splitlines()
    return (
        [passage for passage in passages if document_of(passage) not in held],
        [passage for passage in passages if document_of(passage) in held],
    )


def document_of(passage: Passage) -> str:
    return passage.title.split(" > ")[0]
