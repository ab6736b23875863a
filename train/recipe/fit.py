"""Trains a tier's adapter: `python -m recipe.fit base --reads 700 --plans 4000`."""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import torch

from .corpus import PublicSets
from .example import Example
from .losses import WEIGHTS, losses
from .mix import mix
from .model import ReflectiveT5, matmul_type
from .tier import ROOT, Tier

BATCH = 16
LORA_RATE = 6e-4
ROWS_RATE = 1e-2
WARM_UP = 0.05
CHECKPOINT_STEPS = 5


def fit(
    model: ReflectiveT5,
    tier: Tier,
    examples: list[Example],
    teacher: ReflectiveT5 | None,
    rate: float,
    out: Path,
) -> None:
    trained = {name: value for name, value in model.named_parameters() if value.requires_grad}
    optimizer = torch.optim.AdamW(
        [
            {"params": list(model.lora().values()), "lr": rate * LORA_RATE},
            {"params": [model.input_rows, model.output_rows], "lr": rate * ROWS_RATE},
        ],
        weight_decay=0,
    )
    total = len(examples) // BATCH
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP * total), 1 - step / total)
    )
    checkpoint = out / "checkpoint.pt"
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        schedule.load_state_dict(saved["schedule"])

    recent: dict[str, list[float]] = defaultdict(list)
    started = time.monotonic()
    for step in range(schedule.last_epoch, total):
        parts = losses(model, tier, examples[step * BATCH : (step + 1) * BATCH], teacher)
        torch.autograd.backward([WEIGHTS[name] * loss for name, loss in parts.items()])
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        for name, loss in parts.items():
            recent[name].append(loss.item())
        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == total:
            state = {"optimizer": optimizer.state_dict(), "schedule": schedule.state_dict()}
            torch.save({"model": trained, **state}, out / "partial.pt")
            (out / "partial.pt").replace(checkpoint)
            model.save_adapter(out / "adapter.safetensors")
            means = " ".join(f"{k} {sum(v) / len(v):.3f}" for k, v in sorted(recent.items()))
            print(f"step {step + 1}/{total} {time.monotonic() - started:.0f}s {means}", flush=True)
            recent.clear()


def load_teacher(tier: Tier, device: str) -> ReflectiveT5:
    teacher = ReflectiveT5(tier, frozen_layers=0).to(device)
    teacher.load_adapter(tier.folder / "adapter.safetensors")
    teacher.narrow(matmul_type(device))
    return teacher.requires_grad_(False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tier")
    parser.add_argument("--reads", type=int, required=True, help="examples that hold a passage")
    parser.add_argument("--plans", type=int, default=0, help="examples that hold none")
    parser.add_argument("--only-claims", action="store_true", help="keep those of verify alone")
    parser.add_argument("--frozen-layers", type=int, default=0, help="lowest encoder layers left")
    parser.add_argument("--start-from", type=Path, help="an adapter to go on training")
    parser.add_argument("--teacher", help="a tier whose verdicts on claims are distilled")
    parser.add_argument("--rate", type=float, default=1, help="scales the learning rates")
    parser.add_argument("--seed", type=int, default=0, help="another draws other examples")
    parser.add_argument("--files", nargs="+", default=[], help="of real, written, plans, queries")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--out", type=Path, help="a run resumes from the checkpoint in this folder")
    arguments = parser.parse_args()

    # Two threads collapse as soon as anything else runs on a small machine.
    torch.set_num_threads(1)
    torch.manual_seed(0)
    tier = Tier(arguments.tier)
    out = arguments.out or ROOT / "train" / "runs" / arguments.tier
    out.mkdir(parents=True, exist_ok=True)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = ReflectiveT5(tier, arguments.frozen_layers).to(device)
    if arguments.start_from:
        model.load_adapter(arguments.start_from)
    model.narrow(matmul_type(device))
    if arguments.reads == 0:
        return model.save_adapter(out / "adapter.safetensors")
    public = PublicSets(arguments.data)
    examples = mix(tier, arguments.files, public, arguments.reads, arguments.plans, arguments.seed)
    if arguments.only_claims:
        examples = [it for it in examples if it.is_claim]
    print(f"{len(examples)} examples", flush=True)
    teacher = load_teacher(Tier(arguments.teacher), device) if arguments.teacher else None
    fit(model, tier, examples, teacher, arguments.rate, out)


if __name__ == "__main__":
    main()
