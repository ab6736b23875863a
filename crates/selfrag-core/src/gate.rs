//! The pass that reads no passage: whether to retrieve.
//!
//! ```text
//! [Retrieval] plan </s>        [No Retrieval] reply </s> next
//! ```

use crate::{
    Generator, Mode, Next, Passage, Place, Prompt, Result, Retriever, Sentence, Sequence, Step,
    Support, Token,
    critique::likeliest,
    findings::Findings,
    plan::{self, Plan},
    run::{Asked, Run},
    verify,
};

const WHAT_I_DO: &str = "I am best at questions about your documents. Ask me one.";

pub(crate) enum Decision {
    Retrieve(Plan),
    Reply(Findings),
}

pub(crate) async fn decide(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    asked: Asked<'_>,
) -> Result<Decision> {
    let mut sequence = run.read(Prompt::Decide(asked.context(""))).await?;
    let [probability, _] = run.judge(&mut sequence, Token::RETRIEVE).await?;
    let threshold = run.request.threshold.unwrap_or(run.thresholds().retrieve);
    let retrieve = match run.request.mode {
        Mode::Adaptive => probability > threshold,
        mode => mode != Mode::Never,
    };
    run.record(Step::Decide { probability, threshold, retrieve });
    if retrieve {
        sequence.push(Token::Retrieval);
        return Ok(Decision::Retrieve(plan::write(run, &mut sequence, asked).await?));
    }
    sequence.push(Token::NoRetrieval);
    let reply = reply(run, &mut sequence).await?.unwrap_or_else(|| {
        run.retract();
        Findings::of(Sentence::unchecked(WHAT_I_DO.into(), None), false)
    });
    Ok(Decision::Reply(Findings { is_direct: true, ..reply }))
}

/// Small talk goes unchecked. A reply that draws on the message's own text is checked there.
async fn reply(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    sequence: &mut impl Sequence,
) -> Result<Option<Findings>> {
    let reply = run.write(sequence, Some("")).await?;
    // Kept from searching, the model may write its plan all the same.
    if plan::is_one(&reply.text) {
        return Ok(None);
    }
    if likeliest(Next::ALL, run.judge(sequence, Token::NEXT).await?) == Next::Stop {
        let is_sound = reply.fluency >= run.thresholds().reply || run.request.mode == Mode::Never;
        let sentence = Sentence::unchecked(reply.text, None);
        return Ok(is_sound.then(|| Findings::of(sentence, reply.is_cut)));
    }
    let place = Place { source: "message".into(), ..Place::default() };
    let message = Passage { place, text: run.message.into(), ..Passage::default() };
    let checked = verify::judge(run.generator, &reply.text, &[message], &mut run.stats).await?;
    run.record(Step::Check { text: reply.text, support: checked.support });
    let is_sound = checked.support != Support::None || run.request.keep_unsupported;
    Ok(is_sound.then(|| Findings::of(checked, reply.is_cut)))
}
