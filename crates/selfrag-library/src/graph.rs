//! The HNSW graph of a sealed segment. Its points are indices into the segment's own vectors.

use std::sync::Arc;

use instant_distance::{Builder, Heuristic, Hnsw, Search};
use selfrag_core::Result;
use serde::{Deserialize, Serialize};

use crate::{
    frame,
    vectors::{Vector, Vectors},
};

const EF_CONSTRUCTION: usize = 80;
const EF_SEARCH: usize = 80;
/// Marks the point that a search starts from, and a free place in a list of neighbours.
const NONE: u32 = u32::MAX;

struct Space {
    stored: Arc<Vectors>,
    query: Vectors,
}

impl Space {
    #[inline(always)]
    fn vector(&self, point: &Point) -> Vector<'_> {
        let (vectors, index) = match point.index {
            NONE => (&self.query, 0),
            index => (&*self.stored, index as usize),
        };
        vectors.get(index)
    }
}

/// Of any two points that are compared, one has the space: all while building, and then the query.
#[derive(Clone, Serialize, Deserialize)]
struct Point {
    index: u32,
    #[serde(skip)]
    space: Option<Arc<Space>>,
}

impl instant_distance::Point for Point {
    fn distance(&self, other: &Self) -> f32 {
        let space = self.space.as_ref().or(other.space.as_ref()).expect("one point has the space");
        1.0 - space.vector(self).cosine(space.vector(other))
    }
}

/// instant-distance's own fields, which it keeps private and never checks.
#[derive(Deserialize)]
struct Unchecked {
    ef_search: usize,
    points: Vec<u32>,
    zero: Vec<[[u32; 32]; 2]>,
    layers: Vec<Vec<[u32; 32]>>,
}

impl Unchecked {
    fn is_sound(&self, passages: usize) -> bool {
        let within = |ids: &[u32], len| ids.iter().all(|&id| id == NONE || (id as usize) < len);
        let sizes = self.layers.iter().rev().map(Vec::len).chain([self.zero.len()]);
        (1..=16 * EF_SEARCH).contains(&self.ef_search)
            && self.points.len() == self.zero.len()
            && self.points.iter().all(|&index| (index as usize) < passages)
            && within(self.zero.as_flattened().as_flattened(), self.zero.len())
            && [1].into_iter().chain(sizes).is_sorted()
            && self.layers.iter().all(|layer| within(layer.as_flattened(), layer.len()))
    }
}

pub(crate) struct Graph(Hnsw<Point>);

impl Graph {
    pub fn open(name: &str, bytes: &[u8], passages: usize) -> Result<Self> {
        if !frame::open::<Unchecked>(name, bytes)?.is_sound(passages) {
            return Err(frame::damaged(name, "links to passages that do not exist"));
        }
        frame::open(name, bytes).map(Self)
    }

    /// The nearest passages with their cosines, nearest first.
    pub fn nearest(&self, stored: &Arc<Vectors>, query: Vector<'_>) -> Vec<(u32, f32)> {
        let space = Space { stored: Arc::clone(stored), query: Vectors::gather(&[Some(query)]) };
        let (query, mut search) =
            (Point { index: NONE, space: Some(space.into()) }, Search::default());
        self.0.search(&query, &mut search).map(|it| (it.point.index, 1.0 - it.distance)).collect()
    }
}

/// Turns a job from [`Library::graph_job`](crate::Library::graph_job) into a graph. It is one
/// long call that needs no library, so that another thread can make it.
pub fn build_graph(job: &[u8]) -> Result<Vec<u8>> {
    let stored: Arc<Vectors> = frame::open("a graph's job", job)?;
    let space = Arc::new(Space { stored, query: Vectors::default() });
    let points = space.stored.held().map(|index| Point { index, space: Some(Arc::clone(&space)) });
    // Keeping pruned neighbours fills every list, and each insertion then compares all their pairs.
    let heuristic = Heuristic { extend_candidates: false, keep_pruned: false };
    let builder = Builder::default().seed(0).select_heuristic(Some(heuristic));
    let builder = builder.ef_construction(EF_CONSTRUCTION).ef_search(EF_SEARCH);
    Ok(frame::seal(&builder.build_hnsw(points.collect()).0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_graph_of_more_passages_than_its_segment_has_is_refused() {
        let floats: Vec<f32> = (0..16 * 9).map(|index| (index as f32).sin() / 3.0).collect();
        let graph = build_graph(&frame::seal(&Vectors::new(&floats, 16))).unwrap();
        assert!(Graph::open("1.graph", &graph, 9).is_ok());
        assert_eq!(Graph::open("1.graph", &graph, 8).err().unwrap().code(), "library_corrupt");
    }

    #[test]
    fn a_link_out_of_the_graph_is_refused() {
        let mut zero = vec![[[NONE; 32]; 2]; 2];
        let graph = |zero: &[_]| frame::seal(&(EF_SEARCH, vec![0u32, 1], zero, Vec::<u32>::new()));
        assert!(Graph::open("1.graph", &graph(&zero), 2).is_ok());
        zero[0][0][0] = 2;
        assert!(Graph::open("1.graph", &graph(&zero), 2).is_err());
    }
}
