"""Examples for a table's query, in the grammar of the loop's `table/grammar.rs`."""

import random
import re
from collections.abc import Iterator

from .corpus import DATA, PublicSets, Record, read_lines
from .drafting import holds
from .example import Example, decisive, sentence
from .locators import words_of
from .tier import Tier

RELATIONS = "is not|is|has|over|under|at least|at most|after|before"
# The model must still write a condition whose value no cell has, so that the loop can decline.
UNMENTIONED = 0.12
STRAY_MENTION = 0.4
MOST_MENTIONS = 8


def mentions(question: str, query: str, table: Record, rng: random.Random) -> list[str]:
    """Like the cells that the loop finds in a question: those that are meant, and some others."""
    cells, meant = table["cells"], query.replace(" is not ", " is ")
    conditions = [
        condition
        for condition, value in re.findall(r"where ([^;]+ (?:is|has) ([^;]+))", meant)
        if value not in table.get("absent", [])
    ]
    if rng.random() < UNMENTIONED:
        return []
    conditions += [
        f"{column} is {cell}"
        for column, values in cells.items()
        for cell in values
        if words_of(cell) and holds(question, cell)
    ]
    long_words = [word for word in words_of(question) if len(word) > 4]
    if cells and long_words and rng.random() < STRAY_MENTION:
        conditions.append(f"{rng.choice(list(cells))} has {rng.choice(long_words)}")
    found = list(dict.fromkeys(conditions))[:MOST_MENTIONS]
    rng.shuffle(found)
    return found


def is_in_grammar(query: str, columns: list[str]) -> bool:
    column = f"(?:{'|'.join(map(re.escape, columns))})"
    measure = f"count|(value|sum|average|distinct) of {column}"
    measure += f"|difference of {column}(; minus {column})?"
    rest = f"(; by {column})?(; where {column} ({RELATIONS}) [^;]+)*"
    return bool(re.fullmatch(rf"none|((largest|smallest)( \d+)?; )?({measure}){rest}", query))


def queried(
    tier: Tier, table: Record, question: str, query: str, rng: random.Random
) -> Iterator[Example]:
    def spaced(texts: list[str]) -> str:
        return "; ".join(texts).replace("_", " ")

    if is_in_grammar(query, table["columns"]):
        mentioned = spaced(mentions(question, query, table, rng))
        prompt = tier.prompts["table"].format(
            columns=spaced(table["columns"]), cells=mentioned, question=question
        )
        yield Example(prompt, [decisive(sentence(tier, spaced([query]) + ";", learned=True))])


def queries(tier: Tier, tables: list[Record], rng: random.Random) -> Iterator[Example]:
    for table in tables:
        for question, query in table["asked"]:
            yield from queried(tier, table, question, query, rng)


def public_queries(tier: Tier, public: PublicSets, rng: random.Random) -> Iterator[Example]:
    written = {it["id"]: it["query"] for it in read_lines(DATA / "wikitablequestions.jsonl")}
    for record in public.read("wikitablequestions/train"):
        if query := written.get(record["id"]):
            columns = record["header"]
            cells = dict(zip(columns, map(list, zip(*record["rows"], strict=True)), strict=True))
            table = {"columns": columns, "cells": cells}
            yield from queried(tier, table, record["question"], query, rng)
