"""Fine-tunes Flan-T5 to emit Self-RAG's reflection tokens. See docs/training.md."""
