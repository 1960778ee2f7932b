//! The way to the hero from every cell nearby, which all the enemies share.

use std::{collections::VecDeque, fmt};

use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

use super::Progress;

/// The cells that it reaches to each side, so that its cost does not grow with the level.
const REACH: i32 = 48;
const SIDE: i32 = 2 * REACH + 1;
const UNREACHED: u16 = u16::MAX;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Trail {
    goal: Option<IVec2>,
    /// The steps to the goal, row by row.
    steps: Vec<u16>,
}

pub(super) fn install(game: &mut Game) {
    game.insert_resource(Trail::default()).register_saved::<Trail>("trail");
    game.on_fixed(lay_trail);
}

fn lay_trail(tick: &mut Tick) {
    let Some(hero) = tick.resources.get::<Progress>().hero else { return };
    let goal = tick.world.query_one_mut::<&Body>(hero).map(|body| body.center().cell());
    let mut trail = tick.resources.get_mut::<Trail>();
    if let Some(goal) = goal.ok().filter(|goal| trail.goal != Some(*goal)) {
        trail.lay(goal, &tick.resources.get());
    }
}

pub(super) fn is_open(map: &TileMap, cell: IVec2) -> bool {
    cell.cmpge(IVec2::ZERO).all() && cell.cmplt(map.size()).all() && map.get(cell).shape() == Shape::Empty
}

impl Trail {
    fn index(&self, cell: IVec2) -> Option<usize> {
        let place = cell - self.goal? + REACH;
        (place.min_element() >= 0 && place.max_element() < SIDE).then(|| (place.y * SIDE + place.x) as usize)
    }

    fn lay(&mut self, goal: IVec2, map: &TileMap) {
        self.goal = Some(goal);
        self.steps.clear();
        self.steps.resize((SIDE * SIDE) as usize, UNREACHED);
        let mut queue = VecDeque::from([(goal, 0)]);
        while let Some((cell, steps)) = queue.pop_front() {
            let Some(index) = self.index(cell).filter(|index| self.steps[*index] == UNREACHED) else {
                continue;
            };
            if steps == 0 || is_open(map, cell) {
                self.steps[index] = steps;
                queue.extend(
                    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| (cell + step, steps + 1)),
                );
            }
        }
    }

    /// `None` in a wall, or with no way to the hero.
    pub(super) fn steps(&self, cell: IVec2) -> Option<u16> {
        self.index(cell).map(|index| self.steps[index]).filter(|steps| *steps != UNREACHED)
    }

    /// Toward the middle of the best neighboring cell, never across a wall's corner.
    pub(super) fn heading(&self, from: Position) -> Option<Vec2> {
        let here = from.cell();
        let moves = (-1..=1).flat_map(|y| (-1..=1).map(move |x| ivec2(x, y)));
        let clear = moves.filter(|step| {
            self.steps(here + *step * IVec2::X).and(self.steps(here + *step * IVec2::Y)).is_some()
        });
        let (_, next) =
            clear.filter_map(|step| Some((self.steps(here + step)?, here + step))).min_by_key(|way| way.0)?;
        (Position::in_cell(next) - Vec2::Y * 0.5 - from).try_normalize()
    }

    /// The cells from which the hero is this many steps away.
    pub(super) fn cells_at(&self, steps: std::ops::Range<u16>) -> Vec<IVec2> {
        let corner = self.goal.unwrap_or_default() - REACH;
        let fitting = (0..).zip(&self.steps).filter(|(_, away)| steps.contains(away));
        fitting.map(|(index, _)| corner + ivec2(index % SIDE, index / SIDE)).collect()
    }
}

impl fmt::Debug for Trail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Trail to {:?}", self.goal)
    }
}
