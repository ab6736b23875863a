//! A prompt's tokens beside its characters, from which an answer's text is restored.

use std::ops::Range;

use selfrag_core::{Error, Result};

use crate::{
    MAX_POSITIONS,
    prompt::Filled,
    tokenizer::{END, SPACE, SentencePieces},
};

pub(crate) struct Transcript {
    text: String,
    /// With `</s>` at the end.
    pub ids: Vec<u32>,
    spans: Vec<(usize, usize)>,
    /// The tokens of the passage.
    passage: Range<usize>,
}

impl Transcript {
    /// A prompt that is too long loses the end of its passage.
    pub fn new(tokenizer: &SentencePieces, Filled { text, passage }: Filled) -> Result<Self> {
        let encoding = tokenizer.encode(&text)?;
        let (mut ids, mut spans) = (encoding.get_ids().to_vec(), encoding.get_offsets().to_vec());
        let token_at = |byte: usize| spans.partition_point(|&(start, _)| start < byte);
        let mut passage = token_at(passage.start)..token_at(passage.end);
        let excess = (ids.len() + 1).saturating_sub(MAX_POSITIONS);
        if excess > passage.len() {
            return Err(Error::TooLarge(format!(
                "The prompt is longer than the limit of {MAX_POSITIONS} tokens. Ask in fewer words."
            )));
        }
        passage.end -= excess;
        ids.drain(passage.end..passage.end + excess);
        spans.drain(passage.end..passage.end + excess);
        ids.push(END);
        Ok(Self { text, ids, spans, passage })
    }

    /// The tokenizer lacks many characters and all line breaks, so what was copied is cut from
    /// the prompt rather than spelled from its pieces.
    pub fn spell(&self, tokenizer: &SentencePieces, words: &[u32]) -> String {
        let passage = &self.ids[self.passage.clone()];
        if let Some(at) = passage.windows(words.len().max(1)).position(|run| run == words) {
            let first = self.passage.start + at;
            return self.cut(first..first + words.len()).trim().to_owned();
        }
        let mut text = String::new();
        for (index, &id) in words.iter().enumerate() {
            if id == tokenizer.unknown {
                text += self.unknown(id, &words[..index], &words[index + 1..]);
            } else {
                text += &tokenizer.piece(id).replace(SPACE, " ");
            }
        }
        text.trim().to_owned()
    }

    /// The prompt's unknown characters whose neighbours are most like these.
    fn unknown(&self, id: u32, before: &[u32], after: &[u32]) -> &str {
        let likeness = |&at: &usize| {
            let left = self.ids[..at].iter().rev().zip(before.iter().rev());
            let right = self.ids[at + 1..].iter().zip(after);
            left.take_while(|(a, b)| a == b).count() + right.take_while(|(a, b)| a == b).count()
        };
        let unknowns = (0..self.spans.len()).rev().filter(|&at| self.ids[at] == id);
        unknowns.max_by_key(likeness).map_or("", |at| self.cut(at..at + 1))
    }

    fn cut(&self, tokens: Range<usize>) -> &str {
        self.text.get(self.spans[tokens.start].0..self.spans[tokens.end - 1].1).unwrap_or("")
    }
}
