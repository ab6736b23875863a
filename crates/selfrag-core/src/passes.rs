//! The pass that reads a passage: which tokens are legal at each step, and what is read from them.
//!
//! ```text
//! [Relevant] sentence </s> [Fully supported] [Utility:5] next
//! ```

use std::rc::Rc;

use crate::{
    Answer, Dropped, Generator, Next, Passage, Result, Retriever, Scores, Sentence, Sequence, Step,
    Support, Token,
    beam::{Candidate, Hypothesis, join},
    critique::{self, SURE, likeliest},
    quote,
    run::Run,
    whole,
    writing::Written,
};

/// A branch whose passage was judged `[Relevant]`.
pub(crate) struct Relevant<S> {
    pub sequence: S,
    passage: Rc<Passage>,
    pub index: usize,
    pub relevance: f32,
    pub standing: f32,
}

impl<'a, G: Generator> Run<'a, G> {
    pub async fn critique(
        &mut self,
        so_far: &str,
        passage: &Rc<Passage>,
        is_first: bool,
    ) -> Result<Option<Relevant<G::Sequence<'a>>>> {
        let mut sequence = self.read(so_far, Some(passage)).await?;
        let [relevance, _] = self.judge(&mut sequence, Token::RELEVANCE).await?;
        let standing = critique::standing(relevance, is_first);
        let relevant = standing >= self.thresholds.relevance;
        let index = self.note_read(passage, Some(relevance));
        let (source, heading) = (passage.place.source.clone(), passage.place.heading.clone());
        self.record(Step::Critique {
            passage: index,
            source,
            heading,
            relevance,
            standing,
            relevant,
        });
        sequence.push(Token::Relevant);
        let passage = Rc::clone(passage);
        Ok(relevant.then_some(Relevant { sequence, passage, index, relevance, standing }))
    }

    /// The branch's sentence, unless it is dropped.
    pub async fn generate(
        &mut self,
        hypothesis: &Hypothesis,
        branch: &mut Relevant<impl Sequence>,
    ) -> Result<Option<Candidate>> {
        let (so_far, least) = (hypothesis.text(), self.thresholds.support);
        let mut written = self.write(&mut branch.sequence, Some(&so_far)).await?;
        if let Some(list) = whole::introduced(&written.text, &branch.passage)
            && self.replace(&mut branch.sequence, &list)?
        {
            written.text = list;
        }
        let mut judged = self.judge_sentence(hypothesis, branch, written, least).await?;

        // The passage surely answers, so it is the draft that is at fault: it gets one more try.
        if branch.standing >= SURE
            && matches!(
                judged,
                Err(Dropped::Unsupported | Dropped::NumberNotInSource | Dropped::SaysNothing)
            )
        {
            self.retract();
            let first = branch.sequence.start_over().await?;
            let written = self.write_on(&mut branch.sequence, first, Some(&so_far)).await?;
            let bar = SURE / branch.standing;
            judged = self.judge_sentence(hypothesis, branch, written, bar).await?;
        }
        let Ok(draft) = judged else {
            self.retract();
            return Ok(None);
        };

        if let Some(text) = whole::completed(&draft, &self.question)
            && self.replace(&mut branch.sequence, &text)?
        {
            let written =
                Written { text, fluency: draft.fluency, opening: draft.opening, is_cut: false };
            if let Ok(whole) = self.judge_sentence(hypothesis, branch, written, least).await? {
                self.retract();
                self.draft(join(&so_far, &whole.sentence.text));
                return Ok(Some(Candidate { next: Next::Stop, is_bridge: false, ..whole }));
            }
        }
        Ok(Some(draft))
    }

    /// Reads the verdicts that follow a sentence.
    pub async fn judge_sentence(
        &mut self,
        hypothesis: &Hypothesis,
        Relevant { sequence, passage, index, relevance, standing }: &mut Relevant<impl Sequence>,
        Written { text, fluency, opening, is_cut }: Written,
        least_support: f32,
    ) -> Result<std::result::Result<Candidate, Dropped>> {
        let supports = self.judge(sequence, Token::SUPPORT).await?;
        sequence.push(likeliest(Token::SUPPORT, supports));
        let utilities = self.judge(sequence, Token::UTILITY).await?;
        sequence.push(likeliest(Token::UTILITY, utilities));
        let next = likeliest(Next::ALL, self.judge(sequence, Token::NEXT).await?);

        let (verdict, support) = critique::support(supports);
        let utility = critique::utility(utilities);
        let scores = Scores { relevance: *relevance, support, utility: Some(utility) };
        // A bridge is of no use alone. Its worth shows in the sentence that it leads to.
        let is_bridge = next == Next::Retrieve && utility < 0.0 && verdict != Support::None;
        let utility = Some(if is_bridge { 1.0 } else { utility });
        let worth = Scores { relevance: *standing, support, utility };
        let score = self.request.weights.rank(fluency, worth);

        let is_unsupported = support < least_support || verdict == Support::None;
        let sources = [&passage.text, &passage.caption(), &self.question, &hypothesis.text()];
        let dropped = if hypothesis.says(&text) {
            Some(Dropped::Repeated)
        } else if self.generator.is_refusal(&text) {
            Some(Dropped::Declined)
        } else if whole::says_nothing(&text, passage, &self.question) {
            Some(Dropped::SaysNothing)
        } else if self.request.keep_unsupported {
            None
        } else if is_unsupported {
            Some(Dropped::Unsupported)
        } else {
            quote::invents_number(&text, &sources).then_some(Dropped::NumberNotInSource)
        };
        self.record(Step::Generate {
            passage: *index,
            text: text.clone(),
            support: verdict,
            scores,
            score,
            next,
            dropped,
        });
        if let Some(dropped) = dropped {
            return Ok(Err(dropped));
        }
        let citation = quote::cite(passage, &text, &self.question);
        let sentence = Sentence::unchecked(text, Some(citation));
        Ok(Ok(Candidate {
            sentence: Sentence { support: verdict, scores: Some(scores), ..sentence },
            evidence: Rc::clone(passage),
            fluency,
            opening,
            score,
            strength: *standing * support,
            next,
            is_bridge,
            is_cut,
        }))
    }

    /// Ordinary RAG, the baseline that reflection must beat.
    pub async fn plain(mut self, retriever: &impl Retriever) -> Result<Answer> {
        let found = self.retrieve(retriever, &self.question_in_context(), 1).await?;
        let Some(passage) = found.first() else {
            return Ok(self.finish(Hypothesis::start(), None));
        };
        self.note_read(passage, None);
        let mut sequence = self.read("", Some(passage)).await?;
        sequence.push(Token::Relevant);
        let Written { text, is_cut, .. } = self.write(&mut sequence, Some("")).await?;
        let citation = quote::cite(passage, &text, &self.question);
        Ok(self.one_sentence(Sentence::unchecked(text, Some(citation)), is_cut))
    }
}
