//! A summary is the main point of each of a few passages, cited and judged like any sentence.

use crate::{
    Answer, Generator, Result, Retriever, Signals,
    beam::{Candidate, Hypothesis},
    run::Run,
};

impl<G: Generator> Run<'_, G> {
    /// `subject` is a file, a topic, or empty for all the documents.
    pub async fn summarise(mut self, retriever: &impl Retriever, subject: &str) -> Result<Answer> {
        let count = self.request.limits.sentences;
        let overview = retriever.overview(&self.question, subject.is_empty(), count).await?;
        let passages = if overview.is_empty() && !subject.is_empty() {
            self.question = format!("What is the main point about {subject}?");
            self.retrieve(retriever, subject, count).await?
        } else {
            let message = std::mem::replace(&mut self.question, "What is the main point?".into());
            self.note_found(message, overview, count)
        };
        self.turns.clear();

        self.expect("", &passages).await?;
        let mut summary = Hypothesis::start();
        for passage in &passages {
            let Some(mut relevant) = self.critique("", passage, true).await? else { continue };
            if let Some(mut point) = self.generate(&summary, &mut relevant).await? {
                self.assess(retriever, &mut point, Signals::new()).await?;
                summary = summary.with(Candidate { is_bridge: false, ..point });
            }
        }
        Ok(self.finish(summary.stopped(false), None))
    }
}
