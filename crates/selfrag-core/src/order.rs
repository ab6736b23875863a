//! A stable sort for where time is not short. Each use of the standard one adds to the download.

use std::cmp::Ordering;

/// As the standard `sort_by` and `sort_by_cached_key`, through one sort of indices.
#[allow(missing_docs)]
pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
        sources.into_iter().enumerate().for_each(|(at, from)| self.swap(at, from));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let sources = swaps(self.len(), &|a, b| keys[a].cmp(&keys[b]));
        sources.into_iter().enumerate().for_each(|(at, from)| self.swap(at, from));
    }
}

/// For each place in turn, the place to swap it with.
fn swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..len).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    for at in 0..len {
        // An earlier swap has moved what stood there.
        while sources[at] < at {
            sources[at] = sources[sources[at]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_what_the_standard_sort_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in 0..60 {
            let mut expected: Vec<_> = (0..len).map(|at| (random.u8(..9), at)).collect();
            let (mut compared, mut keyed) = (expected.clone(), expected.clone());
            expected.sort_by_key(|it| it.0);
            compared.order_by(|a, b| a.0.cmp(&b.0));
            keyed.order_by_key(|it| it.0);
            assert_eq!([compared, keyed], [expected.clone(), expected]);
        }
    }
}
