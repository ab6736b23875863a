"""T5's forward pass over a batch laid end to end.

Nothing is padded, and an example's decoder rows share one projection of its encoder states.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu, scaled_dot_product_attention

from .model import ReflectiveT5


def attend(module: Any, x: Tensor, memory: Tensor, biases: list[Tensor]) -> Tensor:
    """Attention within each example. A bias is [heads, queries, keys], and gives the lengths."""

    def heads(projected: Tensor, axis: int) -> tuple[Tensor, ...]:
        split = projected.view(len(projected), module.n_heads, -1).transpose(0, 1)
        return split.split([bias.shape[axis] for bias in biases], dim=1)

    queries, keys = heads(module.q(x), 1), heads(module.k(memory), 2)
    mixed = [
        scaled_dot_product_attention(q[None], k[None], v[None], bias[None], scale=1.0)[0]
        for q, k, v, bias in zip(queries, keys, heads(module.v(memory), 2), biases, strict=True)
    ]
    return torch.as_tensor(module.o(torch.cat(mixed, dim=1).transpose(0, 1).flatten(1)))


def run_stack(
    stack: Any, x: Tensor, biases: list[Tensor], memory: tuple[Tensor, list[Tensor]] | None = None
) -> Tensor:
    for block in stack.block:
        normed = block.layer[0].layer_norm(x)
        x = x + attend(block.layer[0].SelfAttention, normed, normed, biases)
        if memory:
            x = x + attend(block.layer[1].EncDecAttention, block.layer[1].layer_norm(x), *memory)
        normed = block.layer[-1].layer_norm(x)
        dense = block.layer[-1].DenseReluDense
        x = x + dense.wo(gelu(dense.wi_0(normed), approximate="tanh") * dense.wi_1(normed))
    return torch.as_tensor(stack.final_layer_norm(x))


def position_bias(stack: Any, length: int) -> Tensor:
    attention = stack.block[0].layer[0].SelfAttention
    return torch.as_tensor(attention.compute_bias(length, length)[0])


def rows_bias(decoder: Any, rows: list[list[int]]) -> Tensor:
    """Lets a token see only the earlier tokens of its own row."""
    bias = position_bias(decoder, sum(map(len, rows)))
    visible = torch.block_diag(*(torch.ones(len(row), len(row)).tril() for row in rows))
    return bias.masked_fill(visible.to(bias.device) == 0, -torch.inf)


def encoder_states(model: ReflectiveT5, prompts: list[list[int]]) -> list[Tensor]:
    t5, device = model.t5, model.input_rows.device
    read = torch.tensor([token for prompt in prompts for token in prompt], device=device)
    biases = [position_bias(t5.encoder, len(prompt)) for prompt in prompts]
    return list(torch.split(run_stack(t5.encoder, t5.shared(read), biases), [*map(len, prompts)]))


def decoder_states(
    model: ReflectiveT5, memories: list[Tensor], rows: list[list[list[int]]]
) -> Tensor:
    """The last hidden state at each token of `rows` (by example, then by row), end to end."""
    t5, device = model.t5, model.input_rows.device
    fed = torch.tensor([token for own in rows for row in own for token in row], device=device)
    biases = [rows_bias(t5.decoder, own) for own in rows]
    unbiased = [
        torch.zeros(1, bias.shape[1], len(memory), device=device)
        for bias, memory in zip(biases, memories, strict=True)
    ]
    return run_stack(t5.decoder, model.embed(fed), biases, (torch.cat(memories), unbiased))
