//! Everything stored is a frame: a magic, a version, a value in postcard's encoding, a CRC-32.

use selfrag_core::{Error, Result};
use serde::{Serialize, de::DeserializeOwned};

const MAGIC: &[u8; 4] = b"SRAG";
const VERSION: u16 = 2;

pub(crate) fn seal(value: &impl Serialize) -> Vec<u8> {
    let head = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    let mut frame = postcard::to_extend(value, head).expect("stored types have known lengths");
    frame.extend(crc32fast::hash(&frame).to_le_bytes());
    frame
}

/// Opens a value that every format stores in the same way.
pub(crate) fn open<T: DeserializeOwned>(name: &str, frame: &[u8]) -> Result<T> {
    open_either::<T, T>(name, frame)
}

/// Opens a `T`, which format 1 stored as an `Old`.
pub(crate) fn open_either<T, Old>(name: &str, frame: &[u8]) -> Result<T>
where
    T: DeserializeOwned,
    Old: DeserializeOwned + Into<T>,
{
    let not_ours = || damaged(name, "is cut short, or is no library file");
    let (sealed, checksum) = frame.split_last_chunk().ok_or_else(not_ours)?;
    let versioned = sealed.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
    let (version, body) = versioned.ok_or_else(not_ours)?;
    if crc32fast::hash(sealed) != u32::from_le_bytes(*checksum) {
        return Err(damaged(name, "fails its checksum, so it was cut or altered"));
    }
    let value = match u16::from_le_bytes(*version) {
        1 => postcard::from_bytes(body).map(Old::into),
        VERSION => postcard::from_bytes(body),
        other => return Err(Error::LibraryNewer(other)),
    };
    value.map_err(|_| damaged(name, "cannot be decoded"))
}

pub(crate) fn checksum(frame: &[u8]) -> u32 {
    frame.last_chunk().map_or(0, |&checksum| u32::from_le_bytes(checksum))
}

pub(crate) fn damaged(name: &str, how: &str) -> Error {
    Error::LibraryCorrupt(format!("its file \"{name}\" {how}"))
}
