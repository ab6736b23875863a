"""How much of each kind of example a run sees."""

import random
from collections.abc import Iterable

from . import continuing, deciding, hopping, reading, summarising, verifying
from .corpus import Passage, PublicSets
from .example import Example
from .tier import Tier


def draw(examples: Iterable[Example], count: int, rng: random.Random) -> list[Example]:
    """`count` examples, none repeated until all have been used."""
    pool = list(examples)
    rng.shuffle(pool)
    return [pool[index % len(pool)] for index in range(count if pool else 0)]


def mix(
    tier: Tier, passages: list[Passage], public: PublicSets, reads: int, seed: int
) -> list[Example]:
    """`reads` examples that hold a passage, and about as many cheap ones for the gate."""
    rng = random.Random(seed)
    hops = hopping.hops(public, rng)
    shares = [
        (0.25, reading.answerable(tier, passages, rng)),
        (0.16, reading.near_misses(tier, passages, rng)),
        (0.13, reading.search_negatives(tier, passages, rng)),
        (0.03, reading.squad_answerable(tier, public, rng)),
        (0.03, reading.squad_unanswerable(tier, public)),
        (0.01, reading.yes_or_no(tier, public)),
        (0.02, continuing.continuations(tier, passages, rng)),
        (0.24, hopping.readings(tier, hops, rng)),
        (0.04, hopping.single_hops(tier)),
        (0.01, summarising.points(tier, rng)),
        (0.06, verifying.labelled_claims(tier, passages)),
        (0.01, verifying.derived_claims(tier, passages, rng)),
        (0.01, verifying.public_claims(tier, public, rng)),
        (0.2, deciding.own_small_talk(tier, public, passages, rng)),
        (0.07, deciding.public_small_talk(tier, public, passages, rng)),
        (0.05, deciding.own_text(tier, public)),
        (0.16, deciding.document_questions(tier, passages, rng)),
        (0.05, deciding.world_questions(tier, public, rng)),
        (0.04, deciding.rewrites(tier, passages, rng)),
        (0.12, deciding.follow_ups(tier, public)),
        (0.05, deciding.rewordings(tier, public)),
        (0.2, deciding.tasks(tier, public, passages, rng)),
        (0.08, hopping.queries(tier, hops)),
    ]
    examples = [e for share, source in shares for e in draw(source, round(share * reads), rng)]
    rng.shuffle(examples)
    return examples
