use std::{fmt, ops::BitOr};

use serde::{Deserialize, Serialize};

/// A set of the 32 collision layers, whose meanings a game chooses. Join sets with `|`.
///
/// ```
/// # use quadrille_physics::CollisionLayers;
/// const HERO: CollisionLayers = CollisionLayers::single(0);
/// const ENEMY: CollisionLayers = CollisionLayers::single(1);
/// assert!((HERO | ENEMY).intersects(ENEMY) && !HERO.intersects(ENEMY));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, serde::Deserialize)]
pub struct CollisionLayers(pub(super) u32);

impl CollisionLayers {
    /// No layer.
    pub const NONE: Self = Self(0);
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);

    /// One layer.
    ///
    /// # Panics
    /// Past layer 31; in a `const`, that is a compile error.
    pub const fn single(layer: u32) -> Self {
        assert!(layer < u32::BITS, "collision layers are numbered from 0 to 31");
        Self(1 << layer)
    }

    /// The layers of both. It is `|`, for a `const`.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether they share a layer.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for CollisionLayers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Debug for CollisionLayers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ALL => f.write_str("all"),
            _ => f.debug_set().entries((0..u32::BITS).filter(|layer| self.0 >> layer & 1 != 0)).finish(),
        }
    }
}

/// The component that lets the box of a [`Body`](crate::Body) be found by [`Overlaps`](crate::Overlaps). It blocks
/// nothing.
///
/// It lies *on* some layers and *meets* others, its mask. Two that overlap are a pair if either meets a layer that
/// the other is on.
///
/// ```
/// # use quadrille_physics::*;
/// const HERO: CollisionLayers = CollisionLayers::single(0);
/// const COIN: CollisionLayers = CollisionLayers::single(1);
/// let (hero, coin) = (Collider::on(HERO).meets(COIN), Collider::on(COIN));
/// assert!(hero.mask().intersects(coin.layers()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collider {
    pub(super) role: Role,
    pub(super) push: f32,
}

/// What colliders must share to be sorted into one grid.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct Role {
    pub(super) layers: CollisionLayers,
    pub(super) mask: CollisionLayers,
    pub(super) pushed_by: CollisionLayers,
    pub(super) sends_events: bool,
    /// Left out while false, as checksums had no such field.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) round: bool,
    /// Always 0. With no gap in it, a role is one load.
    #[serde(skip)]
    padding: u16,
}

/// In two steps, where a derived one takes five. An update compares every collider's.
impl PartialEq for Role {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Role {
    #[inline(always)]
    pub(super) fn bits(&self) -> [u64; 2] {
        let Self { layers, mask, pushed_by, sends_events, round, padding } = *self;
        let switches = u64::from(sends_events) << 32 | u64::from(round) << 40 | u64::from(padding) << 48;
        [u64::from(layers.0) | u64::from(mask.0) << 32, u64::from(pushed_by.0) | switches]
    }

    pub(super) fn pairs_with(self, other: Self) -> bool {
        (self.mask | self.pushed_by).intersects(other.layers)
            || (other.mask | other.pushed_by).intersects(self.layers)
    }
}

impl Collider {
    /// On these layers, and meeting none: others find it.
    pub fn on(layers: CollisionLayers) -> Self {
        let role = Role {
            layers,
            mask: CollisionLayers::NONE,
            pushed_by: CollisionLayers::NONE,
            sends_events: false,
            round: false,
            padding: 0,
        };
        Self { role, push: 0.0 }
    }

    /// With this mask.
    #[must_use]
    pub fn meets(self, mask: CollisionLayers) -> Self {
        Self { role: Role { mask, ..self.role }, ..self }
    }

    /// A circle in the middle of the body's box, as wide as its shorter side. Tiles and solids still meet the box.
    #[must_use]
    pub fn round(self) -> Self {
        Self { role: Role { round: true, ..self.role }, ..self }
    }

    /// Sending [`OverlapStarted`](crate::OverlapStarted) and [`OverlapEnded`](crate::OverlapEnded) for what it meets.
    #[must_use]
    pub fn with_events(self) -> Self {
        Self { role: Role { sends_events: true, ..self.role }, ..self }
    }

    /// Pairing with whatever it overlaps on these layers, and eased away from it. For thousands that pack tightly,
    /// [`Crowd`](crate::Crowd) is several times as fast.
    ///
    /// The push is added to its bump, so walls still stop it. It grows with the depth of the overlap up to
    /// `acceleration`, in cells a second squared, however many press on it. One that is not finite gives none.
    #[must_use]
    pub fn pushed_by(self, layers: CollisionLayers, acceleration: f32) -> Self {
        let push = if acceleration.is_finite() { acceleration } else { 0.0 };
        Self { role: Role { pushed_by: layers, ..self.role }, push }
    }

    /// Whether it is [`round`](Self::round).
    pub fn is_round(&self) -> bool {
        self.role.round
    }

    /// The layers that it is on.
    pub fn layers(&self) -> CollisionLayers {
        self.role.layers
    }

    /// The layers that it meets.
    pub fn mask(&self) -> CollisionLayers {
        self.role.mask
    }
}
