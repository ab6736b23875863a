"""Flan-T5 with LoRA and thirteen trainable vocabulary rows."""

import timeit
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import T5ForConditionalGeneration

from .tier import Tier
from .tokens import END, START, WORDS, Reflection, utility

RANKS = {"small": 16, "base": 16, "large": 4}
LORA_SCALE = 2


def load_base(tier: Tier) -> Any:
    base = T5ForConditionalGeneration.from_pretrained(tier.repository, revision=tier.revision)
    if torch.equal(base.lm_head.weight, base.shared.weight):
        raise RuntimeError("transformers tied the output matrix to the embeddings: Flan-T5 has two")
    return base.eval().requires_grad_(False)


def scale_of(name: str) -> float:
    return LORA_SCALE if ".lora_B" in name else 1


def matmul_type(device: str) -> torch.dtype:
    """Timed on a CPU, since some that have instructions for bf16 are faster in f32."""
    if device == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float32

    def seconds(dtype: torch.dtype) -> float:
        matrix = torch.ones(512, 512, dtype=dtype)
        return min(timeit.repeat(lambda: matrix @ matrix.T, number=1, repeat=5))

    return min((torch.float32, torch.bfloat16), key=seconds)


def starting_rows(tier: Tier, embeddings: Tensor, outputs: Tensor) -> tuple[Tensor, Tensor]:
    """Rows with which the untrained adapter behaves as the base model does."""

    def first_ids(*words: str) -> list[int]:
        return [tier.words(word)[0] for word in words]

    yes, partly, no = first_ids("Yes", "partly", "No")
    read_as: dict[int, int] = {Reflection.FULL: yes, Reflection.PARTIAL: partly}
    read_as[Reflection.UNSUPPORTED] = no
    read_as |= {utility(grade): first_ids(str(grade))[0] for grade in range(1, 6)}
    written_as: dict[int, list[int]] = {
        Reflection.RELEVANT: first_ids("the", "Yes", "No", "a"),
        Reflection.IRRELEVANT: first_ids("unanswerable"),
        Reflection.FULL: [yes],
        Reflection.PARTIAL: [yes, no],
        Reflection.UNSUPPORTED: [no],
    }
    return (
        torch.stack([embeddings[read_as.get(token, START)] for token in Reflection]),
        torch.stack([outputs[written_as.get(token, [END])].mean(0) for token in Reflection]),
    )


class ReflectiveT5(nn.Module):
    def __init__(self, tier: Tier, frozen_layers: int) -> None:
        """The lowest `frozen_layers` of the encoder stay as they are, and cost no backward pass."""
        super().__init__()
        base = load_base(tier)
        rank, attention = RANKS[tier.name], r".*Attention\.[qkvo]"
        config = LoraConfig(r=rank, lora_alpha=LORA_SCALE * rank, target_modules=attention)
        self.t5: Any = inject_adapter_in_model(config, base)
        self.t5.encoder.block[:frozen_layers].requires_grad_(False)
        inputs, outputs = starting_rows(tier, base.shared.weight, base.lm_head.weight)
        self.input_rows = nn.Parameter(inputs)
        self.output_rows = nn.Parameter(outputs)

    def narrow(self, dtype: torch.dtype) -> None:
        """Converts the frozen matrices once, which autocast would otherwise do at every step."""
        for module in self.t5.modules():
            if isinstance(module, nn.Linear) and not module.weight.requires_grad:
                module.to(dtype)

    def embed(self, ids: Tensor) -> Tensor:
        reflections = self.input_rows[(ids - WORDS).clamp(min=0)]
        return torch.where((ids >= WORDS)[:, None], reflections, self.t5.shared(ids))

    def word_logits(self, states: Tensor) -> Tensor:
        words = self.t5.lm_head.weight[:WORDS]
        return nn.functional.linear(states.to(words.dtype), words).float()

    def group_logits(self, states: Tensor, group: list[int]) -> Tensor:
        words = self.t5.lm_head.weight
        rows = [self.output_rows[t - WORDS] if t >= WORDS else words[t].float() for t in group]
        return nn.functional.linear(states, torch.stack(rows))

    def lora(self) -> dict[str, nn.Parameter]:
        return {name: value for name, value in self.t5.named_parameters() if ".lora_" in name}

    def load_adapter(self, path: Path) -> None:
        saved = load_file(path)
        self.input_rows.data.copy_(saved["reflection.input"])
        self.output_rows.data.copy_(saved["reflection.output"])
        for name, value in self.lora().items():
            value.data.copy_(saved[name.removesuffix(".default.weight")].float() / scale_of(name))

    def save_adapter(self, path: Path) -> None:
        """Packing adds `lora_B @ lora_A` to a weight, so LoRA's scale is folded into `lora_B`."""
        tensors = {"reflection.input": self.input_rows, "reflection.output": self.output_rows}
        saved = {name: value.detach().cpu() for name, value in tensors.items()}
        for name, value in self.lora().items():
            scaled = value.detach() * scale_of(name)
            saved[name.removesuffix(".default.weight")] = scaled.half().cpu()
        save_file(saved, path)
