use std::{fmt, sync::OnceLock};

use serde::{Deserialize, Serialize};

/// A string reduced to four bytes: the name of a cooldown, a timer, a sprite or a tile tag.
///
/// Methods take strings and make the name themselves; keep a `Name` only to store one. Two
/// different strings share a name with a chance of one in four billion.
///
/// ```
/// # use quadrille_ecs::Name;
/// assert_eq!(Name::from("dash"), Name::new(&String::from("dash")));
/// assert_eq!(Name::new("dash").to_string(), "dash");
/// assert!(Name::new("dash").is("dash"));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Name(u32);

/// Spellings, for messages only. Lock-free because first uses happen inside ticks.
static SPELLINGS: [OnceLock<(u32, Box<str>)>; 4096] = [const { OnceLock::new() }; 4096];
const PROBES: usize = 16;

impl Name {
    /// The name of `text`, whose spelling is kept for the inspector and for error messages.
    pub fn new(text: &str) -> Self {
        let name = Self::hashed(text);
        name.slots().find(|slot| slot.get_or_init(|| (name.0, text.into())).0 == name.0);
        name
    }

    /// Whether it is the name of `text`. For a literal this is one comparison, where [`new`](Self::new) also looks the
    /// spelling up.
    #[inline(always)]
    pub fn is(self, text: &str) -> bool {
        self == Self::hashed(text)
    }

    /// The four bytes, which are the same on every machine and in every release.
    pub fn to_bits(self) -> u32 {
        self.0
    }

    pub(crate) fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// FNV-1a. Checksums and replays depend on it, so it never changes.
    #[inline(always)]
    pub(crate) const fn hashed(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut hash = 0x811c_9dc5_u32;
        let mut at = 0;
        while at < bytes.len() {
            hash = (hash ^ bytes[at] as u32).wrapping_mul(0x0100_0193);
            at += 1;
        }
        Self(hash)
    }

    fn slots(self) -> impl Iterator<Item = &'static OnceLock<(u32, Box<str>)>> {
        (0..PROBES).map(move |probe| &SPELLINGS[(self.0 as usize).wrapping_add(probe) % SPELLINGS.len()])
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.slots().filter_map(OnceLock::get).find(|(hash, _)| *hash == self.0) {
            Some((_, text)) => f.write_str(text),
            None => write!(f, "#{:08x}", self.0),
        }
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}
