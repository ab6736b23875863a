"""Examples for `verify`: the encoder reads a claim beside a passage, the decoder judges it."""

import random
import re
from collections.abc import Iterator

from .corpus import Passage, PublicSets, Record
from .example import Example, Step
from .libraries import Asked
from .reading import is_short
from .tier import Tier
from .tokens import Reflection

NUMBER = re.compile(r"\b\d[\d,.]*\d\b|\b\d\b")
SUPPORT = {"full": Reflection.FULL, "partial": Reflection.PARTIAL, "none": Reflection.UNSUPPORTED}
LOOK_ALIKES = 0.45
NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{3,}(?: [A-Z][a-z]+)*")


def verdict(
    tier: Tier, title: str, passage: str, claim: str, support: Reflection, *, related: bool = True
) -> Example:
    """A passage is `related` if it settles the claim, either way."""
    rows = [[Step(Reflection.RELEVANT, "relevance" if related else None), Step(support, "claim")]]
    if not related:
        rows.append([Step(Reflection.IRRELEVANT, "relevance")])
    return Example(tier.verify(title, passage, claim), rows)


def with_swapped_value(claim: str, passage: str, rng: random.Random) -> str | None:
    """The claim with a number or name replaced by another one from the same passage."""
    for pattern in (NUMBER, NAME):
        present = [match for match in pattern.finditer(claim) if match.group() in passage]
        absent = [value for value in pattern.findall(passage) if value not in claim]
        if present and absent:
            match = rng.choice(present)
            return claim[: match.start()] + rng.choice(absent) + claim[match.end() :]
    return None


def labelled_claims(tier: Tier, passages: list[Passage]) -> Iterator[Example]:
    for passage in passages:
        for claim, support in passage.claims:
            # These labels do not tell a contradicted claim from one that is not stated.
            row = [Step(Reflection.RELEVANT, None), Step(SUPPORT[support], "claim")]
            yield Example(tier.verify(passage.title, passage.text, claim), [row])


def derived_claims(tier: Tier, passages: list[Passage], rng: random.Random) -> Iterator[Example]:
    for passage in passages:
        title, text = passage.title, passage.text
        for question in passage.answerable:
            if question.kind == "yes_no":
                # "Yes, guests may stay three nights" holds a claim in other words than the source.
                right, wrong = (
                    a.partition(", ")[2] for a in (str(question.answer), question.wrong)
                )
                if len(right.split()) >= 6 and len(wrong.split()) >= 6:
                    yield verdict(tier, title, text, f"{right}.", Reflection.FULL)
                    yield verdict(tier, title, text, f"{wrong}.", Reflection.UNSUPPORTED)
        claim = rng.choice(passage.answerable).evidence
        foreign = rng.choice(rng.choice([p for p in passages if p is not passage]).answerable)
        mixed = f"{claim.rstrip('.')}, and {foreign.evidence[0].lower()}{foreign.evidence[1:]}"
        yield rng.choice(
            [
                verdict(tier, title, text, claim, Reflection.FULL),
                verdict(tier, title, text, mixed, Reflection.PARTIAL),
                verdict(tier, title, text, foreign.evidence, Reflection.UNSUPPORTED, related=False),
            ]
        )


def public_claims(tier: Tier, public: PublicSets, rng: random.Random) -> Iterator[Example]:
    for record in filter(is_short, public.read("dolly/train")):
        claim, passage = record["response"].strip(), record["passage"]
        is_sentence = 6 <= len(claim.split()) <= 30 and claim.endswith(".") and ". " not in claim
        if record["category"] == "closed_qa" and is_sentence:
            swapped = with_swapped_value(claim, passage, rng)
            if swapped:
                yield verdict(tier, "", passage, claim, Reflection.FULL)
                yield verdict(tier, "", passage, swapped, Reflection.UNSUPPORTED)


def scientific_claims(tier: Tier, public: PublicSets) -> Iterator[Example]:
    """Each beside the sentences of its abstract that decide it."""
    verdicts = {"supported": Reflection.FULL, "contradicted": Reflection.UNSUPPORTED}
    for record in public.read("scifact/train"):
        if record["label"] in verdicts:
            passage = " ".join(record["evidence_sentences"])
            yield verdict(tier, "", passage, record["claim"], verdicts[record["label"]])


def both_claims(record: Record) -> tuple[str, str]:
    """The true one, and the one that is false or not stated."""
    true = record.get("true") or f"{record['evidence']}."
    edited = true.replace(record["edit"][0], record["edit"][1], 1) if "edit" in record else None
    return true, edited or record.get("false") or record["unstated"]


def claim_pairs(tier: Tier, all_asked: list[Asked], rng: random.Random) -> Iterator[list[Example]]:
    """A true claim beside one that differs in one thing, and at times beside a look-alike."""
    for asked in all_asked:
        record = asked.record
        own = asked.holding(record["evidence"])
        if not own:
            continue
        true, other = both_claims(record)
        group = [
            verdict(tier, *own, true, Reflection.FULL),
            verdict(tier, *own, other, Reflection.UNSUPPORTED, related="unstated" not in record),
        ]
        # The nearest passages often repeat the rule.
        others = [passage for passage in asked.ranked[2:6] if passage != own]
        if others and rng.random() < LOOK_ALIKES:
            claim, passage = rng.choice([true, other]), rng.choice(others)
            group.append(verdict(tier, *passage, claim, Reflection.UNSUPPORTED, related=False))
        yield group
