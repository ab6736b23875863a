//! A cross-encoder puts the passages that search can hardly tell apart in a better order.

use futures_util::future::try_join_all;
use selfrag_core::{Order, Passage, Result};

use crate::Host;

/// Eight passes cost about as much as one reading by `base`. Mostly far fewer are close.
pub(crate) const CONTENDERS: usize = 16;
/// A passage that trails the best by more than this in search seldom wins here.
const CLOSE_SCORE: f32 = 0.22;
/// What another part of the message names is taken to be some seven times as likely to be meant.
const PREFERRED_LOG_ODDS: f32 = 2.0;
/// That holds only this near the best, so that it does not outweigh a match of all the keywords.
const PREFERRED_WITHIN: f32 = 0.16;

/// Reorders the leading passages of `found`. What the query names stays ahead of the rest.
pub(crate) async fn rerank(host: &impl Host, query: &str, found: &mut [Passage]) -> Result<()> {
    let contends = |it: &&Passage| {
        it.score >= found[0].score - CLOSE_SCORE && it.is_named == found[0].is_named
    };
    let count = found.iter().take(CONTENDERS).take_while(contends).count();
    if count < 2 {
        return Ok(());
    }
    let least_preferred = found[0].score - PREFERRED_WITHIN;
    let contenders = &mut found[..count];
    let texts: Vec<_> = contenders.iter().map(Passage::captioned).collect();
    // Side by side, so that a GPU's read-backs overlap.
    let logits = try_join_all(texts.iter().map(|text| host.cross_encode(query, text))).await?;
    for (passage, logit) in contenders.iter_mut().zip(logits) {
        passage.ranking.reranker = Some(logit);
    }
    let logit = |it: &Passage| {
        let is_preferred = it.is_preferred && it.score >= least_preferred;
        it.ranking.reranker.unwrap_or_default() + f32::from(is_preferred) * PREFERRED_LOG_ODDS
    };
    contenders.order_by(|a, b| logit(b).total_cmp(&logit(a)));
    Ok(())
}
