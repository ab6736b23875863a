"""What a batch costs: each verdict within its group of tokens, and each word among the words."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, one_hot

from .drafting import drafts, marked
from .example import Example, Row
from .forward import decoder_states, encoder_states
from .model import ReflectiveT5
from .tier import Tier
from .tokens import END, GROUPS, START

WEIGHTS = {
    "word": 1,
    "opening": 0.4,
    "relevance": 1,
    "support": 0.7,
    "claim": 0.25,
    "gate": 0.4,
    "utility": 0.2,
    "next": 0.4,
}
# People's claims are harder than those trained on, so certainty learned here would be misplaced.
# A teacher's own doubts take the place of this.
CLAIM_SMOOTHING = 0.15
TEACHER_SHARE = 0.5


def rows_with_drafts(
    model: ReflectiveT5, tier: Tier, batch: list[Example], memories: list[Tensor]
) -> list[list[Row]]:
    rows = [list(example.rows) for example in batch]
    keyed = [(at, example.key) for at, example in enumerate(batch) if example.key]
    written = drafts(model, [memories[at] for at, _ in keyed]) if keyed else {}
    for index, words in written.items():
        at, key = keyed[index]
        if row := marked(tier, tier.tokenizer.decode(words), key):
            rows[at].append(row)
    return rows


def logits_of(model: ReflectiveT5, name: str, states: Tensor) -> Tensor:
    return model.group_logits(states, GROUPS[name]) if name in GROUPS else model.word_logits(states)


def fed_by(rows: list[list[Row]]) -> list[list[list[int]]]:
    return [[[START, *(step.token for step in row[:-1])] for row in own] for own in rows]


def losses(
    model: ReflectiveT5, tier: Tier, batch: list[Example], teacher: ReflectiveT5 | None
) -> dict[str, Tensor]:
    """A teacher's probabilities make up part of the targets of a claim, where it is far better."""
    batch = sorted(batch, key=lambda example: not example.is_claim)
    claims = sum(example.is_claim for example in batch) if teacher else 0
    prompts = [[*tier.words(example.prompt), END] for example in batch]
    words = model.t5.lm_head.weight
    with torch.autocast(words.device.type, torch.bfloat16, words.dtype == torch.bfloat16):
        memories = encoder_states(model, prompts)
        rows = rows_with_drafts(model, tier, batch, memories)
        states = decoder_states(model, memories, fed_by(rows)).float()
        taught = states[:0]
        if teacher and claims:
            read = encoder_states(teacher, prompts[:claims])
            taught = decoder_states(teacher, read, fed_by(rows[:claims])).float()
    steps = [step for own in rows for row in own for step in row]
    result = {}
    for name in WEIGHTS:
        at = [index for index, step in enumerate(steps) if step.loss == name]
        if not at:
            continue
        logits = logits_of(model, name, states[at])
        tokens = [steps[index].token for index in at]
        labels = [GROUPS[name].index(token) for token in tokens] if name in GROUPS else tokens
        targets = one_hot(torch.tensor(labels, device=states.device), logits.shape[1]).float()
        if teacher and (own := [index for index in at if index < len(taught)]):
            judged = logits_of(teacher, name, taught[own]).softmax(1)
            targets[: len(own)] = targets[: len(own)].lerp(judged, TEACHER_SHARE)
        smoothing = CLAIM_SMOOTHING if name == "claim" and not teacher else 0
        result[name] = cross_entropy(logits, targets, label_smoothing=smoothing)
    return result
