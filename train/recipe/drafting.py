"""The model's own answers, marked, so that it learns to judge the mistakes that it really makes."""

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from .example import AnswerKey, Row, judged_row
from .locators import words_of
from .model import ReflectiveT5
from .tier import Tier
from .tokens import END, GROUPS, START, Reflection

LONGEST_DRAFT = 24
# The loop writes nothing from a passage that is plainly irrelevant.
LEAST_RELEVANCE = 0.15


@torch.no_grad()
def drafts(model: ReflectiveT5, memories: list[Tensor]) -> dict[int, list[int]]:
    """The greedy words after `[Relevant]`, by encoded prompt, where they came to an end."""
    device = memories[0].device
    mask = pad_sequence([torch.ones(len(it), device=device) for it in memories], batch_first=True)
    memory = pad_sequence(memories, batch_first=True)
    opening = model.embed(torch.tensor([START, Reflection.RELEVANT], device=device))
    fed, cache = opening.expand(len(memories), -1, -1), None
    writing: dict[int, list[int]] = {at: [] for at in range(len(memories))}
    finished = {}
    for step in range(LONGEST_DRAFT):
        states, cache = model.t5.decoder(
            inputs_embeds=fed,
            encoder_hidden_states=memory,
            encoder_attention_mask=mask,
            past_key_values=cache,
            use_cache=True,
        )[:2]
        words = model.word_logits(states[:, -1]).argmax(-1)
        goes_on = words != END
        if step == 0:
            relevance = model.group_logits(states[:, 0].float(), GROUPS["relevance"]).softmax(1)
            goes_on &= relevance[:, 0] >= LEAST_RELEVANCE
        for at, word, stays in zip(list(writing), words.tolist(), goes_on.tolist(), strict=True):
            if stays:
                writing[at].append(word)
            else:
                finished[at] = writing.pop(at)
        if not writing:
            break
        cache.batch_select_indices(goes_on.nonzero()[:, 0])
        fed, memory, mask = model.embed(words[goes_on])[:, None], memory[goes_on], mask[goes_on]
    return finished


def holds(text: str, phrase: str) -> bool:
    return f" {' '.join(words_of(phrase))} " in f" {' '.join(words_of(text))} "


def marked(tier: Tier, draft: str, key: AnswerKey) -> Row | None:
    """The verdicts that `draft` deserves. None if that is unclear, or is taught already."""
    said, taught = words_of(draft), words_of(key.answer)
    if said in ([], taught, [tier.prompts["refusal"]]):
        return None
    if key.kind == "yes_no" and said[0] == taught[0]:
        is_same_reason = len(set(said[1:]) & set(taught)) >= len(said[1:]) / 2
        return judged_row(tier, draft, Reflection.FULL, 5) if is_same_reason else None
    found = [key.kind != "yes_no" and holds(draft, phrase) for phrase in key.phrases]
    if any(found):
        is_whole = key.kind != "list" or all(found)
        return judged_row(tier, draft, Reflection.FULL, 5 if is_whole else 2)
    if key.kind != "yes_no" and set(said) <= set(taught):
        return None
    return judged_row(tier, draft, Reflection.UNSUPPORTED, 1)
