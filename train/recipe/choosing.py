"""Examples that set a question's passage beside the look-alikes that search returns with it."""

import random
from collections.abc import Iterator

from .corpus import DATA, Record, read_lines
from .drafting import holds
from .example import NO_ANSWER, AnswerKey, Example, Row, answer_row, irrelevant_row, judged_row
from .libraries import Asked, Titled
from .tier import Tier
from .tokens import Reflection

# The nearer a look-alike ranks, the more often the loop reads it.
RANK_WEIGHTS = [5, 2, 1]


def poorer(tier: Tier, key: AnswerKey) -> list[Row]:
    """One item for a list.

    A yes or no gets no flipped twin: the model can hardly tell the two apart, and learns to doubt
    both. Its own drafts show it that fault as often as it makes it.
    """
    first, _, rest = key.answer.partition(", ")
    return [judged_row(tier, first, Reflection.FULL, 2)] if key.kind == "list" and rest else []


def look_alikes(record: Record, ranked: list[Titled], own: Titled | None) -> list[Titled]:
    """Those beside its `own` passage, but none with the answer's words, which may answer too."""
    phrases = [] if record.get("kind") == "yes_no" else record.get("answers", [])
    return [
        passage
        for passage in ranked
        if passage != own and not any(holds(passage[1], phrase) for phrase in phrases)
    ]


def contrasts(tier: Tier, all_asked: list[Asked], rng: random.Random) -> Iterator[list[Example]]:
    """A question's examples share a batch, where all but their difference cancels."""
    for asked in all_asked:
        record = asked.record
        if record["kind"] in ("two_hop", "total"):
            continue
        own = asked.holding(record["evidence"]) if record["answers"] else None
        if record["answers"] and not own:
            continue
        others = look_alikes(record, asked.ranked, own)
        if len(others) < len(RANK_WEIGHTS):
            continue
        group = [
            Example(
                tier.branch(*passage, record["question"], asked.turns),
                [irrelevant_row()],
                NO_ANSWER,
            )
            for passage in (rng.choices(others[:3], RANK_WEIGHTS) if own else others[:2])
        ]
        if own:
            kind = "list" if record.get("all") else record["kind"]
            key = AnswerKey(record["a"], tuple(record["answers"]), kind)
            prompt = tier.branch(*own, record["question"], asked.turns)
            group.append(Example(prompt, [answer_row(tier, key.answer), *poorer(tier, key)], key))
        yield group


def opposites(tier: Tier) -> Iterator[list[Example]]:
    """Two questions on one passage that differ in one thing, so that one is yes and one no."""
    for record in read_lines(DATA / "yes_or_no.jsonl"):
        yield [
            Example(
                tier.branch(record["title"], record["passage"], question),
                [answer_row(tier, answer)],
                AnswerKey(answer, (word,), "yes_no"),
            )
            for word in ("yes", "no")
            for question, answer in [record[word]]
        ]
