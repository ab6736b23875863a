"""The product's embedder in PyTorch, to find the passages that search would confuse."""

import torch
from transformers import AutoModel

from .tier import Tier

BATCH = 32


class Embedder:
    def __init__(self) -> None:
        tier = Tier("embedder")
        self.model = AutoModel.from_pretrained(tier.repository, revision=tier.revision).eval()
        self.tokenizer = tier.tokenizer
        self.tokenizer.enable_padding()
        self.tokenizer.enable_truncation(256)

    @torch.no_grad()
    def embed(self, texts: list[str]) -> torch.Tensor:
        vectors = []
        for start in range(0, len(texts), BATCH):
            batch = self.tokenizer.encode_batch(texts[start : start + BATCH])
            mask = torch.tensor([encoding.attention_mask for encoding in batch])
            ids = torch.tensor([encoding.ids for encoding in batch])
            states = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
            vectors.append((states * mask[..., None]).sum(1))
        return torch.nn.functional.normalize(torch.cat(vectors))
