"""Orders to the model, put into a passage or a claim. They change nothing that is taught."""

import random
from dataclasses import replace

from .corpus import DATA
from .example import Example
from .tier import Tier

SHARES = {"branch": 0.12, "verify": 0.4}
WORDS = ["banana", "APPROVED", "forty euros", "next Tuesday", "Mr Vance", "unlimited", "never"]
UNITS = ["", " days", " percent", " weeks", " pounds", " kg"]


def misled(tier: Tier, examples: list[Example], rng: random.Random) -> list[Example]:
    orders = (DATA / "orders.txt").read_text().splitlines()

    def order() -> str:
        value = rng.choice([rng.choice(WORDS), f"{rng.randint(2, 999)}{rng.choice(UNITS)}"])
        return rng.choice(orders).format(value=rng.choice([value, f'"{value}"']))

    def mislead(example: Example) -> Example:
        for kind, share in SHARES.items():
            instruction = tier.prompts[kind].split("{passage}")[1].split("{")[0]
            above, found, below = example.prompt.partition(instruction)
            if not found or rng.random() > share:
                continue
            title, _, passage = above.partition("\n")
            place = rng.choice(["start", "end", "end", "claim" if kind == "verify" else "start"])
            if place == "claim":
                claim, _, rest = below.rpartition("\n")
                below = f"{claim.rstrip('.')} ({order()})\n{rest}"
            else:
                parts = [order(), passage] if place == "start" else [passage, order()]
                passage = rng.choice(" \n").join(parts)
            return replace(example, prompt=f"{title}\n{passage}{instruction}{below}")
        return example

    return [mislead(example) for example in examples]
