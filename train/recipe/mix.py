"""How much of each kind of example a run sees."""

import random
from collections.abc import Iterable

from . import continuing, deciding, reading, verifying
from .corpus import Passage, PublicSets
from .example import Example
from .tier import Tier


def draw(examples: Iterable[Example], count: int, rng: random.Random) -> list[Example]:
    """`count` examples, none repeated until all have been used."""
    pool = list(examples)
    rng.shuffle(pool)
    return [pool[index % len(pool)] for index in range(count)]


def mix(tier: Tier, passages: list[Passage], public: PublicSets, reads: int) -> list[Example]:
    """`reads` examples that hold a passage, and 0.45 times as many cheap ones for the gate."""
    rng = random.Random(0)
    shares = [
        (0.37, reading.answerable(tier, passages, rng)),
        (0.17, reading.near_misses(tier, passages, rng)),
        (0.10, reading.search_negatives(tier, passages, rng)),
        (0.10, reading.squad_answerable(tier, public, rng)),
        (0.04, reading.squad_unanswerable(tier, public)),
        (0.04, reading.yes_or_no(tier, public)),
        (0.09, continuing.continuations(tier, passages, rng)),
        (0.06, verifying.written_claims(tier, passages, rng)),
        (0.03, verifying.public_claims(tier, public, rng)),
        (0.06, deciding.own_small_talk(tier, public, passages, rng)),
        (0.10, deciding.public_small_talk(tier, public, passages, rng)),
        (0.10, deciding.document_questions(tier, passages, rng)),
        (0.04, deciding.world_questions(tier, public, rng)),
        (0.15, deciding.rewrites(tier, passages, rng)),
    ]
    examples = [e for share, source in shares for e in draw(source, round(share * reads), rng)]
    rng.shuffle(examples)
    return examples
