"""Examples with two things asked at once, which teach what follows a sentence."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from .corpus import Passage, Question
from .example import Example, answer_row, irrelevant_row
from .tier import Tier
from .tokens import Reflection


@dataclass(frozen=True)
class Part:
    passage: Passage
    question: Question


@dataclass(frozen=True)
class Compound:
    text: str
    first: Part
    second: Part


def simple_parts(passage: Passage) -> list[Part]:
    return [
        Part(passage, question)
        for question in passage.answerable
        if question.kind != "yes_no" and ". " not in question.standalone
    ]


def compounds(passages: list[Passage], rng: random.Random) -> Iterator[Compound]:
    """Half ask two things of one passage, half ask one thing each of two."""
    usable = [passage for passage in passages if len(simple_parts(passage)) >= 2]
    for index, passage in enumerate(usable):
        first, second = rng.sample(simple_parts(passage), 2)
        if index % 2:
            second = rng.choice(simple_parts(usable[index - 1]))
        left, right = first.question.standalone, second.question.standalone
        joint = rng.choice([" and ", ", and ", "? And ", "? Also, "])
        yield Compound(left.rstrip("?.") + joint + right[0].lower() + right[1:], first, second)


def continuations(tier: Tier, passages: list[Passage], rng: random.Random) -> Iterator[Example]:
    for compound in compounds(passages, rng):
        first, second = compound.first, compound.second
        opening, closing = str(first.question.answer), str(second.question.answer)
        same = first.passage is second.passage
        then = Reflection.CONTINUE if same else Reflection.RETRIEVAL
        steps = [
            (first.passage, "", answer_row(tier, opening, 4, then)),
            (second.passage, opening, answer_row(tier, closing)),
        ]
        if not same and rng.random() < 0.5:
            steps.append((first.passage, opening, irrelevant_row()))
        for passage, so_far, row in steps:
            yield Example(
                tier.branch(passage.title, passage.text, compound.text, (), so_far), [row]
            )
