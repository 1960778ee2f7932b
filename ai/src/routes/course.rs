//! Where a body of one size can stand, climb and cling.

use std::{cell::Cell, ops::Deref};

use glam::{DVec2, IVec2, Vec2, dvec2, ivec2, vec2};
use quadrille_ecs::Input;
use quadrille_physics::{Bounds, Position, Shape, Tile, navigation::Understudy};
use serde::{Deserialize, Serialize};

use crate::{
    costs::{is_platform, span_of},
    enclosure::is_walled_in,
    navigator::Outlook,
};

/// A gap that is too small to matter and too large to be lost to rounding, in cells.
const HAIR: f64 = 1.0 / 1024.0;
/// How far down its cell the feet rest on a ladder: just high enough to step off onto a floor.
const RUNG: f64 = 15.0 / 16.0;
/// A point this near a ledge's stance, in cells, counts as on the ledge.
const OVERHANG: f32 = 0.95;

/// A place where a move can end and the next begin. `column` is the first of as many as the body is wide, or a
/// ladder's own, and `row` is that of the feet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Foothold {
    pub(super) column: i32,
    pub(super) row: i32,
    pub(super) hold: Hold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum Hold {
    Ground,
    Ladder,
    /// Sliding down a wall on this side: -1 or 1.
    Wall(i8),
}

impl Foothold {
    pub(super) fn beside(self, columns: i32) -> Self {
        Self { column: self.column + columns, ..self }
    }
}

/// A map, for a body of one size.
pub(super) struct Course<'a> {
    outlook: Outlook<'a>,
    pub(super) size: Vec2,
    /// The body's width in whole columns.
    pub(super) span: i32,
    /// The first and last cell of the area in which feet have been put since it was last [taken](Self::take_area).
    visited: Cell<[IVec2; 2]>,
}

impl<'a> Deref for Course<'a> {
    type Target = Outlook<'a>;

    fn deref(&self) -> &Self::Target {
        &self.outlook
    }
}

impl<'a> Course<'a> {
    const NOWHERE: [IVec2; 2] = [IVec2::MAX, IVec2::MIN];

    pub(super) fn new(me: &Understudy, outlook: &Outlook<'a>) -> Self {
        let size = me.standing_size();
        Self { outlook: *outlook, size, span: span_of(size).x, visited: Cell::new(Self::NOWHERE) }
    }

    /// Notes that what is being worked out depends on the tiles around this cell.
    pub(super) fn visit(&self, cell: IVec2) {
        let [first, last] = self.visited.get();
        self.visited.set([first.min(cell), last.max(cell)]);
    }

    /// The first and last cell that can have mattered since the last call, in the map or on its edge.
    pub(super) fn take_area(&self) -> [IVec2; 2] {
        let [first, last] = self.visited.replace(Self::NOWHERE);
        let margin = self.size.ceil().as_ivec2() + 3;
        [first.saturating_sub(margin), last.saturating_add(margin)]
            .map(|cell| cell.clamp(IVec2::NEG_ONE, self.map.size()))
    }

    /// Runs a tick.
    pub(super) fn step(&self, me: &mut Understudy, input: Input) {
        me.step(input, self.map, self.surfaces, self.rate);
        self.visit(me.body.position().cell());
    }

    pub(super) fn center_over(&self, feet: Position) -> Position {
        feet - vec2(0.0, self.size.y / 2.0)
    }

    pub(super) fn bounds_on(&self, feet: Position) -> Bounds {
        Bounds::new(feet - vec2(self.size.x / 2.0, self.size.y), self.size)
    }

    /// The x of the middle of the columns from this one on.
    pub(super) fn middle_of(&self, column: i32) -> f64 {
        f64::from(column) + f64::from(self.span) / 2.0
    }

    fn column_of(&self, x: f64) -> i32 {
        (x - f64::from(self.span - 1) / 2.0).floor() as i32
    }

    /// The cost of the dearest tile that a box is in or stands on.
    pub(super) fn cost_at(&self, bounds: Bounds) -> u8 {
        if self.costs.is_empty() {
            return 1;
        }
        let with_floor = Bounds::new(bounds.min(), bounds.size() + vec2(0.0, HAIR as f32));
        let last_row = (bounds.min() + bounds.size()).cell().y;
        let is_touched = |(cell, tile): &(IVec2, Tile)| cell.y <= last_row || tile.shape() != Shape::Empty;
        self.costs.of_tiles(self.map.tiles_in(with_floor).filter(is_touched).map(|(_, tile)| tile))
    }

    /// Where the feet rest at a foothold; `None` if the map has no such foothold.
    pub(super) fn stance(&self, foothold: Foothold) -> Option<Position> {
        let Foothold { column, row, hold } = foothold;
        let size = self.map.size();
        if !(0..size.x).contains(&column) || !(-1..size.y).contains(&row) {
            return None;
        }
        let floor = f64::from(row) + 1.0;
        let feet = match hold {
            Hold::Ground => self.on_ground(dvec2(self.middle_of(column), floor), row)?,
            Hold::Ladder => {
                (self.map.get(ivec2(column, row)).shape() == Shape::Ladder).then_some(())?;
                Position::new(f64::from(column) + 0.5, f64::from(row) + RUNG)
            }
            Hold::Wall(side) => {
                let room = (f64::from(self.span) - f64::from(self.size.x)) / 2.0;
                let feet = Position::new(self.middle_of(column) + f64::from(side) * room, floor - HAIR);
                let pressed = self.bounds_on(feet).shifted(vec2(f32::from(side) * HAIR as f32, 0.0));
                let has_floor = self.stance(Foothold { hold: Hold::Ground, ..foothold }).is_some();
                (!self.map.fits(pressed) && !has_floor).then_some(feet)?
            }
        };
        self.map.fits(self.bounds_on(feet)).then_some(feet)
    }

    /// Feet at the bottom of a row, lifted onto any slope there, if something holds them.
    fn on_ground(&self, feet: DVec2, row: i32) -> Option<Position> {
        let [left, right] = [-0.5, 0.5].map(|side| feet.x + side * f64::from(self.size.x));
        let columns = || left.floor() as i32..right.ceil() as i32;
        let height_in = |column: i32, row: i32| {
            let Shape::Slope(slope) = self.map.get(ivec2(column, row)).shape() else { return 0.0 };
            let [first, last] = slope.heights().map(f64::from);
            let at = |x: f64| first + (last - first) * (x - f64::from(column)).clamp(0.0, 1.0);
            at(left).max(at(right))
        };
        let lift = columns().map(|column| height_in(column, row)).fold(0.0, f64::max);
        if lift > 0.0 {
            // At the very top of a slope the feet are in the row above.
            return (lift < 1.0).then(|| Position::new(feet.x, feet.y - lift - HAIR / 64.0));
        }
        let holds = |column: i32| {
            let below = ivec2(column, row + 1);
            self.map.is_solid(below) || is_platform(self.map, below) || height_in(column, row + 1) >= 1.0
        };
        columns().any(holds).then(|| feet.into())
    }

    /// The foothold that a body has now.
    pub(super) fn foothold_of(&self, me: &Understudy) -> Option<Foothold> {
        let feet = me.body.position();
        let column = self.column_of(feet.to_dvec2().x);
        let row = feet.cell().y;
        let foothold = if me.body.on_ground() {
            return self.nearest_ground(feet, Foothold { column, row, hold: Hold::Ground });
        } else if me.legs.is_climbing() {
            Foothold { column: feet.cell().x, row, hold: Hold::Ladder }
        } else if me.legs.wall_speeds().is_some() && me.body.speed().y > 0.0 {
            Foothold { column, row, hold: Hold::Wall(me.body.on_wall()? as i8) }
        } else {
            return None;
        };
        self.stance(foothold).map(|_| foothold)
    }

    /// Over an edge or on a slope, that is not the one of the feet's own cell.
    fn nearest_ground(&self, feet: Position, own: Foothold) -> Option<Foothold> {
        if self.stance(own).is_some_and(|stance| (stance - feet).y == 0.0) {
            return Some(own);
        }
        let around = [0, -1, 1]
            .into_iter()
            .flat_map(|x| [0, -1, 1].map(|y| Foothold { row: own.row + y, ..own.beside(x) }));
        let gaps = around.filter_map(|foothold| Some((foothold, (self.stance(foothold)? - feet).abs())));
        // No floor is steeper than one in one.
        let on_same_floor = gaps.filter(|(_, gap)| gap.y <= gap.x + HAIR as f32);
        on_same_floor
            .min_by(|(_, a), (_, b)| a.length_squared().total_cmp(&b.length_squared()))
            .map(|(foothold, _)| foothold)
    }

    /// The floor or ladder at a point, or else the first that a fall from there meets.
    pub(super) fn foothold_under(&self, point: Position) -> Option<Foothold> {
        let cell = point.cell();
        let own = self.column_of(point.to_dvec2().x);
        let ground_in = |row: i32, reach: f32| {
            let columns = [own, own - 1, own + 1].map(|column| Foothold { column, row, hold: Hold::Ground });
            let gaps = columns
                .into_iter()
                .filter_map(|foothold| Some((foothold, (self.stance(foothold)? - point).x.abs())));
            gaps.filter(|(_, gap)| *gap < reach)
                .min_by(|(_, a), (_, b)| a.total_cmp(b))
                .map(|(foothold, _)| foothold)
        };
        // A wide body cannot stand right beside a wall.
        let reach = OVERHANG.max(self.span as f32 / 2.0 + HAIR as f32);
        let rows =
            (cell.y.max(-1)..self.map.size().y).take_while(|row| !self.map.is_solid(ivec2(cell.x, *row)));
        rows.into_iter().find_map(|row| {
            let ladder = Foothold { column: cell.x, row, hold: Hold::Ladder };
            ground_in(row, reach).or_else(|| self.stance(ladder).filter(|_| row == cell.y).map(|_| ladder))
        })
    }

    /// Whether solid tiles surely shut one foothold off from another.
    pub(super) fn is_walled_in(&self, goal: Foothold, start: Foothold) -> bool {
        let [goal, start] = [goal, start].map(|foothold| ivec2(foothold.column, foothold.row));
        is_walled_in(goal, start, |cell| self.map.is_solid(cell))
    }

    /// A body at rest at a foothold, or this many cells off its stance. `None` if it cannot be there.
    pub(super) fn place(&self, model: &Understudy, foothold: Foothold, offset: Vec2) -> Option<Understudy> {
        let feet = self.stance(foothold)? + offset;
        self.visit(feet.cell());
        let mut me = *model;
        let sticks: &[Vec2] = match foothold.hold {
            Hold::Ground => &[Vec2::ZERO],
            Hold::Ladder => &[Vec2::NEG_Y, Vec2::ZERO],
            Hold::Wall(side) => &[vec2(side.into(), 0.0)],
        };
        // Only a tick gives it its contacts.
        for stick in sticks {
            me.body.set_position(feet);
            me.body.set_speed_x(stick.x);
            self.step(&mut me, Input::default().with_stick(*stick));
        }
        if foothold.hold != Hold::Ground {
            me.body.set_position(feet);
        }
        self.foothold_of(&me).is_some_and(|held| held == foothold).then_some(me)
    }
}
