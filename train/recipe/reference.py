"""Stores PyTorch's own outputs, which the packed models are tested against.

`python -m recipe.reference small base`, whenever an adapter changes.
"""

import hashlib
import json
import sys
from typing import Any

import torch

from .embedder import Embedder
from .model import ReflectiveT5
from .reranker import Reranker
from .tier import ROOT, Tier
from .tokens import END, START, Reflection

FOLDER = ROOT / "tests" / "fixtures" / "pytorch"
# Past 128 tokens, so that every bucket of relative positions is in use.
PASSAGE = (
    "The ferry to the island leaves the north pier at 7:40 and again at 15:10, except on Sundays. "
    "Tickets cost €12.50 from the café, or €14 on board; bicycles  travel free.\n"
    "If the wind is above force 6, the harbour master may cancel a sailing with one hour's notice, "
    "and passengers are then given the choice of a full refund or a seat on the next boat that "
    "sails. Dogs must stay on the open deck, and no vehicle over 3.5 tonnes is carried."
)
QUESTION = "What happens when it is too windy"
# Past the decoder's 16 exact buckets.
ANSWER = (
    "passengers are then given the choice of a full refund or a seat on the next boat that sails"
)


def case(model: ReflectiveT5, tier: Tier, prompt: str, output: list[int]) -> dict[str, Any]:
    """By transformers' forward pass, not the recipe's."""
    ids = [*tier.words(prompt), END]
    embedded = model.embed(torch.tensor(output))[None]
    memory = model.t5.encoder(torch.tensor([ids])).last_hidden_state
    states = model.t5.decoder(inputs_embeds=embedded, encoder_hidden_states=memory)[0][0]
    words = model.word_logits(states)
    logits = torch.cat([words, model.group_logits(states, list(Reflection))], dim=1)
    columns = sorted({END, *Reflection, *words.argmax(1).tolist()})
    kept = rounded(logits[:, columns], 2)
    return {"prompt": prompt, "ids": ids, "output": output, "columns": columns, "logits": kept}


def rounded(values: torch.Tensor, decimals: int) -> Any:
    return values.double().round(decimals=decimals).tolist()


def generator_outputs(tier: Tier) -> dict[str, Any]:
    adapter = tier.folder / "adapter.safetensors"
    model = ReflectiveT5(tier, frozen_layers=0)
    model.load_adapter(adapter)
    answer = [START, Reflection.RELEVANT, *tier.words(ANSWER), END, Reflection.FULL]
    cases = [
        case(model, tier, tier.branch("Ferries > Sailings", PASSAGE, QUESTION), answer),
        case(model, tier, tier.decide("hi there"), [START, Reflection.NO_RETRIEVAL]),
        case(model, tier, tier.verify("", PASSAGE, "Bikes cost €14."), answer[:2]),
    ]
    return {"adapter": hashlib.sha256(adapter.read_bytes()).hexdigest(), "cases": cases}


def reranker_outputs() -> dict[str, Any]:
    model = Reranker()
    model.load_adapter(model.tier.folder / "adapter.safetensors")
    queries = [QUESTION, "How much is a ticket?", "Who painted the town hall?"]
    scores = rounded(model([(query, ("", PASSAGE)) for query in queries]), 2)
    pairs = zip(queries, scores, strict=True)
    return {"cases": [{"query": query, "passage": PASSAGE, "score": it} for query, it in pairs]}


def main() -> None:
    torch.set_grad_enabled(False)
    texts = [PASSAGE, QUESTION, "Naïve V6.2.1 snake_case 東京"]
    vectors = rounded(Embedder().embed(texts), 4)
    embedded = [{"text": text, "vector": it} for text, it in zip(texts, vectors, strict=True)]
    outputs = {name: generator_outputs(Tier(name)) for name in sys.argv[1:]}
    outputs |= {"embedder": {"cases": embedded}, "reranker": reranker_outputs()}
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, value in outputs.items():
        (FOLDER / f"{name}.json").write_text(json.dumps(value, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
