//! What a model computed for its latest prompts.
//!
//! The key is made of the very text that was read, and the model owns the entries, so none can be
//! stale: another library, scope, negation, number or name makes another prompt.

use std::{cell::RefCell, num::NonZeroUsize};

use lru::LruCache;

pub(crate) struct Recent<T>(RefCell<LruCache<Vec<u32>, T>>);

impl<T: Clone> Recent<T> {
    pub fn new(entries: usize) -> Self {
        Self(LruCache::new(NonZeroUsize::new(entries).unwrap_or(NonZeroUsize::MIN)).into())
    }

    pub fn get(&self, prompt: &[u32]) -> Option<T> {
        self.0.borrow_mut().get(prompt).cloned()
    }

    pub fn keep(&self, prompt: &[u32], value: T) -> T {
        self.0.borrow_mut().put(prompt.to_vec(), value.clone());
        value
    }
}
