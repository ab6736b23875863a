//! Checks anyone's text, sentence by sentence, with the tokens that judge the model's own.

use futures_util::future::try_join_all;

use crate::{
    Error, Generator, Passage, Prompt, Result, Retriever, Scores, Sentence, Sequence, Stats,
    Support, Token, Verification, critique, quote, text,
};

const MAX_TEXT_CHARS: usize = 20_000;
const MAX_CLAIM_CHARS: usize = 1000;
const PASSAGES_A_CLAIM: usize = 3;
/// No further passage is read for a claim that has this much support.
const ENOUGH_SUPPORT: f32 = 0.8;

/// Gives each sentence of `text` the verdict of the passage that supports it best.
pub async fn verify(
    generator: &impl Generator,
    retriever: &impl Retriever,
    text: &str,
) -> Result<Verification> {
    let mut stats = Stats::default();
    let mut sentences = Vec::new();
    let claims = claims(text)?;
    // Side by side, so that a source can take them as one batch.
    let searches = claims.iter().map(|claim| retriever.retrieve(claim, PASSAGES_A_CLAIM));
    for (&claim, passages) in claims.iter().zip(try_join_all(searches).await?) {
        stats.retrievals += 1;
        // With no passage there is nothing for the model to judge, and nothing that supports it.
        let mut best = Sentence {
            text: claim.into(),
            support: Support::None,
            scores: None,
            citations: vec![],
        };
        let support_of = |sentence: &Sentence| sentence.scores.map(|scores| scores.support);
        for passage in passages {
            let judged = judge(generator, claim, &passage, &mut stats).await?;
            // A contradicted claim keeps the nearest passage, which is the one that corrects it.
            let is_better =
                judged.support != Support::None && support_of(&judged) > support_of(&best);
            if is_better || best.scores.is_none() {
                best = judged;
            }
            if support_of(&best) >= Some(ENOUGH_SUPPORT) {
                break;
            }
        }
        sentences.push(best);
    }
    Ok(Verification { sentences, stats })
}

fn claims(text: &str) -> Result<Vec<&str>> {
    let refuse_past = |limit: usize, what: &str, text: &str| match text.chars().nth(limit) {
        Some(_) => Err(Error::TooLarge(format!(
            "{what} is longer than the limit of {limit} characters. Check it in parts."
        ))),
        None => Ok(()),
    };
    refuse_past(MAX_TEXT_CHARS, "The text", text)?;
    let claims: Vec<&str> = text::sentences(text).into_iter().map(|range| &text[range]).collect();
    if claims.is_empty() {
        return Err(Error::InvalidInput("The text is empty. Give something to check.".into()));
    }
    claims.iter().try_for_each(|claim| refuse_past(MAX_CLAIM_CHARS, "A sentence", claim))?;
    Ok(claims)
}

pub(crate) async fn judge(
    generator: &impl Generator,
    claim: &str,
    passage: &Passage,
    stats: &mut Stats,
) -> Result<Sentence> {
    let mut sequence = generator.read(Prompt::Verify(claim, passage)).await?;
    let [relevance, _] = sequence.probabilities(Token::RELEVANCE).await?;
    sequence.push(Token::Relevant);
    let (verdict, support) = critique::support(sequence.probabilities(Token::SUPPORT).await?);
    stats.prompt_tokens += sequence.prompt_tokens();
    stats.generated_tokens += 2;
    Ok(Sentence {
        text: claim.into(),
        support: verdict,
        scores: Some(Scores { relevance, support, utility: None }),
        citations: vec![quote::cite(passage, claim, "")],
    })
}
