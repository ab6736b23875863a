"""A training example: one encoder pass that serves several decoder rows."""

from dataclasses import dataclass

from .tier import Tier
from .tokens import END, Reflection, utility


@dataclass(frozen=True)
class Step:
    """A token that the decoder is fed. `loss` names its part of the cost; None only feeds it."""

    token: int
    loss: str | None


Row = list[Step]


@dataclass(frozen=True)
class AnswerKey:
    """A right answer holds one of `phrases`, or all of them for the kind `list`."""

    answer: str
    phrases: tuple[str, ...]
    kind: str = "fact"


NO_ANSWER = AnswerKey("", ())


@dataclass(frozen=True)
class Example:
    prompt: str
    rows: list[Row]
    key: AnswerKey | None = None
    """With a key, the model's own draft is marked and learned from too."""

    @property
    def is_claim(self) -> bool:
        return any(step.loss == "claim" for step in self.rows[0])


def sentence(tier: Tier, text: str, *, learned: bool) -> Row:
    return [Step(token, "word" if learned else None) for token in [*tier.words(text), END]]


def decisive(words: Row) -> Row:
    """A first word that decides, such as yes or no, would count for little among the others."""
    return [Step(words[0].token, "opening"), *words[1:]]


def is_yes_or_no(text: str) -> bool:
    return text.split(",")[0] in ("Yes", "No")


def answer_row(tier: Tier, text: str, grade: int = 5, then: int = END) -> Row:
    """The right answer: its words and every verdict are learned."""
    words = sentence(tier, text, learned=True)
    return [
        Step(Reflection.RELEVANT, "relevance"),
        *(decisive(words) if is_yes_or_no(text) else words),
        Step(Reflection.FULL, "support"),
        Step(utility(grade), "utility"),
        Step(then, "next"),
    ]


def opening_row(tier: Tier, yes_or_no: str) -> Row:
    """Only the first word is learned, for a set that gives no reason to follow it."""
    return [Step(Reflection.RELEVANT, "relevance"), Step(tier.words(yes_or_no)[0], "opening")]


def judged_row(tier: Tier, text: str, support: Reflection, grade: int) -> Row:
    """A poorer answer: it is fed, and only its verdicts are learned."""
    return [
        Step(Reflection.RELEVANT, None),
        *sentence(tier, text, learned=False),
        Step(support, "support"),
        Step(utility(grade), "utility"),
    ]


def irrelevant_row() -> Row:
    return [Step(Reflection.IRRELEVANT, "relevance")]
