"""Fits a tier's confidence on the held-back sets: `python -m recipe.calibrate TIER MODEL`.

It asks the packed MODEL, and writes the fits into the tier's manifest. Then pack again.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import product
from .claims import verified
from .corpus import Record
from .libraries import real_rows
from .locators import CORPUS
from .tier import Tier

RIDGE = 4.0
NEWTON_STEPS = 25
# A bar that fewer answers reach is no evidence, and then nothing is sure.
FEWEST_SURE = 5
# Of some 200 answers, these shares put the true one above 94% (96% for large) nine times in ten.
SURE_AND_RIGHT = {"small": 0.965, "base": 0.965, "large": 0.975}
# Each is a little stricter than what is promised, since other documents will differ.
FALSE_CLAIMS_PASSED = {"small": 0.06, "base": 0.06, "large": 0.02}
UNANSWERABLE_DECLINED = {"small": 0.75, "base": 0.88, "large": 0.9}

Floats: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Sample:
    signals: dict[str, float]
    is_right: bool
    group: str


def regress(samples: list[Sample], names: list[str]) -> Floats:
    """The bias, and a weight for each name."""
    x, y = table(samples, names), np.array([it.is_right for it in samples], dtype=float)
    penalty = np.diag([1e-6] + [RIDGE] * len(names))
    weights = np.zeros(len(names) + 1)
    for _ in range(NEWTON_STEPS):
        p = chance(x, weights)
        curvature = x.T @ (x * (p * (1 - p))[:, None]) + penalty
        weights -= np.linalg.solve(curvature, x.T @ (p - y) + penalty @ weights)
    return weights


def table(samples: list[Sample], names: list[str]) -> Floats:
    return np.array([[1, *(it.signals.get(name, 0) for name in names)] for it in samples])


def chance(x: Floats, weights: Floats) -> Floats:
    return 1 / (1 + np.exp(-x @ weights))


def fitted(samples: list[Sample]) -> tuple[Record, Floats]:
    """The fit, and each sample's confidence under a fit that has not seen its group."""
    names = sorted({name for it in samples for name in it.signals})
    unseen = np.zeros(len(samples))
    for group in {it.group for it in samples}:
        own = np.array([it.group == group for it in samples])
        weights = regress([it for it in samples if it.group != group], names)
        unseen[own] = chance(table(samples, names), weights)[own]
    bias, *weights_by_name = (round(float(it), 3) for it in regress(samples, names))
    return {"bias": bias, "weights": dict(zip(names, weights_by_name, strict=True))}, unseen


def lowest_bar(confidences: Floats, is_right: NDArray[np.bool_], precision: float) -> float:
    """Also the confidences above it must promise that much, so that luck does not set it."""
    order = np.argsort(-confidences)
    counts = np.arange(1, len(order) + 1)
    shares = np.minimum(np.cumsum(is_right[order]), np.cumsum(confidences[order])) / counts
    reached = np.nonzero(shares >= precision)[0]
    return float(confidences[order][reached[-1]]) if len(reached) else precision


def asked(split: str, corpus: Path, model: Path, every: int) -> list[Record]:
    return [
        row | {"set": name}
        for name, records in real_rows(corpus, split, "questions").items()
        for row in product.run(["eval"], records[::every], corpus / name, model)
    ]


def weakest(row: Record) -> Record:
    """The sentence that sets an answer's confidence, if any does."""
    sentences = [] if row["answer"]["unanswered"] else row["answer"]["sentences"]
    judged = [it for it in sentences if "signals" in it]
    return min(judged, key=lambda it: it["signals"].get("relevance", 0), default={})


def sure_fit(tier: Tier, given: list[Record], settled: list[Record]) -> tuple[Record, Floats]:
    """The bar holds for all of a tier's ticks, with those that its first reader has `settled`."""
    samples = [Sample(weakest(it)["signals"], it["mark"] == "right", it["set"]) for it in given]
    fit, unseen = fitted(samples)
    confidences = np.append(unseen, [it["answer"]["confidence"] for it in settled])
    is_right = np.array([it["mark"] == "right" for it in given + settled])
    sure = lowest_bar(confidences, is_right, SURE_AND_RIGHT[tier.name])
    kept = is_right[confidences >= sure]
    print(
        f"{is_right.sum()} right of {len(is_right)}; from {sure:.3f}, {kept.sum()} of {len(kept)}"
    )
    return fit | {"sure": round(sure, 3) if len(kept) >= FEWEST_SURE else 1.0}, unseen


def table_fit(tier: Tier, corpus: Path, model: Path, every: int) -> Record:
    rows = asked("tables", corpus, model, every) + asked("held-back", corpus, model, every)
    computed = [it for it in rows if "computed" in weakest(it) and "part" not in weakest(it)]
    return sure_fit(tier, computed, [])[0]


def answer_fit(tier: Tier, corpus: Path, model: Path, every: int) -> Record:
    rows = asked("held-back", corpus, model, every) + asked("limits", corpus, model, every)
    needed = "agreement" if tier.only_reads else "relevance"
    given = [it for it in rows if needed in weakest(it).get("signals", {})]
    fit, unseen = sure_fit(tier, given, [it for it in rows if it["answer"]["sure"]])

    unanswerable = sum(row["kind"] == "unanswerable" for row in rows)
    allowed = int((1 - UNANSWERABLE_DECLINED[tier.name]) * unanswerable)
    guesses = np.sort(unseen[[row["kind"] == "unanswerable" for row in given]])[::-1]
    least = float(guesses[allowed]) if len(guesses) > allowed else 0.0
    return fit | {"least": round(least, 3)}


def claim_fit(tier: Tier, corpus: Path, model: Path, every: int) -> Record:
    claims = verified("held-back", corpus, model, every)
    samples = [
        Sample(claim["signals"], claim["truth"] == "supported", str(at // 2 % 5))
        for at, claim in enumerate(claims)
        if "signals" in claim
    ]
    fit, unseen = fitted(samples)
    is_true = np.array([it.is_right for it in samples])
    allowed = int(FALSE_CLAIMS_PASSED[tier.name] * len(claims) / 2)
    false = np.sort(unseen[~is_true])[::-1]
    sure = max(0.5, float(false[allowed]) if len(false) > allowed else 0)
    passed = is_true[unseen > sure]
    print(
        f"from {sure:.3f}: {passed.sum()} true and {(~passed).sum()} false of {len(claims)} claims"
    )
    # A model that cannot tell them apart earns no tick.
    return fit | {"sure": round(sure, 3) if 2 * passed.sum() > len(passed) else 1.0}


def without_own_fit(tier: Tier, model: Path, out: Path) -> Path:
    """The packed model as it answers before calibration, so that no answer is withheld."""
    manifest = json.loads((model / "manifest.json").read_text())
    manifest["reader" if tier.only_reads else "generator"].pop("calibration", None)
    out.mkdir(parents=True, exist_ok=True)
    for shard in model.glob("*.bin"):
        (out / shard.name).unlink(missing_ok=True)
        (out / shard.name).symlink_to(shard.resolve())
    (out / "manifest.json").write_text(json.dumps(manifest))
    return out


def main() -> None:
    fits = {"answer": answer_fit, "table": table_fit, "claim": claim_fit}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tier")
    parser.add_argument("model", type=Path, help="its packed folder")
    parser.add_argument("--only", choices=fits)
    parser.add_argument("--every", type=int, default=1, help="take every so many rows")
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    arguments = parser.parse_args()
    tier = Tier(arguments.tier)
    model = without_own_fit(tier, arguments.model, product.RESULTS / tier.name)
    own = [name for name in fits if name != "table" or not tier.only_reads]
    for name in [arguments.only] if arguments.only else own:
        fit = fits[name](tier, arguments.corpus, model, arguments.every)
        path = tier.folder / "manifest.json"
        manifest = json.loads(path.read_text())
        manifest.setdefault("calibration", {})[name] = fit
        path.write_text(json.dumps(manifest, indent=2) + "\n")


if __name__ == "__main__":
    main()
