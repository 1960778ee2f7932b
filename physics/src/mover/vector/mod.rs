//! The movers for the common cases, a group of bodies at a time and with no branch.
//!
//! Each reads one [window](crate::tiles::patches::Windows) of the map for a body. A body that needs more is *declined* and left
//! to the plain mover, with which these agree bit for bit. A declined lane computes nonsense, which is thrown away.
//!
//! Everything is inlined, and closures hold no vector work: only inlined code gets the enabled instructions.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod boxes;
mod columns;
mod lanes;
mod points;

pub(super) use columns::Portable;
use lanes::Lanes;
pub(super) use lanes::Simd;

use super::Step;
use crate::{
    Body,
    body::flag,
    body::velocity::REST_SPEED,
    tiles::patches::{COLUMNS, Layout, MARGIN},
};

/// Where each group of four starts among a body's words.
const POSITION: usize = 0;
const VELOCITY: usize = 4;
const KEPT: usize = 8;
const MOVED_AND_FLAGS: usize = 12;
const FLAGS_AND_EXTENT: usize = 14;

/// Moves the bodies that it can, and hands each of the others, untouched, to `plain`.
#[inline(always)]
pub(super) fn run<S: Simd>(
    simd: S,
    groups: &mut [S::Group],
    step: &Step<'_>,
    plain: &mut impl FnMut(&mut Body),
) {
    // Boxes and points seldom share an archetype. If they do, those of the other kind are declined.
    if groups.get(groups.len() / 2).is_some_and(|group| group.as_ref()[0].has(flag::POINT)) {
        points::run(simd, groups, step, plain);
    } else {
        boxes::run(simd, groups, step, plain);
    }
}

/// As [`Layout::locate`]: the byte at which a window starts, and the bits to drop there, all of them for a ghost.
#[inline(always)]
fn locate<S: Simd>(layout: Layout, x: Lanes<S>, y: Lanes<S>, flags: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
    let (column, row) = (x.max(-COLUMNS).min(layout.width), y.max(-MARGIN).min(layout.height));
    let nibble = column * layout.nibbles_per_strip + row + (COLUMNS * layout.nibbles_per_strip + MARGIN);
    (nibble.shift_right(1), (nibble & 1).shift_left(2) | flags & flag::GHOST)
}

/// Of an `f32`.
#[inline(always)]
fn magnitude<S: Simd>(float: Lanes<S>) -> Lanes<S> {
    float & i32::MAX
}

#[inline(always)]
fn faded<S: Simd>(speed: Lanes<S>, kept: Lanes<S>) -> Lanes<S> {
    let speed = speed.float_times(kept);
    speed.without(magnitude(speed).float_is_below(REST_SPEED))
}

/// Not zero for a body with a friction that has yet to learn the tick rate.
#[inline(always)]
fn unconverted<S: Simd>([a, b, c, d]: [Lanes<S>; 4]) -> Lanes<S> {
    (a | b | c | d).shift_right(31)
}

#[inline(always)]
fn load<const AT: usize, S: Simd>(simd: S, group: &S::Group) -> [Lanes<S>; 4] {
    let [a, b, c, d] = simd.load::<AT>(group);
    [Lanes { words: a, simd }, Lanes { words: b, simd }, Lanes { words: c, simd }, Lanes { words: d, simd }]
}

#[inline(always)]
fn store<const AT: usize, S: Simd>([a, b, c, d]: [Lanes<S>; 4], group: &mut S::Group) {
    a.simd.store::<AT>([a.words, b.words, c.words, d.words], group);
}

#[inline(always)]
fn write_back<S: Simd>(
    [position, velocity, moved]: [[Lanes<S>; 4]; 3],
    declined: Lanes<S>,
    group: &mut S::Group,
    plain: &mut impl FnMut(&mut Body),
) {
    let (mut declined, mut before) = (declined.simd.nonzero(declined.words), None);
    if declined != 0 {
        before = Some(*group);
    }
    store::<POSITION, S>(position, group);
    store::<VELOCITY, S>(velocity, group);
    store::<MOVED_AND_FLAGS, S>(moved, group);
    let Some(before) = &before else { return };
    while declined != 0 {
        let lane = declined.trailing_zeros() as usize;
        group.as_mut()[lane] = before.as_ref()[lane];
        plain(&mut group.as_mut()[lane]);
        declined &= declined - 1;
    }
}
