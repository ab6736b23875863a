"""Examples for a question that takes two passages: the first only points to the second.

What the first passage says is a bridge: supported, of low utility, and followed by `[Retrieval]`.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from .corpus import DATA, PublicSets, Record, read_lines
from .deciding import RETRIEVE
from .example import Example, Step, answer_row, irrelevant_row, judged_row, sentence
from .libraries import Asked, Titled
from .reading import LONGEST_PASSAGE_WORDS
from .tier import Tier
from .tokens import Reflection

BRIDGE_UTILITY = 2


@dataclass(frozen=True)
class Hop:
    question: str
    first: Titled
    bridge: str
    query: str
    second: Titled
    answer: str
    wrong: str = ""
    distractor: Titled | None = None

    @property
    def link(self) -> str:
        """The words that the bridge hands to the next query."""
        said, asked = (re.sub(r"'s\b|[?,]", "", it).split() for it in (self.bridge, self.query))
        start, _, size = SequenceMatcher(None, said, asked).find_longest_match()
        return " ".join(said[start : start + size]) if size > 1 else self.bridge


def written_hops() -> Iterator[Hop]:
    for record in read_lines(DATA / "hops.jsonl"):
        first, second = ((record[it]["title"], record[it]["passage"]) for it in ("first", "second"))
        yield Hop(
            record["q"],
            first,
            record["bridge"],
            record["query"],
            second,
            record["a"],
            record["wrong"],
        )


def library_hops(all_asked: list[Asked]) -> Iterator[Hop]:
    for asked in all_asked:
        record = asked.record
        if record["kind"] == "two_hop":
            first, second = (asked.holding(it["evidence"]) for it in (record["first_hop"], record))
            if first and second and first != second:
                steps = (first, record["bridge"], record["query"], second)
                yield Hop(record["question"], *steps, record["a"])


def without_brackets(title: str) -> str:
    return re.sub(r" \(.*\)$", "", title)


def wiki_hop(record: Record, rng: random.Random) -> Hop | None:
    """The set names the bridge only by its article, so the rest is cut from the question."""
    start, middle = record["supporting_titles"]
    work = rf"(?:the )?(\w+) of (?:film |song )?{re.escape(start)}"
    match = re.search(rf"{work}|{re.escape(start)}'s (\w+)", record["question"], re.IGNORECASE)
    passages = {
        title: text
        for title, text in zip(record["titles"], record["passages"], strict=True)
        if len(text.split()) <= LONGEST_PASSAGE_WORDS
    }
    name, answer = without_brackets(middle), record["answers"][0]
    if not (match and name in passages.get(start, "") and answer in passages.get(middle, "")):
        return None
    others = [it for it in passages.items() if it[0] not in (start, middle)]
    return Hop(
        question=record["question"],
        first=(start, passages[start]),
        bridge=f"the {match.group(1) or match.group(2)} is {name}",
        query=record["question"].replace(match.group(), name),
        second=(middle, passages[middle]),
        answer=answer,
        distractor=rng.choice(others) if others and rng.random() < 0.5 else None,
    )


def hops(public: PublicSets, all_asked: list[Asked], rng: random.Random) -> list[Hop]:
    records = [r for r in public.read("2wikimultihopqa/train") if r["type"] == "compositional"]
    from_wiki = filter(None, (wiki_hop(record, rng) for record in records))
    return [*written_hops(), *library_hops(all_asked), *from_wiki]


def readings(tier: Tier, all_hops: list[Hop], rng: random.Random) -> Iterator[Example]:
    for hop in all_hops:
        so_far = rng.choice([hop.bridge, hop.link])
        bridge = answer_row(tier, hop.bridge, BRIDGE_UTILITY, Reflection.RETRIEVAL)
        # The model often writes just the role or term, and must go on from that too.
        fed = judged_row(tier, hop.link, Reflection.FULL, BRIDGE_UTILITY)
        brief = [*fed, Step(Reflection.RETRIEVAL, "next")]
        yield Example(tier.branch(*hop.first, hop.question), [bridge, brief])
        rows = [answer_row(tier, hop.answer)]
        if hop.wrong:
            rows.append(judged_row(tier, hop.wrong, Reflection.UNSUPPORTED, 1))
        yield Example(tier.branch(*hop.second, hop.question, (), so_far), rows)
        if hop.distractor:
            prompt = tier.branch(*hop.distractor, hop.question, (), so_far)
            yield Example(prompt, [irrelevant_row()])


def single_hops(tier: Tier) -> Iterator[Example]:
    """A passage that points elsewhere still answers some questions by itself."""
    for record in read_lines(DATA / "hops.jsonl"):
        first, single = record["first"], record["single"]
        prompt = tier.branch(first["title"], first["passage"], single["q"])
        yield Example(prompt, [answer_row(tier, single["a"])])


def queries(tier: Tier, all_hops: list[Hop]) -> Iterator[Example]:
    for hop in all_hops:
        row = [RETRIEVE, *sentence(tier, f"Find: {hop.query}", learned=True)]
        for so_far in (hop.bridge, hop.link):
            yield Example(tier.decide(hop.question, (), so_far), [row])
