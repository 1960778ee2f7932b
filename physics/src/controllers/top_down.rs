use quadrille_ecs::Controller;
use serde::{Deserialize, Serialize};

use super::{Corners, Gait, Moment, sane};
use crate::{Body, body::flag, body::position::to_units, body::velocity::is_gentle};

/// The component that walks a [`Body`] by its [`Controller`]'s stick, as seen from above.
///
/// It is as fast on a diagonal as straight on, and slides round a corner that it only clips. It sets the body's speed
/// and facing just before bodies move; knock it about with [`Body::bump`].
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*, glam::vec2};
/// let mut game = Game::new(TileMap::default());
/// let walker = TopDown::default().running(5.0, 0.1);
/// let hero = game.spawn((Body::at(Position::default()), walker, Controller::player(0)));
/// game.inputs().set(0, Script::default().hold(0..30, Input::default().with_stick(vec2(1.0, 1.0))));
/// (0..30).for_each(|_| game.tick());
/// assert!((game.world().get::<&Body>(hero).unwrap().speed().length() - 5.0).abs() < 1e-4);
/// ```
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[must_use]
pub struct TopDown {
    pub(super) gait: Gait,
    pub(super) corner_cells: f32,
}

impl Default for TopDown {
    fn default() -> Self {
        Self { gait: Gait::new(6.0, 0.1), corner_cells: 0.4 }
    }
}

impl TopDown {
    /// At `speed` cells a second, reached from rest in `seconds`. The default is 6 and 0.1.
    pub fn running(self, speed: f32, seconds: f32) -> Self {
        Self { gait: Gait::new(speed, seconds), ..self }
    }

    /// Sliding round a tile's corner that it overlaps by up to this many cells, under 1. The default is 0.4.
    pub fn corner_correction(self, cells: f32) -> Self {
        Self { corner_cells: sane(cells), ..self }
    }

    pub(super) fn drive(&self, body: &mut Body, pad: &Controller, moment: Moment) {
        let gap = pad.stick().clamp_length_max(1.0) * self.gait.speed - body.speed();
        let change = self.gait.change(moment);
        body.be_gentle_if(is_gentle(change));
        body.0.speed = (body.speed() + gap.clamp_length_max(change)).into();
        body.face(pad.stick().x);
    }

    /// The [`Corners::reach`] that they all have, if they have the same.
    pub(crate) fn shared_reach(all: &[Self]) -> Option<i64> {
        let first = all.first()?;
        let differences =
            all.iter().fold(0, |bits, one| bits | one.corner_cells.to_bits() ^ first.corner_cells.to_bits());
        (differences == 0).then(|| first.corners().reach)
    }

    pub(crate) fn corners(&self) -> Corners {
        let sides = flag::LEFT | flag::RIGHT | flag::CEILING | flag::GROUND;
        Corners { reach: to_units(self.corner_cells.into()), sides, gradual: true }
    }
}
