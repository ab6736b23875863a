"""Checks `verify` on the frozen pairs of claims: `python -m recipe.claims MODEL`."""

import argparse
from collections import Counter
from pathlib import Path

from . import product
from .corpus import Record
from .libraries import real_rows
from .locators import CORPUS
from .verifying import both_claims


def verified(split: str, corpus: Path, model: Path, every: int) -> list[Record]:
    """What `verify` makes of each claim against its whole set, with the `truth` as a finding."""
    results = []
    for name, records in real_rows(corpus, split, "claims").items():
        claims = []
        for record in records[::every]:
            true, other = both_claims(record)
            claims += [(true, "supported")]
            claims += [(other, "unstated" if "unstated" in record else "contradicted")]
        rows = [{"id": at, "claim": text} for at, (text, _) in enumerate(claims)]
        checked = product.run(["verify", "--batch"], rows, corpus / name, model)
        for (_, truth), row in zip(claims, checked, strict=True):
            weakest = min(row["sentences"], key=lambda it: ("signals" in it, it["confidence"]))
            results.append(weakest | {"truth": truth})
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a packed folder")
    parser.add_argument("--every", type=int, default=1, help="take every so many pairs")
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    arguments = parser.parse_args()
    results = verified("evaluation", arguments.corpus, arguments.model, arguments.every)
    for name, is_true in (("true", True), ("false", False)):
        ticks = [it["sure"] for it in results if (it["truth"] == "supported") == is_true]
        print(f"{name} claims passed: {sum(ticks)} of {len(ticks)}")
    for (truth, found), count in sorted(
        Counter((it["truth"], it["finding"]) for it in results).items()
    ):
        print(f"{truth}, found {found}: {count}")


if __name__ == "__main__":
    main()
