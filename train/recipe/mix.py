"""How much of each kind of example a run sees."""

import random
from collections.abc import Iterable, Iterator
from typing import TypeVar

from . import (
    choosing,
    deciding,
    hopping,
    planning,
    public_reading,
    querying,
    reading,
    summarising,
    verifying,
)
from .corpus import Passage, PublicSets, records_in, written_passages
from .example import Example
from .libraries import Asked, asked_of_corpus, asked_of_libraries
from .misleading import misled
from .tier import Tier

Item = TypeVar("Item")


def draw(examples: Iterable[Item], count: int, rng: random.Random) -> list[Item]:
    """`count` examples, none repeated until all have been used."""
    pool = list(examples)
    rng.shuffle(pool)
    return [pool[index % len(pool)] for index in range(count if pool else 0)]


def mix(
    tier: Tier, files: list[str], public: PublicSets, reads: int, plans: int, seed: int
) -> list[Example]:
    """About `reads` examples that hold a passage and `plans` short ones that hold none."""
    rng, (passages, _) = random.Random(seed), written_passages(files)
    invented, real = asked_of_libraries(), asked_of_corpus(public.corpus, files)
    questions = [it for it in real if "question" in it.record]
    claims = [it for it in real if "question" not in it.record]
    yes_or_no = [it for it in questions if it.record["kind"] == "yes_no"]
    singles = [
        (0.02, reading.answerable(tier, passages, rng)),
        (0.01, reading.near_misses(tier, passages, rng)),
        (0.015, reading.squad_answerable(tier, public, rng)),
        (0.02, reading.squad_unanswerable(tier, public)),
        (0.01, reading.yes_or_no(tier, public)),
        (0.03, public_reading.rules(tier, public)),
        (0.015, public_reading.papers(tier, public)),
        (0.01, public_reading.reports(tier, public)),
        (0.03, verifying.labelled_claims(tier, passages)),
        (0.04, verifying.derived_claims(tier, passages, rng)),
        (0.005, verifying.public_claims(tier, public, rng)),
        (0.01, verifying.scientific_claims(tier, public)),
    ]
    hops = hopping.hops(public, invented, rng)
    if not tier.only_reads:
        singles += [
            (0.025, hopping.readings(tier, hops, rng)),
            (0.005, hopping.single_hops(tier)),
            (0.015, summarising.points(tier, rng)),
            (0.02, hopping.queries(tier, hops)),
        ]
    # Each of these is two reads or three, so they are most of a run.
    contrasts = [
        (0.24, choosing.contrasts(tier, questions, rng)),
        (0.06, choosing.contrasts(tier, yes_or_no, rng)),
        (0.03, choosing.contrasts(tier, invented, rng)),
        (0.08, choosing.opposites(tier)),
        (0.015, public_reading.table_rows(tier, public, rng)),
        (0.09, verifying.claim_pairs(tier, claims, rng)),
    ]
    groups = [[e] for share, source in singles for e in draw(source, round(share * reads), rng)]
    groups += [it for share, source in contrasts for it in draw(source, round(share * reads), rng)]
    for share, source in (
        leading(tier, files, passages, public, invented, questions, rng) if plans else []
    ):
        groups += [[it] for it in draw(source, round(share * plans), rng)]
    rng.shuffle(groups)
    return misled(tier, [example for group in groups for example in group], rng)


def leading(
    tier: Tier,
    files: list[str],
    passages: list[Passage],
    public: PublicSets,
    invented: list[Asked],
    real: list[Asked],
    rng: random.Random,
) -> list[tuple[float, Iterator[Example]]]:
    """What only a first reader does: the gate, plans and tables' queries."""
    planned = [it for it in records_in("plans", files) if public.allows(it["message"])]
    return [
        (0.015, deciding.own_small_talk(tier, public, passages, rng)),
        (0.025, deciding.public_small_talk(tier, public, passages, rng)),
        (0.008, deciding.own_text(tier, public)),
        (0.005, deciding.document_questions(tier, passages, rng)),
        (0.005, deciding.world_questions(tier, public, rng)),
        (0.4, planning.plans(tier, planned, passages, rng)),
        (0.17, planning.asked_plans(tier, real)),
        (0.09, planning.follow_ups(tier, public, invented + real)),
        (0.045, planning.summaries_and_totals(tier, public, rng)),
        (0.21, querying.queries(tier, records_in("queries", files), rng)),
        (0.027, querying.public_queries(tier, public, rng)),
    ]
