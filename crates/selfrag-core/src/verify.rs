//! Checks anyone's text, sentence by sentence, with the tokens that judge the model's own.
//!
//! `[Relevant]` says that a passage settles a claim, and the support group says which way.

use futures_util::future::try_join_all;

use crate::{
    Error, Finding, Generator, Passage, Prompt, Reach, Result, Retriever, Scores, Search, Sentence,
    Sequence, Stats, Support, Token, Verification,
    confidence::log_odds,
    critique::{self, likeliest},
    quote, rules, text,
};

const MAX_TEXT_CHARS: usize = 20_000;
const MAX_CLAIM_CHARS: usize = 1000;
const PASSAGES_A_CLAIM: usize = 3;
/// No further passage is read for a claim that one supports with this probability.
const ENOUGH_SUPPORT: f32 = 0.8;

/// What one passage says of a claim.
struct Reading<'a> {
    passage: &'a Passage,
    relevance: f32,
    standing: f32,
    supports: [f32; 3],
}

impl Reading<'_> {
    fn in_favour(&self) -> f32 {
        self.standing * self.supports[0]
    }

    fn against(&self) -> f32 {
        self.standing * self.supports[2]
    }

    fn finding(&self) -> Finding {
        let [full, _, none] = self.supports.map(|it| it * self.relevance);
        let findings = [Finding::Supported, Finding::Contradicted, Finding::Unstated];
        likeliest(findings, [full, none, 1.0 - full - none])
    }
}

/// Gives each sentence of `text` the verdict of the passage that settles it most clearly.
pub async fn verify(
    generator: &impl Generator,
    retriever: &impl Retriever,
    text: &str,
) -> Result<Verification> {
    let second = generator.second();
    let generator = second.as_ref().unwrap_or(generator);
    let (mut stats, mut sentences, claims) = (Stats::default(), Vec::new(), claims(text)?);
    // Side by side, so that a source can take them as one batch.
    let searches = claims.iter().map(|claim| {
        retriever.retrieve(Search {
            query: claim,
            message: claim,
            is_hop: false,
            count: PASSAGES_A_CLAIM,
            reach: Reach::Best,
        })
    });
    for (claim, passages) in claims.iter().zip(try_join_all(searches).await?) {
        stats.retrievals += 1;
        sentences.push(judge(generator, claim, &passages, &mut stats).await?);
    }
    Ok(Verification { sentences, stats })
}

fn claims(text: &str) -> Result<Vec<String>> {
    let refuse_past = |limit: usize, what: &str, text: &str| match text.chars().nth(limit) {
        Some(_) => Err(Error::TooLarge(format!(
            "{what} is longer than the limit of {limit} characters. Check it in parts."
        ))),
        None => Ok(()),
    };
    refuse_past(MAX_TEXT_CHARS, "The text", text)?;
    let joined = |lines: &str| lines.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    let sentences = text::wrapped_sentences(text).into_iter();
    let claims: Vec<String> = sentences.map(|range| joined(&text[range])).collect();
    if claims.is_empty() {
        return Err(Error::InvalidInput("The text is empty. Give something to check.".into()));
    }
    claims.iter().try_for_each(|claim| refuse_past(MAX_CLAIM_CHARS, "A sentence", claim))?;
    Ok(claims)
}

/// `passages` are best first.
pub(crate) async fn judge(
    generator: &impl Generator,
    claim: &str,
    passages: &[Passage],
    stats: &mut Stats,
) -> Result<Sentence> {
    let mut readings: Vec<Reading> = Vec::new();
    for passage in passages {
        if readings.iter().any(|it| it.in_favour() >= ENOUGH_SUPPORT) {
            break;
        }
        let mut sequence = generator.read(Prompt::Verify(claim, passage)).await?;
        let [relevance, _] = sequence.probabilities(Token::RELEVANCE).await?;
        sequence.push(Token::Relevant);
        let supports = sequence.probabilities(Token::SUPPORT).await?;
        stats.prompt_tokens += sequence.prompt_tokens();
        stats.generated_tokens += 2;
        let standing =
            critique::standing(relevance, readings.is_empty(), generator.tuning().thresholds);
        readings.push(Reading { passage, relevance, standing, supports });
    }

    let clarity = |it: &Reading| it.in_favour().max(it.against());
    let unstated = Sentence {
        support: Support::None,
        finding: Some(Finding::Unstated),
        ..Sentence::unchecked(claim.into(), None)
    };
    let Some(decisive) = readings.iter().rev().max_by(|a, b| clarity(a).total_cmp(&clarity(b)))
    else {
        return Ok(unstated);
    };
    let Reading { passage, relevance, supports, .. } = *decisive;
    let (verdict, support) = critique::support(supports);
    let mut sentence = Sentence {
        scores: Some(Scores { relevance, support, utility: None }),
        citations: vec![quote::cite(passage, claim, "")],
        ..unstated
    };
    match decisive.finding() {
        Finding::Supported if !rules::invents_number(claim, &[&passage.captioned()]) => {
            let others = readings.iter().filter(|it| !std::ptr::eq(*it, decisive));
            let signals = [
                ("relevance", log_odds(relevance)),
                ("support", log_odds(supports[0])),
                ("dissent", others.map(Reading::against).fold(0.0, f32::max)),
            ];
            (sentence.support, sentence.finding) = (verdict, Some(Finding::Supported));
            sentence.assess(generator.tuning().calibration.claim.as_ref(), signals.into());
        }
        Finding::Contradicted => sentence.finding = Some(Finding::Contradicted),
        // The passage bears on it, and some of it holds.
        _ if relevance >= 0.5 && verdict != Support::None => sentence.support = Support::Partial,
        _ => {}
    }
    Ok(sentence)
}
