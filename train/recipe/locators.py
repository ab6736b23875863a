"""Points at words of a real document, so that the project stores none of its sentences.

`python -m recipe.locators DRAFT OUT` replaces each row's `file` and `evidence` with a locator.
"""

import argparse
import hashlib
import json
import re
import sys
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "data" / "corpus"
MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|(?<=\])\([^()\s]*\)|&#?\w+;")
WORD = re.compile(r"[^\W_]+")
# A longer run of a document's words is its sentence, and not ours.
LONGEST_COPY = 14
OWN_WORDS = ("question", "a", "true", "false", "unstated")

Row = dict[str, Any]


class Locator(TypedDict):
    file: str
    start: int
    end: int
    """Offsets in the file's characters."""
    hash: str


@cache
def unmarked(path: Path) -> str:
    """The file with spaces for its tags and link targets, which keeps every offset."""
    return MARKUP.sub(lambda match: " " * len(match[0]), path.read_bytes().decode())


@cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:12]


def words_of(text: str) -> list[str]:
    return WORD.findall(text.lower())


def span_of(words: list[str], text: str) -> tuple[int, int] | None:
    found = re.search(r"(?<![^\W_])" + r"[\W_]+".join(words) + r"(?![^\W_])", text, re.IGNORECASE)
    return found.span() if found and words else None


def locate(corpus: Path, file: str, quotation: str) -> Locator:
    """`first words ... last words` stands for all between them."""
    text = unmarked(corpus / file)
    head, _, tail = MARKUP.sub(" ", quotation).partition(" ... ")
    first = span_of(WORD.findall(head), text)
    last = span_of(WORD.findall(tail), text[first[1] :]) if first and tail else (0, 0)
    if not first or not last or last[1] > 1500:
        raise ValueError(f"{file} does not hold {quotation!r}")
    return Locator(file=file, start=first[0], end=first[1] + last[1], hash=digest(corpus / file))


def quoted(corpus: Path, at: Locator) -> str:
    """The words that `at` points to, as plain text."""
    path = corpus / at["file"]
    if digest(path) != at["hash"]:
        raise ValueError(f"{path} is not the file that was labelled")
    return " ".join(re.sub(r"[*`\[\]]", "", unmarked(path)[at["start"] : at["end"]]).split())


def located(corpus: Path, draft: Row) -> Row:
    row = dict(draft)
    if "first_hop" in row:
        row["first_hop"] = located(corpus, row["first_hop"])
    if "evidence" not in row:
        return row
    at = row["at"] = locate(corpus, row.pop("file"), row.pop("evidence"))
    if "edit" in row and row["edit"][0] not in quoted(corpus, at):
        raise ValueError(f"the evidence does not hold {row['edit'][0]!r}")
    source = " ".join(words_of(quoted(corpus, at)))
    for words in (words_of(row.get(field) or "") for field in OWN_WORDS):
        runs = (
            words[start : start + LONGEST_COPY + 1] for start in range(len(words) - LONGEST_COPY)
        )
        if any(" ".join(run) in source for run in runs):
            raise ValueError(f"it copies more than {LONGEST_COPY} words in a row")
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("draft", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    arguments = parser.parse_args()
    rows = []
    for number, line in enumerate(arguments.draft.read_text().splitlines(), 1):
        try:
            rows.append(located(arguments.corpus, json.loads(line)))
        except (ValueError, KeyError, OSError) as error:
            print(f"line {number} is left out: {error}", file=sys.stderr)
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    arguments.out.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))
    print(f"{len(rows)} rows")


if __name__ == "__main__":
    main()
