//! The output for one prompt. The decoder runs only when something is asked of it, and then runs
//! ahead on a guess; what it computed is kept for as long as the guess holds.

use std::{ops::Range, rc::Rc};

use selfrag_core::{Chosen, Error, Phrase, Result, Sequence, Token, Word};

use crate::{
    Backend, Decoding, MAX_BATCH, Pace, Reader, Selection, Writer,
    choice::Choice,
    draft,
    generator::id,
    t5::MAX_OUTPUT,
    tokenizer::{END, START},
    transcript::Transcript,
};

/// Room for the tokens around a sentence.
const CONTROL_TOKENS: usize = 8;

/// See [`Sequence`].
pub struct Output<'a, B: Backend, P> {
    reader: &'a Reader<'a, B, P>,
    transcript: Transcript,
    /// The prompt is read only once something is asked that is not remembered.
    decoding: Option<Decoding<'a, B>>,
    /// The token that is likely to come first.
    opening: Option<Token>,
    tokens: Vec<u32>,
    words: Vec<u32>,
    /// Where the words start in `tokens`.
    words_at: usize,
    /// What the decoder has been fed: a start of `tokens`, and then a guess.
    fed: Vec<u32>,
    states: Vec<f32>,
    /// The positions that `states` holds.
    states_at: Range<usize>,
    selections: Vec<Selection>,
    selections_at: Range<usize>,
}

impl<'a, B: Backend, P: Pace> Output<'a, B, P> {
    pub(crate) fn new(
        reader: &'a Reader<'a, B, P>,
        transcript: Transcript,
        opening: Option<Token>,
    ) -> Self {
        let room = || Vec::with_capacity(MAX_OUTPUT);
        let mut tokens = room();
        tokens.push(START);
        Self {
            states: vec![0.0; MAX_BATCH * reader.writer.t5().shape().width],
            selections: vec![Selection::default(); MAX_BATCH],
            reader,
            transcript,
            decoding: None,
            opening,
            tokens,
            words: room(),
            words_at: 0,
            fed: room(),
            states_at: 0..0,
            selections_at: 0..0,
        }
    }

    /// Makes sure that the decoder has seen the last token, and gives the positions from it on.
    async fn catch_up(&mut self) -> Result<Range<usize>> {
        let agreed = self.fed.iter().zip(&self.tokens).take_while(|(a, b)| a == b).count();
        let last = self.tokens.len() - 1;
        if agreed <= last {
            if last >= MAX_OUTPUT {
                return Err(Error::TooLarge(format!("An output is over {MAX_OUTPUT} tokens.")));
            }
            self.fed.clone_from(&self.tokens);
            if self.reader.drafts {
                self.guess();
                self.fed.truncate((last + MAX_BATCH).min(MAX_OUTPUT));
            }
            let Reader { writer, pace, .. } = *self.reader;
            let decoding = match &mut self.decoding {
                Some(decoding) => decoding,
                unread => unread.insert(writer.start(&self.transcript.ids, pace).await?),
            };
            decoding.prepare(self.fed.len(), pace).await?;
            for first in (agreed..self.fed.len()).step_by(MAX_BATCH) {
                pace.pause().await?;
                decoding.feed(first, &self.fed[first..self.fed.len().min(first + MAX_BATCH)]);
            }
            (self.states_at, self.selections_at) = (0..0, 0..0);
        }
        // After words are taken back, more than a batch of them may still lie ahead.
        Ok(last..self.fed.len().min(last + MAX_BATCH))
    }

    /// The hidden state from which the next token is predicted.
    async fn state(&mut self) -> Result<&[f32]> {
        let ahead = self.catch_up().await?;
        let (position, width) = (ahead.start, self.reader.writer.t5().shape().width);
        if !self.states_at.contains(&position) {
            caught_up(&self.decoding)
                .states(position, &mut self.states[..ahead.len() * width])
                .await?;
            self.states_at = ahead;
        }
        Ok(&self.states[(position - self.states_at.start) * width..][..width])
    }

    async fn opening_state(&mut self) -> Result<Rc<[f32]>> {
        let Writer { openings, cache_use: [hits, misses], .. } = self.reader.writer;
        if let Some(state) = openings.get(self.reader.pace, &self.transcript.ids) {
            hits.update(|count| count.wrapping_add(1));
            return Ok(state);
        }
        misses.update(|count| count.wrapping_add(1));
        let state = self.state().await?.into();
        Ok(openings.keep(self.reader.pace, &self.transcript.ids, state))
    }

    fn take_back_words(&mut self) {
        if !self.words.is_empty() {
            self.tokens.truncate(self.words_at);
            self.words.clear();
        }
    }

    fn push_word(&mut self, id: u32) {
        if self.words.is_empty() {
            self.words_at = self.tokens.len();
        }
        self.tokens.push(id);
        self.words.extend((id != END).then_some(id));
    }

    fn guess(&mut self) {
        match self.tokens[..] {
            [START] => self.fed.extend(self.opening.map(id)),
            [.., END] => self.fed.extend([Token::FullySupported, Token::Utility5].map(id)),
            [.., last] if self.words.last() == Some(&last) => {
                let draft = draft::continuation(&self.transcript.ids, &self.words);
                // A back end that runs on by itself is sure to get that far.
                if draft.len() >= self.reader.writer.t5().batching().steps_a_read {
                    self.fed.extend(draft);
                }
            }
            _ => {}
        }
    }
}

impl<B: Backend, P: Pace> Sequence for Output<'_, B, P> {
    fn prompt_tokens(&self) -> usize {
        self.transcript.ids.len()
    }

    async fn probabilities<const N: usize>(&mut self, group: [Token; N]) -> Result<[f32; N]> {
        let writer = self.reader.writer;
        let logits_after = |state: &[f32]| group.map(|token| writer.logit(token, state));
        let logits = match self.tokens[..] {
            [START] => logits_after(&self.opening_state().await?),
            _ => logits_after(self.state().await?),
        };
        let highest = logits.into_iter().fold(f32::MIN, f32::max);
        let odds = logits.map(|logit| (logit - highest).exp());
        let total: f32 = odds.iter().sum();
        finite(total).map(|total| odds.map(|odd| odd / total))
    }

    fn push(&mut self, token: Token) {
        self.tokens.push(id(token));
    }

    async fn write_word(&mut self, may_end: bool) -> Result<Word> {
        let (ahead, words) = (self.catch_up().await?, self.reader.writer.words());
        let position = ahead.start;
        if !self.selections_at.contains(&position) {
            let steps = self.reader.writer.t5().batching().steps_a_read;
            let count = ahead.len().max(steps).min(MAX_OUTPUT - position);
            let selections = &mut self.selections[..count];
            caught_up(&self.decoding).select(ahead.clone(), words, selections).await?;
            self.fed.extend(selections[ahead.len() - 1..count - 1].iter().map(|it| it.word as u32));
            self.selections_at = position..position + count;
        }
        let Selection { word, word_logit, end_logit, log_total } =
            self.selections[position - self.selections_at.start];
        let is_end = may_end && end_logit > word_logit;
        let (id, logit) = if is_end { (END, end_logit) } else { (word as u32, word_logit) };
        let log_probability = finite(logit - log_total)?;
        self.push_word(id);
        Ok(Word { log_probability, is_end })
    }

    async fn choose(&mut self, among: &[Phrase]) -> Result<Chosen> {
        let writer = self.reader.writer;
        let ids_of = |Phrase { text, odds }: &Phrase| {
            let mut ids = writer.tokenize(text)?;
            ids.truncate(ids.len() - usize::from(!text.is_empty()));
            Ok((ids, *odds))
        };
        let mut choice = Choice::among(among.iter().map(ids_of).collect::<Result<_>>()?);
        while !choice.is_made() {
            // This is rare enough that the whole row is read back, and no kernel knows of it.
            let position = self.catch_up().await?.start;
            let logits = caught_up(&self.decoding).logits(position).await?;
            if let Some(id) = choice.step(&logits[..writer.words()]) {
                self.push_word(id);
            }
        }
        let chosen = choice.chosen();
        finite(chosen.probability).map(|_| chosen)
    }

    fn replace(&mut self, text: &str) -> Result<Option<usize>> {
        let ids = self.reader.writer.tokenize(text)?;
        if ids.len() + CONTROL_TOKENS > MAX_OUTPUT {
            return Ok(None);
        }
        self.take_back_words();
        ids.iter().for_each(|&id| self.push_word(id));
        Ok(Some(ids.len()))
    }

    fn text(&self) -> String {
        self.transcript.spell(&self.reader.writer.tokenizer, &self.words)
    }
}

fn caught_up<T>(decoding: &Option<T>) -> &T {
    decoding.as_ref().expect("catching up reads the prompt")
}

fn finite(value: f32) -> Result<f32> {
    let failure = || Error::Backend("The back end computed a value that is not a number.".into());
    value.is_finite().then_some(value).ok_or_else(failure)
}
