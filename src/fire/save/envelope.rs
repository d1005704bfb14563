//! The version, checksum and size limit round a saved state, and the public ways to it.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::state::State;
use crate::{
    base::{
        error::{Error, Result},
        limits::MAX_SAVE_BYTES,
    },
    fire::Fires,
};

const MAGIC: &[u8; 8] = b"PYRESAVE";
/// Raise this when any type in [`State`] changes, and keep reading the older versions. A new key
/// of a layer needs no new version.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Fires")]
struct Save {
    /// First, so that a newer layout is refused for its version.
    #[serde(deserialize_with = "known_version")]
    version: u32,
    /// The CRC-32 of `state`.
    checksum: u32,
    state: Vec<u8>,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let version = u32::deserialize(deserializer)?;
    check_version(version).map(|()| version).map_err(de::Error::custom)
}

fn check_version(version: u32) -> Result<()> {
    match version {
        VERSION => Ok(()),
        other => Err(Error::invalid(format!(
            "the fires were saved in format {other}, and this version of Pyrelight reads format {VERSION}"
        ))),
    }
}

fn check_size(state: &[u8]) -> Result<()> {
    match state.len() {
        ..=MAX_SAVE_BYTES => Ok(()),
        length => Err(Error::invalid(format!(
            "the saved fires have {length} bytes, above the limit of {MAX_SAVE_BYTES}"
        ))),
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("cannot load the saved fires: {cause}"))
}

fn encode(fires: &Fires) -> Result<Vec<u8>> {
    let state = postcard::to_allocvec(&State::of(fires)?)
        .map_err(|error| Error::invalid(format!("cannot save the fires: {error}")))?;
    check_size(&state).map(|()| state)
}

fn decode(checksum: u32, state: &[u8]) -> Result<Fires> {
    check_size(state)?;
    if crc32fast::hash(state) != checksum {
        return Err(unreadable("their checksum is wrong, so they were cut short or altered"));
    }
    match postcard::take_from_bytes::<State>(state).map_err(unreadable)? {
        (state, []) => state.restore().map_err(unreadable),
        _ => Err(unreadable("there are bytes after their end")),
    }
}

impl Fires {
    /// The fires, their settings, effects and recent history, for [`from_bytes`](Self::from_bytes).
    /// It fails if that takes more than [`MAX_SAVE_BYTES`].
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let state = encode(self)?;
        let [version, checksum] = [VERSION, crc32fast::hash(&state)].map(u32::to_le_bytes);
        Ok([&MAGIC[..], &version, &checksum, &state].concat())
    }

    /// Loads what [`to_bytes`](Self::to_bytes) gave. Its handles hold, and it goes on exactly as
    /// the original would. A save that is damaged, too large or of a newer format is an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let not_a_save = || unreadable("they do not start with `PYRESAVE`");
        let mut rest = bytes.strip_prefix(MAGIC).ok_or_else(not_a_save)?;
        let mut word = || {
            let (word, after) =
                rest.split_first_chunk().ok_or_else(|| unreadable("they are cut short"))?;
            rest = after;
            Result::<u32>::Ok(u32::from_le_bytes(*word))
        };
        check_version(word()?)?;
        decode(word()?, rest)
    }
}

impl Serialize for Fires {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let state = encode(self).map_err(ser::Error::custom)?;
        Save { version: VERSION, checksum: crc32fast::hash(&state), state }.serialize(serializer)
    }
}

/// It fails as [`Fires::from_bytes`] does.
impl<'de> Deserialize<'de> for Fires {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Save { checksum, state, .. } = Save::deserialize(deserializer)?;
        decode(checksum, &state).map_err(de::Error::custom)
    }
}
