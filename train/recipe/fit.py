"""Trains a tier's adapter: `python -m recipe.fit base --reads 4400`."""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from .corpus import PublicSets, written_passages
from .example import Example
from .forward import decoder_states
from .mix import mix
from .model import ReflectiveT5, matmul_type
from .tier import ROOT, Tier
from .tokens import END, GROUPS, START

BATCH = 12
LORA_RATE = 6e-4
ROWS_RATE = 1e-2
WARM_UP = 0.05
CHECKPOINT_STEPS = 25
LOSS_WEIGHTS = {"word": 1, "relevance": 1, "support": 0.7, "gate": 0.4, "utility": 0.2, "next": 0.4}


def losses(model: ReflectiveT5, tier: Tier, batch: list[Example]) -> dict[str, Tensor]:
    prompts = [[*tier.words(example.prompt), END] for example in batch]
    fed = [[[START, *(step.token for step in row[:-1])] for row in e.rows] for e in batch]
    words = model.t5.lm_head.weight
    with torch.autocast(words.device.type, torch.bfloat16, words.dtype == torch.bfloat16):
        states = decoder_states(model, prompts, fed).float()
    steps = [step for example in batch for row in example.rows for step in row]
    result = {}
    for name in LOSS_WEIGHTS:
        at = [index for index, step in enumerate(steps) if step.loss == name]
        if not at:
            continue
        targets = [steps[index].token for index in at]
        if name == "word":
            logits = model.word_logits(states[at])
        else:
            logits = model.group_logits(states[at], GROUPS[name])
            targets = [GROUPS[name].index(token) for token in targets]
        result[name] = cross_entropy(logits, torch.tensor(targets, device=states.device))
    return result


def fit(model: ReflectiveT5, tier: Tier, examples: list[Example], rate: float, out: Path) -> None:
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
        parts = losses(model, tier, examples[step * BATCH : (step + 1) * BATCH])
        torch.autograd.backward([LOSS_WEIGHTS[name] * loss for name, loss in parts.items()])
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tier")
    parser.add_argument("--reads", type=int, required=True, help="examples that hold a passage")
    parser.add_argument("--frozen-layers", type=int, default=0, help="lowest encoder layers left")
    parser.add_argument("--start-from", type=Path, help="an adapter to go on training")
    parser.add_argument("--rate", type=float, default=1, help="scales the learning rates")
    parser.add_argument("--seed", type=int, default=0, help="another draws other examples")
    parser.add_argument("--written", nargs="+", default=[], help="files of data/written to use")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--out", type=Path, help="a run resumes from the checkpoint in this folder")
    arguments = parser.parse_args()

    # Two threads collapse as soon as anything else runs on a small machine.
    torch.set_num_threads(1)
    torch.manual_seed(0)
    tier = Tier(arguments.tier)
    out = arguments.out or ROOT / "train" / "runs" / arguments.tier
    out.mkdir(parents=True, exist_ok=True)
    passages, _ = written_passages(arguments.written)
    examples = mix(tier, passages, PublicSets(arguments.data), arguments.reads, arguments.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = ReflectiveT5(tier, arguments.frozen_layers).to(device)
    if arguments.start_from:
        model.load_adapter(arguments.start_from)
    model.narrow(matmul_type(device))
    fit(model, tier, examples, arguments.rate, out)


if __name__ == "__main__":
    main()
