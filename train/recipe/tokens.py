"""The reflection tokens, as spare rows of Flan-T5's vocabulary, in the runtime's order."""

from enum import IntEnum

START = 0
END = 1
WORDS = 32100


class Reflection(IntEnum):
    RETRIEVAL = WORDS
    NO_RETRIEVAL = WORDS + 1
    CONTINUE = WORDS + 2
    RELEVANT = WORDS + 3
    IRRELEVANT = WORDS + 4
    FULL = WORDS + 5
    PARTIAL = WORDS + 6
    UNSUPPORTED = WORDS + 7
    UTILITY_1 = WORDS + 8
    UTILITY_2 = WORDS + 9
    UTILITY_3 = WORDS + 10
    UTILITY_4 = WORDS + 11
    UTILITY_5 = WORDS + 12


def utility(grade: int) -> Reflection:
    return Reflection(Reflection.UTILITY_1 + grade - 1)


# The loop renormalises within a group, so the loss is taken within it too.
GROUPS: dict[str, list[int]] = {
    "gate": [Reflection.RETRIEVAL, Reflection.NO_RETRIEVAL],
    "relevance": [Reflection.RELEVANT, Reflection.IRRELEVANT],
    "support": [Reflection.FULL, Reflection.PARTIAL, Reflection.UNSUPPORTED],
    "utility": [utility(grade) for grade in range(1, 6)],
    "next": [END, Reflection.CONTINUE, Reflection.RETRIEVAL],
}
GROUPS["claim"] = GROUPS["support"]
