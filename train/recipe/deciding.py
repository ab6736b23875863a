"""Examples for the gate: small talk needs no retrieval, and every other message does."""

import random
from collections.abc import Iterator

from .continuing import compounds
from .corpus import DATA, Passage, PublicSets, read_lines
from .example import Example, Step, sentence
from .tier import Tier, Turn
from .tokens import Reflection

RETRIEVE = Step(Reflection.RETRIEVAL, "gate")
LONGEST_MESSAGE_WORDS = 25


def as_typed(message: str, rng: random.Random) -> str:
    """Varies case and punctuation, so that neither gives the label away."""
    return message.lower().rstrip("?.!") if rng.random() < 0.4 else message


def some_turn(passages: list[Passage], rng: random.Random) -> Turn:
    question = rng.choice(rng.choice(passages).answerable)
    return question.standalone, str(question.answer)


def reply(
    tier: Tier, message: str, response: str, passages: list[Passage], rng: random.Random
) -> Example:
    turns = [some_turn(passages, rng)] if rng.random() < 0.25 else []
    row = [Step(Reflection.NO_RETRIEVAL, "gate"), *sentence(tier, response, learned=True)]
    return Example(tier.decide(as_typed(message, rng), turns), [row])


def own_small_talk(
    tier: Tier, public: PublicSets, passages: list[Passage], rng: random.Random
) -> Iterator[Example]:
    for record in read_lines(DATA / "small_talk.jsonl"):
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


def document_questions(tier: Tier, passages: list[Passage], rng: random.Random) -> Iterator[Example]:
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


def rewrites(tier: Tier, passages: list[Passage], rng: random.Random) -> Iterator[Example]:
    """The query for a follow-up, for a change of subject, and for the rest of a question."""

    def query(prompt: str, text: str) -> Example:
        return Example(prompt, [[RETRIEVE, *sentence(tier, text, learned=True)]])

    for passage in passages:
        for question in passage.questions:
            if question.turns:
                yield query(tier.decide(question.text, question.turns), question.standalone)
            elif rng.random() < 0.08:
                yield query(tier.decide(question.text, [some_turn(passages, rng)]), question.text)
    for compound in compounds(passages, rng):
        if compound.first.passage is not compound.second.passage:
            prompt = tier.decide(compound.text, (), str(compound.first.question.answer))
            yield query(prompt, compound.second.question.standalone)
