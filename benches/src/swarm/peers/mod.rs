//! The swarm on other engines.

mod on_bevy;
mod on_platformer;
mod on_rapier;
mod sweep;

use quadrille::glam::{BVec2, Vec2};
use quadrille_demos::swarm::workload::BodySpec;

use super::{
    contender,
    plain::{Contacts, Motion},
};
use crate::bench::Contender;

pub(super) fn contenders() -> [Contender; 5] {
    [
        contender("bevy_ecs", on_bevy::points),
        contender("bevy_ecs-parallel", on_bevy::points_in_parallel),
        contender("bevy_ecs-swept", on_bevy::boxes),
        contender("macroquad-platformer", on_platformer::OnPlatformer::new),
        contender("rapier2d", on_rapier::OnRapier::new).only_at(0..=10_000),
    ]
}

/// The top left corner of a body's box.
fn corner(spec: &BodySpec) -> Vec2 {
    spec.cell.as_vec2() + Vec2::new(0.5 - spec.size.x / 2.0, 1.0 - spec.size.y)
}

/// A box's tick, around a `slide` that moves it and says on which axes something stopped it.
#[inline]
fn move_box(motion: &mut Motion, slide: impl FnOnce(Vec2) -> BVec2) -> Contacts {
    let wanted = motion.sum() + Vec2::new(0.0, motion.gravity / 2.0);
    let (stopped, mut contacts) = (slide(wanted), Contacts::default());
    if stopped.x {
        contacts.wall = if wanted.x > 0.0 { 1 } else { -1 };
        motion.stop(0);
    }
    if stopped.y {
        contacts.ground = wanted.y > 0.0;
        motion.stop(1);
    }
    motion.fade_and_fall(&contacts);
    contacts
}
