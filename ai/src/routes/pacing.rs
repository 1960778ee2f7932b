//! Walking a floor to its end.

use glam::Vec2;
use quadrille_ecs::Input;
use quadrille_physics::{Position, navigation::Understudy};
use serde::{Deserialize, Serialize};

use super::{
    course::{Course, Foothold, Hold},
    moves::{Attempt, Move, Start, line_up},
};
use crate::{costs::stamp_of, navigator::Outlook};

/// It looks at most this many columns ahead.
const FURTHEST_LOOK: usize = 16;
/// In cells.
const AT_THE_END_WITHIN: f32 = 0.1;

/// The furthest stance that it has seen it can walk to, and the foothold, side and map that it looked at.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pacing(Option<(Position, Foothold, i8, u64)>);

impl Pacing {
    /// The input that walks on to one side; `None` at a wall, a ledge or a forbidden tile.
    pub(crate) fn walk(&mut self, side: i8, me: &Understudy, outlook: &Outlook<'_>) -> Option<Input> {
        let course = &Course::new(me, outlook);
        let Some(here) = course.foothold_of(me).filter(|here| here.hold == Hold::Ground) else {
            return Some(Input::default());
        };
        let map = stamp_of(course.map);
        let end = match self.0 {
            Some((end, from, toward, on)) if (from, toward, on) == (here, side, map) => end,
            _ => look_along(here, side, me, course)?,
        };
        self.0 = Some((end, here, side, map));
        let is_blocked = me.body.on_wall().is_some_and(|wall| wall * f32::from(side) > 0.0);
        let is_at_the_end = (end - me.body.position()).x * f32::from(side) < AT_THE_END_WITHIN;
        (!is_blocked && !is_at_the_end).then(|| line_up(me, Hold::Ground, end, course))
    }
}

/// As far as it needs to stop in time.
fn look_along(here: Foothold, side: i8, me: &Understudy, course: &Course<'_>) -> Option<Position> {
    let model = me.at_rest();
    let next = |from: &Foothold| {
        let walk = Move::new(Start::Walk, course.middle_of(from.column + i32::from(side)));
        let mut attempt = Attempt::new(walk, Some(*from));
        let landing = course.rehearse(course.place(&model, *from, Vec2::ZERO)?, &mut attempt)?;
        (!attempt.has_flown).then_some(landing.foothold)
    };
    let braking = me.speed_change(course.map, course.surfaces, course.rate) / course.rate.dt();
    let columns = (me.legs.run_speed() * me.legs.run_speed() / braking) as usize;
    course.stance(std::iter::successors(Some(here), next).take(2 + columns.min(FURTHEST_LOOK)).last()?)
}
