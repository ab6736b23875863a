"""Trains the reranker's adapter: `python -m recipe.reranker`.

It was made for web searches. Here it learns to tell a question's passage from the look-alikes
that the product's search returns with it.
"""

import argparse
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSequenceClassification

from .choosing import look_alikes
from .libraries import Asked, Titled, asked_of_corpus, asked_of_libraries, query_of
from .locators import CORPUS
from .model import matmul_type
from .tier import ROOT, Tier

RANK = 16
RATE = 5e-4
WARM_UP = 0.05
MAX_TOKENS = 256
CONTENDERS = 16
RIVALS = 5
QUERIES_A_STEP = 8
# Pairs of like length share a pass, so that little is padding.
PAIRS_A_PASS = 8
# The model comes with logits this many times too wide for the odds among look-alikes.
TEMPERATURE = 2
# A score should also mean the same from one query to the next, since confidence reads it.
POINTWISE = 0.5
INVENTED_SHARE = 0.4

Pair = tuple[str, Titled]


@dataclass(frozen=True)
class Contest:
    query: str
    own: Titled | None
    rivals: list[Titled]

    def pairs(self) -> list[Pair]:
        return [(self.query, it) for it in [self.own, *self.rivals] if it]


class Reranker(nn.Module):
    def __init__(self, dtype: torch.dtype = torch.float32) -> None:
        super().__init__()
        self.tier, self.dtype = Tier("reranker"), dtype
        base = AutoModelForSequenceClassification.from_pretrained(
            self.tier.repository, revision=self.tier.revision
        )
        config = LoraConfig(r=RANK, lora_alpha=RANK, target_modules=r".*\.(query|key|value|dense)")
        self.bert: Any = inject_adapter_in_model(config, base).eval()
        self.tier.tokenizer.enable_truncation(MAX_TOKENS, strategy="only_second")

    def forward(self, pairs: list[Pair]) -> Tensor:
        encoded = [self.tier.tokenizer.encode(query, "\n".join(it)) for query, it in pairs]
        order = torch.tensor([len(it) for it in encoded]).argsort()
        scores = []
        for own in order.split(PAIRS_A_PASS):
            ids, mask, types = (
                pad_sequence([torch.tensor(getattr(encoded[at], name)) for at in own], True)
                for name in ("ids", "attention_mask", "type_ids")
            )
            with torch.autocast("cpu", torch.bfloat16, self.dtype == torch.bfloat16):
                scores.append(self.bert(ids, mask, types).logits[:, 0].float())
        return torch.cat(scores)[order.argsort()]

    def lora(self) -> dict[str, nn.Parameter]:
        named = self.bert.named_parameters()
        return {name.removesuffix(".default.weight"): it for name, it in named if ".lora_" in name}

    def load_adapter(self, path: Path) -> None:
        for name, value in load_file(path).items():
            self.lora()[name].data.copy_(value)

    def save_adapter(self, path: Path) -> None:
        save_file({name: value.detach().half() for name, value in self.lora().items()}, path)


def contests(all_asked: list[Asked], rng: random.Random) -> Iterator[Contest]:
    for asked in all_asked:
        record = asked.record
        kind, evidence = record.get("kind"), record.get("evidence")
        own = asked.holding(evidence) if evidence and kind != "unanswerable" else None
        if kind in ("two_hop", "total") or not (own or kind == "unanswerable"):
            continue
        others = look_alikes(record, asked.ranked[:CONTENDERS], own)
        if len(others) >= RIVALS:
            nearest_first = sorted(others, key=lambda it: rng.random() * (2 + others.index(it)))
            yield Contest(query_of(record), own, nearest_first[: RIVALS if own else 2])


def loss_of(model: Reranker, batch: list[Contest]) -> Tensor:
    pairs = [contest.pairs() for contest in batch]
    scores = model([pair for own in pairs for pair in own]) / TEMPERATURE
    losses = []
    for contest, own in zip(batch, scores.split([*map(len, pairs)]), strict=True):
        targets = torch.tensor([float(it == contest.own) for _, it in contest.pairs()])
        losses.append(POINTWISE * binary_cross_entropy_with_logits(own, targets))
        if contest.own:
            losses.append(-own.log_softmax(0)[0])
    return torch.stack(losses).sum() / len(batch)


def fit(model: Reranker, examples: list[Contest], out: Path) -> None:
    optimizer = torch.optim.AdamW(model.lora().values(), lr=RATE, weight_decay=0)
    total, started, recent = len(examples) // QUERIES_A_STEP, time.monotonic(), []
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP * total), 1 - step / total)
    )
    for step in range(total):
        loss = loss_of(model, examples[step * QUERIES_A_STEP : (step + 1) * QUERIES_A_STEP])
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.lora().values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        recent.append(loss.item())
        if (step + 1) % 25 == 0 or step + 1 == total:
            model.save_adapter(out)
            seconds, mean = time.monotonic() - started, sum(recent) / len(recent)
            print(f"step {step + 1}/{total} {seconds:.0f}s loss {mean:.3f}", flush=True)
            recent.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    parser.add_argument("--out", type=Path, default=ROOT / "train" / "runs" / "reranker")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rng = random.Random(0)
    invented = [it for it in asked_of_libraries() if rng.random() < INVENTED_SHARE]
    examples = list(contests(asked_of_corpus(arguments.corpus, []) + invented, rng))
    rng.shuffle(examples)
    arguments.out.mkdir(parents=True, exist_ok=True)
    fit(Reranker(matmul_type("cpu")), examples, arguments.out / "adapter.safetensors")


if __name__ == "__main__":
    main()
