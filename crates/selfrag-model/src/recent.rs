//! What a model computed for its latest prompts.
//!
//! The key is made of the very text that was read, and the model owns the entries, so none can be
//! stale: another library, scope, negation, number or name makes another prompt. It names
//! the caller too, or a quick reply would tell what someone else had asked.

use std::{cell::RefCell, num::NonZeroUsize};

use lru::LruCache;

use crate::Pace;

pub(crate) struct Recent<T>(RefCell<LruCache<(String, Vec<u32>), T>>);

impl<T: Clone> Recent<T> {
    pub fn new(entries: usize) -> Self {
        Self(LruCache::new(NonZeroUsize::new(entries).unwrap_or(NonZeroUsize::MIN)).into())
    }

    pub fn get(&self, pace: &impl Pace, prompt: &[u32]) -> Option<T> {
        self.0.borrow_mut().get(&(pace.caller(), prompt.to_vec())).cloned()
    }

    pub fn keep(&self, pace: &impl Pace, prompt: &[u32], value: T) -> T {
        self.0.borrow_mut().put((pace.caller(), prompt.to_vec()), value.clone());
        value
    }
}
