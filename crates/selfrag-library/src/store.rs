use std::ops::Range;

use selfrag_core::Result;

use crate::frame;

/// A flat folder of files: OPFS, a real folder, or memory.
pub trait Store {
    /// A whole file, or as much of `range` as it has. `None` if there is no such file.
    async fn read(&self, name: &str, range: Option<Range<usize>>) -> Result<Option<Vec<u8>>>;
    /// After a crash the manifest must hold its old bytes or the new. No other file is in use
    /// while it is written.
    async fn write(&self, name: &str, bytes: &[u8]) -> Result<()>;
    /// Deletes a file, if it is there.
    async fn remove(&self, name: &str) -> Result<()>;
    /// The name of every file.
    async fn list(&self) -> Result<Vec<String>>;
}

pub(crate) async fn read_whole(store: &impl Store, name: &str) -> Result<Vec<u8>> {
    store.read(name, None).await?.ok_or_else(|| frame::damaged(name, "is missing"))
}

pub(crate) const MANIFEST: &str = "manifest";

/// A file that is written once, under a number that is never used again.
#[derive(Debug, Clone, Copy)]
pub(crate) enum File {
    Text,
    Index,
    Graph,
}

impl File {
    pub fn name(self, number: u32) -> String {
        let extension = match self {
            Self::Text => "text",
            Self::Index => "index",
            Self::Graph => "graph",
        };
        format!("{number}.{extension}")
    }

    /// A folder may hold other files, which are left alone.
    pub fn is_ours(name: &str) -> bool {
        let number = name.split('.').next().and_then(|stem| stem.parse().ok());
        let kinds = [Self::Text, Self::Index, Self::Graph];
        number.is_some_and(|number| kinds.iter().any(|kind| kind.name(number) == name))
    }
}
