"""Examples for the gate, and for what the model writes after it.

After `[Retrieval]` it names the task: "Find: query", "Summary: subject" or "Total".
"""

import random
from collections.abc import Iterator

from .continuing import compounds
from .corpus import DATA, Passage, PublicSets, Record, read_lines
from .example import Example, Step, decisive, sentence
from .libraries import Asked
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


def search_for(tier: Tier, prompt: str, query: str) -> Example:
    return Example(prompt, [[RETRIEVE, *sentence(tier, f"Find: {query}", learned=True)]])


def task_of(tier: Tier, prompt: str, task: str = "Find") -> Example:
    """Only the task's name is learned."""
    return Example(prompt, [[RETRIEVE, Step(tier.words(task)[0], "opening")]])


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
            yield task_of(tier, tier.decide(greeting + as_typed(question.standalone, rng)))


def library_questions(tier: Tier, all_asked: list[Asked]) -> Iterator[Example]:
    for asked in all_asked:
        if not asked.turns:
            yield task_of(tier, tier.decide(asked.record["question"]))


def library_follow_ups(tier: Tier, all_asked: list[Asked]) -> Iterator[Example]:
    for asked in all_asked:
        if asked.turns:
            prompt = tier.decide(asked.record["question"], asked.turns)
            yield search_for(tier, prompt, asked.record["standalone"])


def world_questions(tier: Tier, public: PublicSets, rng: random.Random) -> Iterator[Example]:
    """A fact never comes from the model's memory, however well known."""
    for record in public.read("dolly/train"):
        asks_facts = record["category"] in ("open_qa", "closed_qa", "summarization")
        if asks_facts and len(record["instruction"].split()) <= LONGEST_MESSAGE_WORDS:
            yield Example(tier.decide(as_typed(record["instruction"].strip(), rng)), [[RETRIEVE]])


def rewrites(tier: Tier, passages: list[Passage], rng: random.Random) -> Iterator[Example]:
    """The query for a follow-up, for a change of subject, and for the rest of a question."""
    for passage in passages:
        for question in passage.questions:
            if question.turns:
                yield search_for(
                    tier, tier.decide(question.text, question.turns), question.standalone
                )
            elif rng.random() < 0.08:
                yield search_for(
                    tier, tier.decide(question.text, [some_turn(passages, rng)]), question.text
                )
    for compound in compounds(passages, rng):
        if compound.first.passage is not compound.second.passage:
            prompt = tier.decide(compound.text, (), str(compound.first.question.answer))
            yield search_for(tier, prompt, compound.second.question.standalone)


def follow_ups(tier: Tier, public: PublicSets) -> Iterator[Example]:
    for record in messages("follow_ups", public):
        question, answer = record["history"]
        prompt = tier.decide(record["message"], [(question, answer)])
        yield search_for(tier, prompt, record["standalone"])


def rewordings(tier: Tier, public: PublicSets) -> Iterator[Example]:
    """A question that stands alone is searched as typed. This query is for when that fails."""
    for record in messages("rewordings", public):
        yield search_for(tier, tier.decide(record["message"]), record["query"])


def tasks(
    tier: Tier, public: PublicSets, passages: list[Passage], rng: random.Random
) -> Iterator[Example]:
    """Summaries and counts, each beside the lookups that resemble them."""

    def prompt_for(record: Record) -> str:
        turns = [some_turn(passages, rng)] if rng.random() < 0.15 else []
        return tier.decide(record["message"], turns)

    for record in messages("summaries", public):
        if record["subject"] is None:
            yield task_of(tier, prompt_for(record))
        else:
            written = sentence(tier, f"Summary: {record['subject']}".strip(), learned=True)
            yield Example(prompt_for(record), [[RETRIEVE, *decisive(written)]])
    for record in messages("tables", public):
        yield task_of(tier, prompt_for(record), "Total" if record["counts"] else "Find")
