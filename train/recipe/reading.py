"""Examples for a branch: judge one passage, answer from it, and judge the answer."""

import random
import re
from collections.abc import Iterator

from .corpus import Passage, PublicSets, Question, Record
from .example import (
    NO_ANSWER,
    AnswerKey,
    Example,
    Row,
    answer_row,
    irrelevant_row,
    judged_row,
    opening_row,
)
from .tier import Tier, Turn
from .tokens import Reflection

LONGEST_PASSAGE_WORDS = 125


def is_short(record: Record) -> bool:
    return len(record["passage"].split()) <= LONGEST_PASSAGE_WORDS


def poorer_rows(tier: Tier, passage: Passage, question: Question, rng: random.Random) -> list[Row]:
    """The labelled wrong value, and one other answer to judge."""
    answer = str(question.answer)
    others = [q for q in passage.answerable if q.evidence != question.evidence]
    other = rng.choice([q for q in others if q.kind != "yes_no"] or [question])
    items = re.split(r"[;,] ", answer)
    choices = [judged_row(tier, f"{answer}, and {other.wrong}", Reflection.PARTIAL, 3)]
    if other is not question:
        choices += [judged_row(tier, str(other.answer), Reflection.UNSUPPORTED, 1)] * 2
    if question.kind == "yes_no":
        choices.append(judged_row(tier, items[0], Reflection.FULL, 4))
    elif question.kind in ("list", "how") and len(items) > 2:
        choices += [judged_row(tier, items[0], Reflection.FULL, 3)] * 2
    if question.kind in ("list", "how") and "\n" in question.evidence:
        # The loop puts a whole list in the place of a draft that names only part of it.
        choices = [judged_row(tier, question.evidence, Reflection.FULL, 5)]
    return [judged_row(tier, question.wrong, Reflection.UNSUPPORTED, 2), rng.choice(choices)]


def turns_for(passage: Passage, question: Question, rng: random.Random) -> tuple[Turn, ...]:
    """Some whole questions get an unrelated earlier turn, as they do in a conversation."""
    if question.turns or rng.random() > 0.08:
        return question.turns
    earlier = rng.choice([q for q in passage.answerable if q is not question])
    return ((earlier.standalone, str(earlier.answer)),)


def answerable(tier: Tier, passages: list[Passage], rng: random.Random) -> Iterator[Example]:
    for passage in passages:
        for question in passage.answerable:
            turns = turns_for(passage, question, rng)
            rows = [answer_row(tier, str(question.answer))]
            rows += poorer_rows(tier, passage, question, rng)
            yield Example(tier.branch(passage.title, passage.text, question.text, turns), rows)


def declined(tier: Tier, passage: Passage, question: Question, rng: random.Random) -> Example:
    """Irrelevant; and an answer copied from the passage all the same is unsupported."""
    tempting = str(rng.choice(passage.answerable).answer)
    return Example(
        tier.branch(passage.title, passage.text, question.text, question.turns),
        [irrelevant_row(), judged_row(tier, tempting, Reflection.UNSUPPORTED, 1)],
    )


def near_misses(tier: Tier, passages: list[Passage], rng: random.Random) -> Iterator[Example]:
    for passage in passages:
        for question in passage.questions:
            if not question.answer:
                yield declined(tier, passage, question, rng)


def squad_answerable(tier: Tier, public: PublicSets, rng: random.Random) -> Iterator[Example]:
    records = [r for r in public.read("squad2/train") if r["answerable"] and is_short(r)]
    answers: dict[str, list[str]] = {}
    for record in records:
        answers.setdefault(record["passage"], []).append(record["answers"][0])
    for record in records:
        right = record["answers"][0]
        wrong = [a for a in answers[record["passage"]] if a not in right and right not in a]
        rows = [answer_row(tier, right)]
        if wrong:
            rows.append(judged_row(tier, rng.choice(wrong), Reflection.UNSUPPORTED, 1))
        prompt = tier.branch(record["title"], record["passage"], record["question"])
        yield Example(prompt, rows, AnswerKey(right, tuple(record["answers"])))


def squad_unanswerable(tier: Tier, public: PublicSets) -> Iterator[Example]:
    for record in filter(is_short, public.read("squad2/train_unanswerable_rebuilt")):
        prompt = tier.branch(record["title"], record["passage"], record["question"])
        yield Example(prompt, [irrelevant_row()], NO_ANSWER)


def yes_or_no(tier: Tier, public: PublicSets) -> Iterator[Example]:
    for record in filter(is_short, public.read("boolq/train")):
        passage = record["passage"].replace("``", '"').replace("''", '"')
        row = opening_row(tier, record["label"].title())
        yield Example(tier.branch(record["title"], passage, record["question"]), [row])
