"""A tier's manifest: its pinned base model and the prompts that the runtime fills in too."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

ROOT = Path(__file__).resolve().parents[2]

Turn = tuple[str, str]


class Tier:
    def __init__(self, name: str) -> None:
        self.name = name
        self.folder = ROOT / "models" / name
        manifest = json.loads((self.folder / "manifest.json").read_text())
        self.repository: str = manifest["source"]["repository"]
        self.revision: str = manifest["source"]["revision"]
        self.only_reads = "firstReader" in manifest
        """Another tier decides and searches for it."""
        self.prompts: dict[str, str] = manifest.get("prompts", {})

    @cached_property
    def tokenizer(self) -> Tokenizer:
        path = hf_hub_download(self.repository, "tokenizer.json", revision=self.revision)
        return Tokenizer.from_file(path)

    def words(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def decide(self, question: str, turns: Sequence[Turn] = (), so_far: str = "") -> str:
        return self.prompts["decide"].format(question=question, **self._context(turns, so_far))

    def branch(
        self, title: str, passage: str, question: str, turns: Sequence[Turn] = (), so_far: str = ""
    ) -> str:
        asked = question if question.endswith(("?", ".", "!")) else question + "?"
        return self.prompts["branch"].format(
            title=title, passage=passage, question=asked, **self._context(turns, so_far)
        )

    def verify(self, title: str, passage: str, claim: str) -> str:
        return self.prompts["verify"].format(title=title, passage=passage, claim=claim)

    def _context(self, turns: Sequence[Turn], so_far: str) -> dict[str, str]:
        return {
            "turns": "".join(self.prompts["turn"].format(question=q, answer=a) for q, a in turns),
            "soFar": self.prompts["soFar"].format(answer=so_far) if so_far else "",
        }
