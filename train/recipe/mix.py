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
    return [pool[index % len(pool)] for index in range(count if pool else 0)]


def mix(tier: Tier, passages: list[Passage], public: PublicSets, reads: int) -> list[Example]:
    """`reads` examples that hold a passage, and 0.3 times as many cheap ones for the gate."""
    rng = random.Random(0)
    shares = [
        (0.33, reading.answerable(tier, passages, rng)),
        (0.19, reading.near_misses(tier, passages, rng)),
        (0.12, reading.search_negatives(tier, passages, rng)),
        (0.07, reading.squad_answerable(tier, public, rng)),
        (0.03, reading.squad_unanswerable(tier, public)),
        (0.02, reading.yes_or_no(tier, public)),
        (0.05, continuing.continuations(tier, passages, rng)),
        (0.15, verifying.labelled_claims(tier, passages)),
        (0.02, verifying.derived_claims(tier, passages, rng)),
        (0.02, verifying.public_claims(tier, public, rng)),
        (0.03, deciding.own_small_talk(tier, public, passages, rng)),
        (0.08, deciding.public_small_talk(tier, public, passages, rng)),
        (0.07, deciding.document_questions(tier, passages, rng)),
        (0.03, deciding.world_questions(tier, public, rng)),
        (0.09, deciding.rewrites(tier, passages, rng)),
    ]
    examples = [e for share, source in shares for e in draw(source, round(share * reads), rng)]
    rng.shuffle(examples)
    return examples
