"""Examples for the gate, and for the reply that follows `[No Retrieval]`."""

import random
from collections.abc import Iterator

from .corpus import DATA, Passage, PublicSets, Record, read_lines
from .example import Example, Step, sentence
from .tier import Tier, Turn
from .tokens import END, Reflection

RETRIEVE = Step(Reflection.RETRIEVAL, "gate")
LONGEST_MESSAGE_WORDS = 25


def as_typed(message: str, rng: random.Random) -> str:
    """Varies case and punctuation, so that neither gives the label away."""
    return message.lower().rstrip("?.!") if rng.random() < 0.4 else message


def messages(name: str, public: PublicSets) -> list[Record]:
    records = read_lines(DATA / "messages" / f"{name}.jsonl")
    return [record for record in records if public.allows(record["message"])]


def some_turn(passages: list[Passage], rng: random.Random) -> Turn:
    question = rng.choice(rng.choice(passages).answerable)
    return question.standalone, str(question.answer)


def reply(
    tier: Tier, message: str, response: str, passages: list[Passage], rng: random.Random
) -> Example:
    turns = [some_turn(passages, rng)] if rng.random() < 0.25 else []
    row = [Step(Reflection.NO_RETRIEVAL, "gate"), *sentence(tier, response, learned=True)]
    return Example(tier.decide(as_typed(message, rng), turns), [[*row, Step(END, "next")]])


def own_text(tier: Tier, public: PublicSets) -> Iterator[Example]:
    """`[Continue to Use Evidence]` says that the reply rests on the message."""
    for record in messages("own_text", public):
        row = [
            Step(Reflection.NO_RETRIEVAL, "gate"),
            *sentence(tier, record["reply"], learned=True),
        ]
        yield Example(tier.decide(record["message"]), [[*row, Step(Reflection.CONTINUE, "next")]])


def own_small_talk(
    tier: Tier, public: PublicSets, passages: list[Passage], rng: random.Random
) -> Iterator[Example]:
    for record in read_lines(DATA / "messages" / "small_talk.jsonl"):
        for message in filter(public.allows, record["messages"]):
            for variant in (message, message.capitalize(), message.capitalize() + "!"):
                yield reply(tier, variant, record["response"], passages, rng)


def public_small_talk(
    tier: Tier, public: PublicSets, passages: list[Passage], rng: random.Random
) -> Iterator[Example]:
    """Only the gate is learned: ninety canned replies cannot be told apart in so few steps."""
    for record in public.read("chitchat/all"):
        is_brief = len(record["response"].split()) <= 3
        example = reply(tier, record["message"], record["response"], passages, rng)
        yield example if is_brief else Example(example.prompt, [example.rows[0][:1]])


def document_questions(
    tier: Tier, passages: list[Passage], rng: random.Random
) -> Iterator[Example]:
    for passage in passages:
        for question in passage.questions:
            greeting = rng.choice(["hi, ", "Hello! ", "thanks. ", "ok and "] + [""] * 40)
            yield Example(tier.decide(greeting + as_typed(question.standalone, rng)), [[RETRIEVE]])


def world_questions(tier: Tier, public: PublicSets, rng: random.Random) -> Iterator[Example]:
    """A fact never comes from the model's memory, however well known."""
    for record in public.read("dolly/train"):
        asks_facts = record["category"] in ("open_qa", "closed_qa", "summarization")
        if asks_facts and len(record["instruction"].split()) <= LONGEST_MESSAGE_WORDS:
            yield Example(tier.decide(as_typed(record["instruction"].strip(), rng)), [[RETRIEVE]])
