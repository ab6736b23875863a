//! The model's passes: which tokens are legal at each step, and what is read from them.
//!
//! ```text
//! decide:  [Retrieval] query </s>   or   [No Retrieval] reply </s>
//! branch:  [Relevant] sentence </s> [Fully supported] [Utility:5] next
//! ```

use std::rc::Rc;

use crate::{
    Answer, Context, Dropped, Generator, Mode, Next, Passage, Prompt, Result, Retriever, Scores,
    Sentence, Sequence, Step, Support, Token,
    beam::{Candidate, Hypothesis, join},
    critique::{self, likeliest},
    quote,
    run::Run,
};

pub(crate) enum Decision {
    Retrieve(String),
    Reply(Written),
}

pub(crate) struct Written {
    pub text: String,
    /// exp(mean log-probability) of its tokens.
    pub fluency: f32,
    pub is_cut: bool,
}

/// A branch that stands just after `[Relevant]`.
pub(crate) struct Relevant<S> {
    sequence: S,
    passage: Rc<Passage>,
    index: usize,
    relevance: f32,
}

impl<'a, G: Generator> Run<'a, G> {
    pub async fn decide(&mut self) -> Result<Decision> {
        let mut sequence = self.read("", None).await?;
        let [probability, _] = self.judge(&mut sequence, Token::RETRIEVE).await?;
        let threshold = self.request.thresholds.retrieve;
        let retrieve = match self.request.mode {
            Mode::Adaptive => probability > threshold,
            mode => mode != Mode::Never,
        };
        self.record(Step::Decide { probability, threshold, retrieve });
        if !retrieve {
            sequence.push(Token::NoRetrieval);
            return Ok(Decision::Reply(self.write(&mut sequence, Some("")).await?));
        }
        if self.turns.is_empty() {
            return Ok(Decision::Retrieve(self.request.question.clone()));
        }
        sequence.push(Token::Retrieval);
        Ok(Decision::Retrieve(self.write(&mut sequence, None).await?.text))
    }

    /// The query for what the answer so far leaves open.
    pub async fn next_query(&mut self, hypothesis: &Hypothesis) -> Result<String> {
        let mut sequence = self.read(&hypothesis.text(), None).await?;
        sequence.push(Token::Retrieval);
        Ok(self.write(&mut sequence, None).await?.text)
    }

    pub async fn critique(
        &mut self,
        hypothesis: &Hypothesis,
        passage: Rc<Passage>,
    ) -> Result<Option<Relevant<G::Sequence<'a>>>> {
        let mut sequence = self.read(&hypothesis.text(), Some(&passage)).await?;
        let [relevance, _] = self.judge(&mut sequence, Token::RELEVANCE).await?;
        let relevant = relevance >= self.request.thresholds.relevance;
        let index = self.note_read(&passage, Some(relevance));
        let (source, heading) = (passage.place.source.clone(), passage.place.heading.clone());
        self.record(Step::Critique { passage: index, source, heading, relevance, relevant });
        sequence.push(Token::Relevant);
        Ok(relevant.then_some(Relevant { sequence, passage, index, relevance }))
    }

    pub async fn generate(
        &mut self,
        hypothesis: &Hypothesis,
        Relevant { mut sequence, passage, index, relevance }: Relevant<G::Sequence<'a>>,
    ) -> Result<Option<Candidate>> {
        let Written { text, fluency, is_cut } =
            self.write(&mut sequence, Some(&hypothesis.text())).await?;
        let supports = self.judge(&mut sequence, Token::SUPPORT).await?;
        sequence.push(likeliest(Token::SUPPORT, supports));
        let utilities = self.judge(&mut sequence, Token::UTILITY).await?;
        sequence.push(likeliest(Token::UTILITY, utilities));
        let nexts = self.judge(&mut sequence, Token::NEXT).await?;

        let (verdict, support) = critique::support(supports);
        let scores = Scores { relevance, support, utility: Some(critique::utility(utilities)) };
        let score = self.request.weights.rank(fluency, scores);
        let next = likeliest([Next::Stop, Next::Continue, Next::Retrieve], nexts);
        let question = &self.request.question;
        let dropped = if support < self.request.thresholds.support || verdict == Support::None {
            Some(Dropped::Unsupported)
        } else if quote::invents_number(&text, &[&passage.text, &passage.caption(), question]) {
            Some(Dropped::NumberNotInSource)
        } else {
            hypothesis.says(&text).then_some(Dropped::Repeated)
        };
        self.record(Step::Generate {
            passage: index,
            text: text.clone(),
            support: verdict,
            scores,
            score,
            next,
            dropped,
        });
        if dropped.is_some() {
            self.retract();
            return Ok(None);
        }
        let citations = vec![quote::cite(&passage, &text, question)];
        let sentence = Sentence { text, support: verdict, scores: Some(scores), citations };
        let confidence = relevance * support;
        Ok(Some(Candidate { sentence, evidence: passage, score, confidence, next, is_cut }))
    }

    /// Ordinary RAG, the baseline that reflection must beat.
    pub async fn plain(mut self, retriever: &impl Retriever) -> Result<Answer> {
        let question = &self.request.question;
        let earlier = self.turns.last().map_or("", |turn| turn.question);
        let found = self.retrieve(retriever, format!("{earlier} {question}").trim()).await?;
        let Some(passage) = found.first() else { return Ok(self.finish(Hypothesis::start())) };
        self.note_read(passage, None);
        let mut sequence = self.read("", Some(passage)).await?;
        sequence.push(Token::Relevant);
        let written = self.write(&mut sequence, Some("")).await?;
        let citation = quote::cite(passage, &written.text, question);
        Ok(self.unchecked(written, citation))
    }

    async fn read(&mut self, so_far: &str, passage: Option<&Passage>) -> Result<G::Sequence<'a>> {
        let question = self.request.question.trim();
        let context = Context { turns: &self.turns, question, so_far };
        let prompt = passage.map_or(Prompt::Decide(context), |p| Prompt::Branch(context, p));
        let sequence = self.generator.read(prompt).await?;
        self.stats.prompt_tokens += sequence.prompt_tokens();
        Ok(sequence)
    }

    async fn judge<const N: usize>(
        &mut self,
        sequence: &mut impl Sequence,
        group: [Token; N],
    ) -> Result<[f32; N]> {
        self.stats.generated_tokens += 1;
        sequence.probabilities(group).await
    }

    /// Writes words up to `</s>`. They are shown as a draft that follows `shown_after`, if given.
    async fn write(
        &mut self,
        sequence: &mut impl Sequence,
        shown_after: Option<&str>,
    ) -> Result<Written> {
        let (mut text, mut log_probability, mut count) = (String::new(), 0.0, 0);
        let mut is_cut = true;
        while is_cut && count < self.request.limits.tokens {
            let word = sequence.write_word(!text.is_empty()).await?;
            log_probability += word.log_probability;
            count += 1;
            is_cut = !word.is_end;
            text = sequence.text();
            if let Some(so_far) = shown_after {
                self.draft(join(so_far, &text));
            }
        }
        if is_cut {
            sequence.push(Token::End);
            self.record(Step::Budget { limit: "tokens" });
        }
        self.stats.generated_tokens += count;
        Ok(Written { text, fluency: (log_probability / count as f32).exp(), is_cut })
    }
}
