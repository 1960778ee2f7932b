//! Finding the way through all the rooms as one map.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, BinaryHeap, btree_map::Entry},
};

use quadrille::prelude::*;

use super::{
    Me,
    moves::{Move, foothold, rehearse},
};
use crate::quest::{Progress, hero};

type Cell = [i32; 2];

/// Where the hero can get to with the abilities that it has. Gates are not on it, as errands open them in time.
pub(super) struct Chart {
    map: TileMap,
    /// The map's top left, in the cells of the project's world.
    origin: IVec2,
    progress: Progress,
    moves: Vec<Move>,
    /// For each cell tried so far, where the moves from its middle land, and after how many ticks.
    exits: BTreeMap<Cell, Vec<(Cell, u32)>>,
    goal: Option<IVec2>,
    ticks_to_goal: BTreeMap<Cell, u32>,
}

impl Chart {
    pub(super) fn new(project: &Project, progress: &Progress) -> Self {
        let corners = project.levels().iter().map(corner);
        let origin = corners.fold(IVec2::MAX, IVec2::min);
        let ends = project.levels().iter().map(|room| corner(room) + room.size().as_ivec2());
        let size = (ends.fold(IVec2::MIN, IVec2::max) - origin).as_uvec2();
        let mut map = TileMap::new(size.x, size.y).unwrap_or_default();
        let everywhere = Bounds::new(Position::default(), size.as_vec2());
        everywhere.cells().for_each(|cell| _ = map.set(cell, Tile::SOLID));
        for room in project.levels() {
            let own = room.tile_map(&TileRules::default());
            for (cell, tile) in own.tiles_in(Bounds::new(Position::default(), room.size().as_vec2())) {
                _ = map.set(cell + corner(room) - origin, tile);
            }
        }
        let (exits, ticks_to_goal) = Default::default();
        Self {
            map,
            origin,
            progress: *progress,
            moves: Move::all(progress),
            exits,
            goal: None,
            ticks_to_goal,
        }
    }

    pub(super) fn is_for(&self, progress: &Progress) -> bool {
        self.progress.dash == progress.dash && self.progress.feather == progress.feather
    }

    /// Tries every move from just where the hero is, and picks the one that leaves the shortest way.
    pub(super) fn next_move(&mut self, me: &Me, last: Input, room: &Level, goal: (&Level, &Object)) -> Move {
        let mut body = me.body;
        body.set_position(body.position() + (corner(room) - self.origin).as_vec2());
        let landings = rehearse(&Me { body, ..*me }, last, &self.moves, &self.map);
        let goal = Position::from(goal.1.feet()).cell() + corner(goal.0) - self.origin;
        let is_known =
            landings.iter().any(|landing| self.ticks_to_goal.contains_key(&landing.cell.to_array()));
        if self.goal.replace(goal) != Some(goal) || !is_known {
            self.explore(landings.iter().map(|landing| landing.cell.into()), goal.into());
            self.measure(goal.into());
        }
        let ways = landings.iter().filter_map(|landing| {
            Some((landing.ticks + self.ticks_to_goal.get(&landing.cell.to_array())?, landing.by))
        });
        let Some((ticks, step)) = ways.min_by_key(|(ticks, _)| *ticks) else { return Move::default() };
        // The chart is of cells' middles. Where the way from here is longer, it learns so, or it would go in circles.
        if let Some(charted) =
            foothold(&body, &self.map).and_then(|here| self.ticks_to_goal.get_mut(&here.to_array()))
        {
            *charted = ticks.max(*charted);
        }
        step
    }

    /// Tries cells, the nearest first, until it comes to the goal.
    fn explore(&mut self, starts: impl Iterator<Item = Cell>, goal: Cell) {
        let mut open: BinaryHeap<_> = starts.map(|cell| Reverse((0, cell))).collect();
        let mut done = BTreeSet::new();
        while let Some(Reverse((ticks, cell))) = open.pop().filter(|_| !done.contains(&goal)) {
            if done.insert(cell) {
                let exits = self.exits.entry(cell).or_insert_with(|| {
                    let body = Body::at(Position::in_cell(cell.into())).sized(hero::SIZE.x, hero::SIZE.y);
                    let me = Me { body, legs: hero::legs(), abilities: self.progress.abilities() };
                    let landings = rehearse(&me, Input::default(), &self.moves, &self.map);
                    landings.iter().map(|landing| (landing.cell.into(), landing.ticks)).collect()
                });
                open.extend(exits.iter().map(|(next, more)| Reverse((ticks + more, *next))));
            }
        }
    }

    /// Works back from the goal over all the cells tried.
    fn measure(&mut self, goal: Cell) {
        let mut entrances = BTreeMap::<Cell, Vec<(Cell, u32)>>::new();
        for (from, exits) in &self.exits {
            exits.iter().for_each(|(to, ticks)| entrances.entry(*to).or_default().push((*from, *ticks)));
        }
        self.ticks_to_goal.clear();
        let mut open = BinaryHeap::from([Reverse((0, goal))]);
        while let Some(Reverse((ticks, cell))) = open.pop() {
            if let Entry::Vacant(unmeasured) = self.ticks_to_goal.entry(cell) {
                unmeasured.insert(ticks);
                let before = entrances.get(&cell).into_iter().flatten();
                open.extend(before.map(|(from, more)| Reverse((ticks + more, *from))));
            }
        }
    }
}

fn corner(room: &Level) -> IVec2 {
    room.world_position() / room.grid() as i32
}
