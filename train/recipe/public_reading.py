"""Examples for a branch from public sets on rules, research papers and tables."""

import random
import re
from collections.abc import Iterator

from .corpus import PublicSets, Record
from .drafting import holds
from .example import NO_ANSWER, AnswerKey, Example, answer_row, irrelevant_row, opening_row
from .reading import LONGEST_PASSAGE_WORDS, is_short
from .tier import Tier

LONGEST_ANSWER_WORDS = 25
# One row cannot answer a question that compares rows, or counts them.
OVER_ROWS = re.compile(
    r"\b(\w+est|most|least|first|last|next|previous|before|after|above|below|more|less|\w+er than"
    r"|only|other|same|besides|total|top|or|number of|how many)\b",
    re.IGNORECASE,
)


def answered(tier: Tier, title: str, passage: str, question: str, answer: str) -> Example:
    key = AnswerKey(answer, (answer,))
    return Example(tier.branch(title, passage, question), [answer_row(tier, answer)], key)


def rules(tier: Tier, public: PublicSets) -> Iterator[Example]:
    """Whether a rule covers someone, where what they say of themselves decides it."""
    for record in filter(is_short, public.read("sharc/train")):
        if record["label"] != "ask" and record["scenario"] and not record["history"]:
            passage = re.sub(r"\n+", "\n", record["passage"].replace("* ", "- ")).lstrip("# ")
            question = f"{record['scenario']} {record['question']}"
            yield Example(tier.branch("", passage, question), [opening_row(tier, record["answer"])])


def around(answer: str, text: str) -> str | None:
    """The run of whole sentences, as long as a passage at most, that holds `answer`."""
    passages = [""]
    for sentence in re.split(r"(?<=[.?!]) (?=[A-Z])", text):
        if len(f"{passages[-1]} {sentence}".split()) > LONGEST_PASSAGE_WORDS:
            passages.append("")
        passages[-1] = f"{passages[-1]} {sentence}".strip()
    return next((passage for passage in passages if answer in passage), None)


def in_prose(tier: Tier, title: str, texts: list[str], record: Record) -> Iterator[Example]:
    answer = record["answers"][0].strip().rstrip(".")
    passage = next(filter(None, (around(answer, text) for text in texts)), None)
    if passage and len(answer.split()) <= LONGEST_ANSWER_WORDS:
        yield answered(tier, title, passage, record["question"].strip(), answer)


def papers(tier: Tier, public: PublicSets) -> Iterator[Example]:
    for record in public.read("covidqa/train"):
        yield from in_prose(tier, record["title"], [record["passage"]], record)


def as_passage(header: list[str], row: list[str]) -> str:
    """As the importers write a row."""
    return "; ".join(f"{h}: {c}" if h else c for h, c in zip(header, row, strict=False) if c)


def looked_up(
    tier: Tier, title: str, table: list[list[str]], record: Record, rng: random.Random
) -> Iterator[list[Example]]:
    """The one row that the question names and that holds the answer, beside another row."""
    (header, *rows), question, answer = table, record["question"], record["answers"][0]
    own = [row for row in rows if answer in row]
    if len(own) != 1 or len(rows) < 2 or len(record["answers"]) > 1 or OVER_ROWS.search(question):
        return
    if any(len(cell) > 3 and cell != answer and holds(question, cell) for cell in own[0]):
        other = as_passage(header, rng.choice([row for row in rows if row is not own[0]]))
        yield [
            answered(tier, title, as_passage(header, own[0]), question, answer),
            Example(tier.branch(title, other, question), [irrelevant_row()], NO_ANSWER),
        ]


def report_spans(public: PublicSets, source: str) -> list[Record]:
    records = public.read("tatqa/train")
    return [it for it in records if it["answer_type"] == "span" and it["answer_from"] == source]


def reports(tier: Tier, public: PublicSets) -> Iterator[Example]:
    for record in report_spans(public, "text"):
        yield from in_prose(tier, "", record["passages"], record)


def table_rows(tier: Tier, public: PublicSets, rng: random.Random) -> Iterator[list[Example]]:
    for record in public.read("wikitablequestions/train"):
        yield from looked_up(
            tier, record["title"], [record["header"], *record["rows"]], record, rng
        )
    for record in report_spans(public, "table") + report_spans(public, "table-text"):
        # A header of several rows has a gap in its first.
        if all(record["table"][0][1:]):
            yield from looked_up(tier, "", record["table"], record, rng)
