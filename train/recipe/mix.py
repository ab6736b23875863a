"""How much of each kind of example a run sees."""

import random
from collections.abc import Iterable
from typing import TypeVar

from . import choosing, continuing, deciding, hopping, reading, summarising, verifying
from .corpus import Passage, PublicSets
from .example import Example
from .libraries import asked_of_libraries
from .misleading import misled
from .tier import Tier

# Each is two reads, so they are most of a run.
PAIRS = 0.29

Item = TypeVar("Item")


def draw(examples: Iterable[Item], count: int, rng: random.Random) -> list[Item]:
    """`count` examples, none repeated until all have been used."""
    pool = list(examples)
    rng.shuffle(pool)
    return [pool[index % len(pool)] for index in range(count if pool else 0)]


def mix(
    tier: Tier, passages: list[Passage], public: PublicSets, reads: int, seed: int
) -> list[Example]:
    """About `reads` examples that hold a passage, and two thirds as many for the gate."""
    rng = random.Random(seed)
    asked = asked_of_libraries()
    hops = hopping.hops(public, asked, rng)
    shares = [
        (0.04, reading.answerable(tier, passages, rng)),
        (0.01, reading.near_misses(tier, passages, rng)),
        (0.08, reading.squad_answerable(tier, public, rng)),
        (0.065, reading.squad_unanswerable(tier, public)),
        (0.04, reading.yes_or_no(tier, public)),
        (0.01, continuing.continuations(tier, passages, rng)),
        (0.08, hopping.readings(tier, hops, rng)),
        (0.005, hopping.single_hops(tier)),
        (0.015, summarising.points(tier, rng)),
        (0.015, verifying.labelled_claims(tier, passages)),
        (0.01, verifying.derived_claims(tier, passages, rng)),
        (0.005, verifying.public_claims(tier, public, rng)),
        (0.02, verifying.scientific_claims(tier, public)),
        (0.07, deciding.own_small_talk(tier, public, passages, rng)),
        (0.13, deciding.public_small_talk(tier, public, passages, rng)),
        (0.035, deciding.own_text(tier, public)),
        (0.02, deciding.document_questions(tier, passages, rng)),
        (0.08, deciding.library_questions(tier, asked)),
        (0.04, deciding.world_questions(tier, public, rng)),
        (0.02, deciding.rewrites(tier, passages, rng)),
        (0.03, deciding.follow_ups(tier, public)),
        (0.025, deciding.library_follow_ups(tier, asked)),
        (0.02, deciding.rewordings(tier, public)),
        (0.15, deciding.tasks(tier, public, passages, rng)),
        (0.035, hopping.queries(tier, hops)),
    ]
    groups = [[e] for share, source in shares for e in draw(source, round(share * reads), rng)]
    groups += draw(choosing.contrasts(tier, asked, rng), round(PAIRS * reads), rng)
    rng.shuffle(groups)
    return misled(tier, [example for group in groups for example in group], rng)
