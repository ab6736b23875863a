"""Examples for the plan that follows `[Retrieval]`, in the grammar of the loop's `plan.rs`."""

import random
from collections.abc import Iterator, Sequence

from .corpus import Passage, PublicSets, Record
from .deciding import RETRIEVE, as_typed, messages, some_turn
from .example import Example, decisive, sentence
from .libraries import Asked
from .tier import Tier, Turn

SHAPES = {"list": "List", "explain": "Explain", "total": "Total"}
AFTER_OTHER_TALK = 0.08


def planned(tier: Tier, plan: str, message: str, turns: Sequence[Turn] = ()) -> Example:
    """After an earlier turn a lookup always has a query, since the message may lean on it."""
    if turns and ":" not in plan and plan != "Summary":
        plan = f"{plan}: {message}"
    row = [RETRIEVE, *decisive(sentence(tier, plan, learned=True))]
    return Example(tier.decide(message, turns), [row])


def other_talk(passages: list[Passage], rng: random.Random) -> list[Turn]:
    return [some_turn(passages, rng)] if rng.random() < AFTER_OTHER_TALK else []


def plans(
    tier: Tier, records: list[Record], passages: list[Passage], rng: random.Random
) -> Iterator[Example]:
    for record in records:
        history = record.get("history")
        turns = [(history[0], history[1])] if history else other_talk(passages, rng)
        yield planned(tier, record["plan"], record["message"], turns)


def asked_plans(tier: Tier, all_asked: list[Asked]) -> Iterator[Example]:
    """The shape of a question on real documents follows from its kind."""
    for asked in all_asked:
        record = asked.record
        if record["kind"] not in ("two_hop", "unanswerable") and not asked.turns:
            yield planned(tier, SHAPES.get(record["kind"], "Find"), record["question"])


def follow_ups(tier: Tier, public: PublicSets, all_asked: list[Asked]) -> Iterator[Example]:
    for asked in all_asked:
        if asked.turns:
            record = asked.record
            yield planned(tier, f"Find: {record['standalone']}", record["question"], asked.turns)
    for record in messages("follow_ups", public):
        question, answer = record["history"]
        plan = f"Find: {record['standalone']}"
        yield planned(tier, plan, record["message"], [(question, answer)])


def summaries_and_totals(tier: Tier, public: PublicSets, rng: random.Random) -> Iterator[Example]:
    for record in messages("summaries", public):
        if record["subject"] is not None:
            plan = f"Summary: {record['subject']}".removesuffix(": ")
            yield planned(tier, plan, record["message"])
    for record in messages("tables", public):
        plan = "Total" if record["counts"] else "Find"
        yield planned(tier, plan, as_typed(record["message"], rng))
