//! A [`Body`](super::Body) as checksums and saves hold it. These fields and their order never change.

use bytemuck::{Pod, Zeroable, cast};
use quadrille_ecs::saving::{Packed, put_words, take_words};
use serde::{Deserialize, Serialize};

use super::{Body, Extent, Position, velocity::Kept};

#[derive(Clone, Copy, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct Raw {
    position: Position,
    speed: [f32; 2],
    bump: [f32; 2],
    /// For `speed`, then for `bump`.
    kept: [Kept; 4],
    moved: [i32; 2],
    flags: u32,
    gravity: f32,
    extent: [Extent; 2],
}

impl From<super::Raw> for Raw {
    #[inline(always)]
    fn from(raw: super::Raw) -> Self {
        let super::Raw { position, speed, flags, gravity, speed_kept, bump, moved, extent, bump_kept } = raw;
        Self { position, speed, bump, kept: cast([speed_kept, bump_kept]), moved, flags, gravity, extent }
    }
}

impl From<Raw> for super::Raw {
    #[inline(always)]
    fn from(Raw { position, speed, bump, kept, moved, flags, gravity, extent }: Raw) -> Self {
        let [speed_kept, bump_kept] = cast(kept);
        Self { position, speed, flags, gravity, speed_kept, bump, moved, extent, bump_kept }
    }
}

impl Packed for Body {
    #[inline]
    fn pack(&self, bytes: &mut Vec<u8>) {
        put_words::<18>(bytes, cast(Raw::from(self.0)));
    }

    #[inline]
    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        Some(Self(cast::<_, Raw>(take_words::<18>(bytes)?).into()))
    }
}
