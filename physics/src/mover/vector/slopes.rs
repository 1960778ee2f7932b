//! The second tier: a box of up to a cell's width among slopes and [lifts](super::lifts), which moves less than a
//! cell. It follows [`Terrain`](crate::mover::terrain::Terrain) step by step.

use super::{
    Habits, Rows,
    lifts::Lifts,
    motion::{Leg, Motion},
    patch::{self, Address, Cells},
};
use crate::{
    Body,
    body::{
        flag,
        groups::{FRACTION, ONE_CELL},
    },
    lanes::{Lanes, MAX_LANES, Simd, set_bits},
    mover::{Step, floor::Floor},
};

/// A floor's gap and its kind in one word, so that the least is the nearest, with ties broken as [`Floor`] orders them.
const KIND_BITS: u32 = 2;
const NO_FLOOR: i32 = i32::MAX;

/// Moves a group of copies into their rows of the chunk. Those that it declines it puts there unchanged.
#[inline(always)]
pub(super) fn run<S: Simd>(
    simd: S,
    (group, rows): (&[Body], &[u16]),
    chunk: &mut [Body],
    habits: Habits<'_>,
    step: &Step<'_>,
    declined: &mut Rows,
) {
    let group = &group[..S::LANES];
    let rows = &rows[..S::LANES];
    let added_speeds = habits.added_speeds.map(|speeds| {
        std::array::from_fn::<_, MAX_LANES, _>(|lane| speeds[usize::from(rows[lane % S::LANES])])
    });
    let mut motion = Motion::idle(simd);
    motion.load(simd, group, added_speeds.as_ref().map(|speeds| &speeds[..]), step.rate.dt(), 0);
    // A slope lifts or lowers a body by no more than it walks.
    let climb = motion.x.distance();
    let mut corner = motion.place([climb.with(0), climb]);
    motion.decline(motion.overhang() | motion.x.is_long() | motion.y.is_long());
    let mut lifts = None;
    if let Some(solids) = step.terrain.solids {
        let Lifts { shove: [across, along], .. } =
            *lifts.insert(Lifts::find(simd, &mut motion, corner, solids, group));
        corner = motion.place([across.absolute(), climb + along.absolute()]);
        motion.decline(motion.overhang());
    }
    let Motion { x, y, flags, gravity, .. } = motion;

    let planes = step.terrain.map.planes();
    let address = Address::new(planes.solid.layout(), corner);
    let cells = match &planes.shapes {
        Some(shapes) => address.read_shapes(shapes).met_by(flags),
        None => Cells::only_walls(address.read(&planes.solid)).met_by(flags),
    };
    let mut rect = Rect { left: x.first, right: x.last + 1, top: y.first, feet: y.last + 1 };
    // A wider box could have a slope under its middle, and only its corners are looked at.
    motion.decline((rect.right - rect.left).exceeds(ONE_CELL) & cells.slopes);
    motion.decline(cells.block(rect));
    if let Some(Lifts { shove, .. }) = lifts {
        motion.decline(cells.hinder(rect, shove));
        rect = rect.shifted(shove[0], shove[1]);
    }
    let shoved = rect;

    // The front goes through one column at a time, and so through two at most.
    let mut unwalked = x.step;
    let mut stopped = flags.with(0);
    for _ in 0..2 {
        let piece = cells.walk_in_column(rect, unwalked);
        stopped = stopped | piece.hits_wall;
        unwalked = (unwalked - piece.across).without(stopped);
        rect = rect.shifted(piece.across, piece.lift);
        // Where its head is stopped on the way up takes a search.
        motion.decline(cells.block(rect));
    }
    let walked = rect.left - shoved.left;

    let above = patch::rows_to(rect.top + y.step).without(patch::row(rect.top + y.step));
    let entered = patch::rows_to(rect.top).without(patch::row(rect.top) | above);
    let hits_ceiling = ((cells.solid | cells.slopes) & rect.columns() & entered).is_nonzero()
        & y.step.shift_right_signed(31);

    let follows_ground = flags.has(flag::GROUND) & gravity.exceeds(0);
    let reach = y.step + (walked.absolute() & follows_ground);
    motion.decline(reach.exceeds(ONE_CELL));
    let mut floor = cells.floor(rect, flags.has(flag::DROPPING));
    if let Some(lifts) = &lifts {
        floor =
            floor.min(floor_of_lift(lifts, rect.shifted(climb.with(0) - x.first, climb.with(0) - y.first)));
    }
    let gap = floor.shift_right(KIND_BITS);
    let kind = floor & ((1 << KIND_BITS) - 1);
    let is_held = y.step.exceeds(gap) | kind.equals(Floor::Slope as i32) | flags.has(flag::ON_SLOPE);
    let lands = y.step.exceeds(0) & reach.exceeds(gap) & is_held;

    let to_ceiling = flags.with(0) - (rect.top & FRACTION);
    let fallen = lands.choose(gap, hits_ceiling.choose(to_ceiling, y.step));
    let on_floor = kind.look_up([0, flag::ON_SLOPE as i32, flag::ON_ONE_WAY as i32, 0]) | flag::GROUND;
    let contacts = x.side() & stopped | hits_ceiling & flag::CEILING | lands & on_floor;
    motion.decline(contacts & if habits.bounces { u32::MAX } else { habits.slips });

    let across = Leg { moved: rect.left - x.first, free: stopped.equals(0) };
    let along = Leg { moved: rect.top - y.first + fallen, free: (lands | hits_ceiling).equals(0) };
    motion.outcome([across, along], contacts).write_into(chunk, rows);
    for lane in set_bits(motion.declined.nonzero_bits()) {
        chunk[usize::from(rows[lane])] = group[lane];
        declined.add(rows[lane].into(), 1);
    }
}

/// As `Solids::floor`, for a box in units from its own top left corner at the start: the gap above the kind.
#[inline(always)]
fn floor_of_lift<S: Simd>(lifts: &Lifts<S>, rect: Rect<S>) -> Lanes<S> {
    let gap = lifts.top - rect.feet;
    let is_over = rect.right.exceeds(lifts.left) & lifts.right.exceeds(rect.left);
    (is_over & gap.exceeds(-1)).choose(gap.shift_left(KIND_BITS) | lifts.kind, NO_FLOOR)
}

/// A box in units from its patch's corner. `right` and `feet` are one past its last unit.
#[derive(Clone, Copy)]
struct Rect<S: Simd> {
    left: Lanes<S>,
    right: Lanes<S>,
    top: Lanes<S>,
    feet: Lanes<S>,
}

impl<S: Simd> Rect<S> {
    #[inline(always)]
    fn shifted(self, x: Lanes<S>, y: Lanes<S>) -> Self {
        Self { left: self.left + x, right: self.right + x, top: self.top + y, feet: self.feet + y }
    }

    #[inline(always)]
    fn columns(self) -> Lanes<S> {
        patch::columns(self.left, self.right - 1)
    }

    #[inline(always)]
    fn rows(self) -> Lanes<S> {
        patch::rows(self.top, self.feet - 1)
    }
}

/// A part of a walk that takes the front through one column.
struct Piece<S: Simd> {
    across: Lanes<S>,
    lift: Lanes<S>,
    hits_wall: Lanes<S>,
}

impl<S: Simd> Cells<S> {
    /// As `Slope::top_under`: the y of the highest point between `left` and `right` of the slope in the cell that holds
    /// the unit `x`, `y`. With no slope there it is far below.
    #[inline(always)]
    fn surface(&self, x: Lanes<S>, y: Lanes<S>, left: Lanes<S>, right: Lanes<S>) -> Lanes<S> {
        let cell = patch::column(x) & patch::row(y);
        let cell_left = x.without(FRACTION);
        let from_low_end = self.rising.has(cell).choose(right - cell_left, cell_left + ONE_CELL - left);
        let from_low_end = from_low_end.min(ONE_CELL);
        let climbed = from_low_end + from_low_end.without(self.gentle.has(cell));
        let twice_height = climbed + (self.raised.has(cell) & ONE_CELL);
        let surface = (y | FRACTION) + 1 - (twice_height + 1).shift_right(1);
        self.slopes.has(cell).choose(surface, 64 * ONE_CELL)
    }

    /// The highest slope under a box's width in the row that holds `y`.
    #[inline(always)]
    fn surface_under(&self, Rect { left, right, .. }: Rect<S>, y: Lanes<S>) -> Lanes<S> {
        self.surface(left, y, left, right).min(self.surface(right - 1, y, left, right))
    }

    /// As `Terrain::is_blocked`: not zero for a box that is in something.
    #[inline(always)]
    fn block(&self, rect: Rect<S>) -> Lanes<S> {
        let walls = self.solid | self.slopes.without(patch::row(rect.feet - 1));
        walls & rect.columns() & rect.rows() | rect.feet.exceeds(self.surface_under(rect, rect.feet - 1))
    }

    /// Not zero for a box that passes any cell which might stop a shove.
    #[inline(always)]
    fn hinder(&self, rect: Rect<S>, [x, y]: [Lanes<S>; 2]) -> Lanes<S> {
        let way = Rect {
            left: rect.left + x.min(0),
            right: rect.right + x.max(0),
            top: rect.top + y.min(0),
            feet: rect.feet + y.max(0),
        };
        let cells = self.solid | self.slopes | self.platforms & y.exceeds(0);
        (cells & way.columns() & way.rows()).without((x | y).equals(0))
    }

    /// As one round of `Terrain::walk`.
    #[inline(always)]
    fn walk_in_column(&self, rect: Rect<S>, wanted: Lanes<S>) -> Piece<S> {
        let front = wanted.choose(rect.left, rect.right);
        let entered = wanted.choose(rect.left - 1, rect.right);
        let to_left_edge = entered.without(FRACTION) - front;
        let across = wanted.choose(wanted.max(to_left_edge), wanted.min(to_left_edge + ONE_CELL));

        let toes = rect.feet - 1;
        let walls =
            (self.solid | self.slopes.without(patch::row(toes))) & patch::column(entered) & rect.rows();
        let is_too_high = rect.feet.exceeds(self.surface(entered, toes, front, front));
        let hits_wall = (walls.is_nonzero() | is_too_high).without(wanted.equals(0));
        let lift = (self.surface(entered, toes, front + across, front + across) - rect.feet).min(0);
        Piece {
            across: across.without(hits_wall),
            lift: lift.without(hits_wall | wanted.equals(0)),
            hits_wall,
        }
    }

    /// As `Terrain::floor`, for the row of the feet and the next: the gap above the kind.
    #[inline(always)]
    fn floor(&self, rect: Rect<S>, dropping: Lanes<S>) -> Lanes<S> {
        let toes = rect.feet - 1;
        let next_row = (toes | FRACTION) + 1;
        let slope = self.surface_under(rect, toes).min(self.surface_under(rect, next_row));
        let slope = (slope - rect.feet).shift_left(KIND_BITS) | Floor::Slope as i32;

        let below = rect.columns() & patch::row(next_row);
        let flat = (next_row - rect.feet).shift_left(KIND_BITS);
        let solid = (self.solid & below).equals(0).choose(NO_FLOOR, flat | Floor::Solid as i32);
        let passes = (self.platforms & below).equals(0) | dropping & flat.equals(0);
        slope.min(solid).min(passes.choose(NO_FLOOR, flat | Floor::OneWay as i32))
    }
}
