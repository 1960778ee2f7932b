//! The players that a camera keeps in view together.

use hecs::Entity;
use quadrille_ecs::{Controller, FrameTime, WorldView, cache::prefetch_past};
use quadrille_physics::{Body, Bounds, Position};

use crate::Smoother;

#[derive(Clone, Copy)]
pub(super) struct Group {
    /// Around them all, as they are drawn.
    pub(super) bounds: Bounds,
    /// The lowest-numbered player's entity and teleport count: the camera jumps when that one does.
    pub(super) leader: (Entity, u16),
    leader_number: usize,
}

impl Group {
    pub(super) fn of_players(world: WorldView<'_>, smoother: &Smoother, time: FrameTime) -> Option<Self> {
        let mut played = world.query::<(Entity, &Body, &Controller)>();
        let players = played.iter().filter_map(|(entity, body, controller)| {
            prefetch_past(controller);
            let leader_number = controller.player_index()?;
            let bounds = body.bounds().shifted(smoother.position(world, entity, time)? - body.position());
            Some(Self { bounds, leader: (entity, body.teleport_count()), leader_number })
        });
        players.reduce(Self::join)
    }

    fn join(self, other: Self) -> Self {
        let min = Position::from(self.bounds.min().to_dvec2().min(other.bounds.min().to_dvec2()));
        let max = Position::from(self.bounds.max().to_dvec2().max(other.bounds.max().to_dvec2()));
        let first = if self.leader_number <= other.leader_number { self } else { other };
        Self { bounds: Bounds::new(min, max - min), ..first }
    }
}
