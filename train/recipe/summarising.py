"""Examples for a summary, which asks each of a few passages for its main point."""

import random
from collections.abc import Iterator

from .corpus import DATA, read_lines
from .example import Example, answer_row, irrelevant_row, judged_row
from .tier import Tier
from .tokens import Reflection


def point_question(topic: str) -> str:
    """As `summary.rs` words it."""
    return f"What is the main point about {topic}?" if topic else "What is the main point?"


def points(tier: Tier, rng: random.Random) -> Iterator[Example]:
    records = read_lines(DATA / "points.jsonl")
    for record in records:
        title, passage, other = record["title"], record["passage"], rng.choice(records)
        topic = title.split(" > ")[-1].lower() if rng.random() < 0.35 else ""
        rows = [answer_row(tier, record["point"])]
        if other is not record and rng.random() < 0.3:
            rows.append(judged_row(tier, other["point"], Reflection.UNSUPPORTED, 1))
            foreign = point_question(other["title"].split(" > ")[-1].lower())
            yield Example(tier.branch(title, passage, foreign), [irrelevant_row()])
        yield Example(tier.branch(title, passage, point_question(topic)), rows)
