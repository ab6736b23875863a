//! The pass that reads no passage: whether to retrieve, and for what.
//!
//! ```text
//! [Retrieval] Find: query </s>    [Retrieval] Summary: subject </s>    [Retrieval] Total
//! [No Retrieval] reply </s> next
//! ```

use crate::{
    Context, Generator, Mode, Next, Passage, Place, Prompt, Result, Sentence, Sequence, Step,
    Support, Token, critique::likeliest, run::Run, verify,
};

/// A lookup taken for a summary or a count goes unanswered, so those need this probability.
const SURE_OF_TASK: f32 = 0.7;
/// Small talk is not checked, and a reply that the model writes less fluently is mostly nonsense.
const SURE_OF_REPLY: f32 = 0.75;
const WHAT_I_DO: &str = "I am best at questions about your documents. Ask me one.";

pub(crate) enum Decision {
    /// With its query or, for a summary, its subject.
    Retrieve(Task, String),
    /// With whether a limit cut it short.
    Reply(Sentence, bool),
}

/// What the model takes a message to ask for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Task {
    Find,
    Summary,
    /// Counting or arithmetic over many rows.
    Count,
}

impl<G: Generator> Run<'_, G> {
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
            let (reply, is_cut) = self.reply(sequence).await?;
            return Ok(Decision::Reply(reply, is_cut));
        }

        sequence.push(Token::Retrieval);
        let first = sequence.write_word(false).await?;
        let task = match sequence.text().as_str() {
            _ if first.log_probability.exp() < SURE_OF_TASK => Task::Find,
            "Summary" => Task::Summary,
            "Total" => Task::Count,
            _ => Task::Find,
        };
        // A question that leans on no earlier turn is its own best query.
        if task == Task::Count || (task == Task::Find && self.turns.is_empty()) {
            self.stats.generated_tokens += 1;
            return Ok(Decision::Retrieve(task, self.question.clone()));
        }
        let written = self.write_on(&mut sequence, first, None).await?.text;
        Ok(Decision::Retrieve(task, self.after_task(task, &written)))
    }

    /// The query for what the answer so far leaves open.
    pub async fn next_query(&mut self, so_far: &str) -> Result<String> {
        let sequence = self.read(so_far, None).await?;
        self.write_query(sequence).await
    }

    /// The query in the words that a document would use. A follow-up's rewriting may have lost
    /// its subject, so that is tried as typed, after the question before it.
    pub async fn reword(&mut self, query: &str) -> Result<String> {
        if !self.turns.is_empty() && query != self.question {
            return Ok(self.question_in_context());
        }
        let context = Context { turns: &[], question: query, so_far: "" };
        let sequence = self.generator.read(Prompt::Decide(context)).await?;
        self.stats.prompt_tokens += sequence.prompt_tokens();
        self.write_query(sequence).await
    }

    async fn write_query(&mut self, mut sequence: impl Sequence) -> Result<String> {
        sequence.push(Token::Retrieval);
        let written = self.write(&mut sequence, None).await?.text;
        Ok(self.after_task(Task::Find, &written))
    }

    /// Only a summary can do without words after the task's name.
    fn after_task(&self, task: Task, written: &str) -> String {
        match written.split_once(':').map_or(written, |(_, rest)| rest.trim()) {
            "" if task != Task::Summary => self.question.clone(),
            rest => rest.to_owned(),
        }
    }

    /// Small talk goes unchecked. A reply that draws on the message's own text is checked there.
    async fn reply(&mut self, mut sequence: impl Sequence) -> Result<(Sentence, bool)> {
        sequence.push(Token::NoRetrieval);
        let reply = self.write(&mut sequence, Some("")).await?;
        // Kept from searching, the model may write its query all the same.
        if reply.text.starts_with("Find:") {
            return Ok(self.withdraw());
        }
        if likeliest(Next::ALL, self.judge(&mut sequence, Token::NEXT).await?) == Next::Stop {
            if reply.fluency < SURE_OF_REPLY && self.request.mode == Mode::Adaptive {
                return Ok(self.withdraw());
            }
            return Ok((Sentence::unchecked(reply.text, None), reply.is_cut));
        }
        let place = Place { source: "message".into(), ..Place::default() };
        let message = Passage { place, text: self.question.clone(), ..Passage::default() };
        let checked =
            verify::judge(self.generator, &reply.text, &[message], &mut self.stats).await?;
        self.record(Step::Check { text: reply.text, support: checked.support });
        if checked.support == Support::None && !self.request.keep_unsupported {
            return Ok(self.withdraw());
        }
        Ok((checked, reply.is_cut))
    }

    fn withdraw(&mut self) -> (Sentence, bool) {
        self.retract();
        (Sentence::unchecked(WHAT_I_DO.into(), None), false)
    }
}
