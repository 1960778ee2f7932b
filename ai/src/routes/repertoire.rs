//! Which moves to try from a foothold, and which of them to keep.

use glam::{IVec2, Vec2, ivec2, vec2};
use quadrille_physics::{Position, Shape, navigation::Understudy};
use serde::{Deserialize, Serialize};

use super::{
    course::{Course, Foothold, Hold},
    moves::{Attempt, Move, Start, Tricks},
    rehearsal::Landing,
};

/// These are in columns.
const FURTHEST_AIM: i32 = 32;
const FURTHEST_HOP: i32 = 3;
const LONGEST_RUN_UP: i32 = 12;
/// How many rows down it looks for a ladder to catch.
const LADDER_DEPTH: i32 = 8;
/// And at most how many up for anything to jump to.
const MAX_HEADROOM: i32 = 64;
const MAX_AIR_JUMPS: u32 = 4;
/// A move is kept only if it also works from this many cells off the stance.
const SLOPPINESS: f32 = 1.0 / 64.0;
/// What leaving the ground costs beyond its time, in seconds, so that it walks where it can.
const FLIGHT_COST: f32 = 0.2;

/// A move, and where it leads.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Step {
    pub(super) by: Move,
    pub(super) to: Foothold,
    /// The stance there.
    pub(super) feet: Position,
    /// Whether it is a walk to the next foothold along the floor.
    pub(super) is_stroll: bool,
}

/// The best step from a foothold to each that it can reach, with its cost in seconds.
pub(super) fn steps_from(from: Foothold, model: &Understudy, course: &Course<'_>) -> Vec<(Step, f32)> {
    course.visit(ivec2(from.column, from.row));
    let Some(me) = course.place(model, from, Vec2::ZERO) else { return Vec::new() };
    let air_jumps = me.abilities.map_or(0, |abilities| abilities.air_jumps_left().min(MAX_AIR_JUMPS));
    let headroom =
        (me.legs.jump_height() * (1 + air_jumps) as f32 + course.size.y).min(MAX_HEADROOM as f32) as i32 + 1;
    let mut tryout =
        Tryout { course, from, me, air_jumps: air_jumps as u8, headroom, floor: [0; 2], found: Vec::new() };
    tryout.floor = [-1, 1].map(|side| tryout.plain_floor(side));
    tryout.try_all();
    tryout.keep_best(model)
}

struct Tryout<'a> {
    course: &'a Course<'a>,
    from: Foothold,
    me: Understudy,
    air_jumps: u8,
    /// The rows above the feet that a jump could reach.
    headroom: i32,
    /// For how many columns to the left and the right the floor is level and costs nothing extra.
    floor: [i32; 2],
    found: Vec<(Step, f32)>,
}

impl Tryout<'_> {
    fn try_all(&mut self) {
        let straight = self.aim(0);
        if !matches!(self.from.hold, Hold::Wall(_)) {
            let ladder = f64::from(self.me.body.position().cell().x) + 0.5;
            self.try_move(Move::new(Start::Climb(-1), ladder));
            self.try_move(Move::new(Start::Climb(1), ladder));
        }
        if self.me.body.on_one_way() {
            (-1..=1).for_each(|aside| _ = self.try_move(Move::new(Start::Drop, self.aim(aside))));
        }
        self.fan(Move::new(Start::Hop, straight), 0, 0..=0);
        for tricks in self.ways_up() {
            self.fan(Move { tricks, ..Move::new(Start::Jump, straight) }, 0, 0..=0);
        }
        for side in [-1, 1] {
            self.try_walks(side);
            self.try_jumps(side);
            self.try_leaps(side);
        }
    }

    fn ways_up(&self) -> impl Iterator<Item = Tricks> + use<> {
        let highest = Tricks { air_jumps: self.air_jumps, ..Tricks::default() };
        [Tricks::default()].into_iter().chain((self.air_jumps > 0).then_some(highest))
    }

    fn try_walks(&mut self, side: i32) {
        let walk = Move::new(Start::Walk, self.aim(side));
        if !self.try_move(walk).has_flown {
            return;
        }
        self.fan(walk, side, 1..=FURTHEST_AIM);
        // Off the edge, and back in under it.
        self.fan(Move { via: Some(walk.aim), ..walk }, -side, 0..=FURTHEST_HOP);
    }

    fn try_jumps(&mut self, side: i32) {
        let plain = Move::new(Start::Jump, self.aim(0));
        if self.me.legs.short_jump_height() < self.me.legs.jump_height() {
            self.fan(Move { start: Start::Hop, ..plain }, side, 1..=FURTHEST_HOP);
        }
        for tricks in self.ways_up() {
            let jump = Move { tricks, ..plain };
            self.fan(jump, side, 1..=FURTHEST_AIM);
            // Straight up past a ledge and then onto it; or out from under one, and back on top.
            self.fan(Move { via: Some(self.aim(0)), ..jump }, side, 1..=2);
            self.fan(Move { via: Some(self.aim(side)), ..jump }, -side, 0..=0);
        }
        if self.me.dash_action().is_some() {
            let tricks = Tricks { air_jumps: self.air_jumps, dashes: true, ..Tricks::default() };
            self.fan(Move { tricks, ..plain }, side, 2..=FURTHEST_AIM);
        }
    }

    /// From the edge of a floor, and from as far back as a run-up takes.
    fn try_leaps(&mut self, side: i32) {
        if self.from.hold != Hold::Ground {
            return;
        }
        let course = self.course;
        let has_floor = |columns: i32| course.stance(self.from.beside(side * columns)).is_some();
        let braking = self.me.speed_change(course.map, course.surfaces, course.rate) / course.rate.dt();
        let speed = self.me.legs.run_speed();
        let run_up = ((speed * speed / (2.0 * braking) + 0.25) as i32).min(LONGEST_RUN_UP);
        course.visit(ivec2(self.from.column + side * (run_up + 1), self.from.row));
        let Some(to_edge) = (0..=run_up).find(|columns| !has_floor(columns + 1)) else { return };
        let past_edge = self.me.body.position() + vec2((side * (to_edge + 1)) as f32, 0.0);
        if to_edge != 0 && to_edge != run_up && has_floor(-1) || !course.map.fits(course.bounds_on(past_edge))
        {
            return;
        }
        // The floor ends with the first of the body's columns, and the body's back passes that last.
        let floor_end = self.aim(side * to_edge) + f64::from(side) * (1.0 - f64::from(course.span) / 2.0);
        let leap = Move::new(Start::Leap(floor_end + f64::from(side) * f64::from(course.size.x) / 2.0), 0.0);
        let plain = Tricks::default();
        let late = Tricks { air_jumps: self.air_jumps, are_late: true, ..plain };
        let mut all_tricks = vec![plain];
        if self.air_jumps > 0 {
            all_tricks.extend([late, Tricks { are_late: false, ..late }]);
        }
        if self.me.dash_action().is_some() {
            all_tricks.push(Tricks { dashes: true, ..late });
        }
        for tricks in all_tricks {
            self.fan(Move { tricks, ..leap }, side, to_edge + 2..=to_edge + FURTHEST_AIM);
        }
    }

    /// Tries a move aimed at each of some columns in turn, until one is out of its reach.
    fn fan(&mut self, tried: Move, side: i32, columns: std::ops::RangeInclusive<i32>) {
        for aside in columns.map(|columns| side * columns) {
            if tried.start != Start::Walk && self.is_only_floor(aside) {
                continue;
            }
            let aim = self.aim(aside);
            if self.has_ladder(aim.floor() as i32) {
                let tricks = Tricks { grabs: true, ..tried.tricks };
                self.try_move(Move { aim: aim.floor() + 0.5, tricks, ..tried });
            }
            if !self.try_move(Move { aim, ..tried }).has_eased {
                break;
            }
        }
    }

    fn aim(&self, aside: i32) -> f64 {
        match self.from.hold {
            Hold::Ladder if aside == 0 => f64::from(self.from.column) + 0.5,
            _ => self.course.middle_of(self.from.column + aside),
        }
    }

    fn plain_floor(&self, side: i32) -> i32 {
        let course = self.course;
        let level = self.me.body.position().to_dvec2().y;
        let is_plain = |columns: &i32| {
            let foothold = self.from.beside(side * columns);
            course.visit(ivec2(foothold.column, foothold.row));
            let stance = course.stance(foothold).filter(|feet| feet.to_dvec2().y == level);
            stance.is_some_and(|feet| {
                let mut body = self.me.body;
                body.set_position(feet);
                course.cost_at(body.bounds()) == 1 && course.surfaces.drift(&body, course.map) == Vec2::ZERO
            })
        };
        let furthest = if self.from.hold == Hold::Ground { FURTHEST_AIM } else { -1 };
        (0..=furthest).take_while(is_plain).last().unwrap_or(-1)
    }

    fn can_stroll_to(&self, aside: i32) -> bool {
        aside.abs() <= self.floor[usize::from(aside > 0)]
    }

    /// Whether a jump to a column could only come down on the floor that it can walk along.
    fn is_only_floor(&self, aside: i32) -> bool {
        let Course { span, .. } = *self.course;
        let map = self.course.map;
        let first = ivec2(self.from.column + aside - 1, self.from.row - self.headroom);
        let clings = self.me.legs.wall_speeds().is_some();
        let offers_a_hold = |cell: IVec2| {
            let is_open = |step: IVec2| !map.is_solid(cell + step);
            match map.get(cell).shape() {
                Shape::Empty => false,
                Shape::Solid => {
                    is_open(IVec2::NEG_Y) || clings && (is_open(IVec2::X) || is_open(IVec2::NEG_X))
                }
                _ => true,
            }
        };
        self.can_stroll_to(aside) && {
            self.course.visit(first);
            !(0..span + 2).any(|x| (0..=self.headroom).any(|y| offers_a_hold(first + ivec2(x, y))))
        }
    }

    fn has_ladder(&self, column: i32) -> bool {
        let rows = self.from.row - self.headroom..=self.from.row + LADDER_DEPTH;
        self.course.visit(ivec2(column, *rows.start()));
        self.course.visit(ivec2(column, *rows.end()));
        rows.into_iter().any(|row| self.course.map.get(ivec2(column, row)).shape() == Shape::Ladder)
    }

    fn try_move(&mut self, tried: Move) -> Attempt {
        let mut attempt = Attempt::new(tried, Some(self.from));
        let Some(landing) = self.course.rehearse(self.me, &mut attempt) else { return attempt };
        let to = landing.foothold;
        let is_along_the_floor = [self.from.hold, to.hold] == [Hold::Ground; 2];
        let is_needless = is_along_the_floor
            && attempt.has_flown
            && to.row == self.from.row
            && self.can_stroll_to(to.column - self.from.column);
        if to != self.from && !is_needless {
            let is_stroll = is_along_the_floor && tried.start == Start::Walk && !attempt.has_flown;
            let step = Step { by: tried, to, feet: landing.stance, is_stroll };
            self.found.push((step, self.seconds_for(&attempt, landing, is_stroll) * landing.mean_cost));
        }
        attempt
    }

    /// Walking and climbing go on at full speed from one foothold to the next.
    fn seconds_for(&self, attempt: &Attempt, landing: Landing, is_stroll: bool) -> f32 {
        let way = (landing.stance - self.me.body.position()).abs();
        let ticks = attempt.ticks as f32 * self.course.rate.dt();
        if is_stroll {
            way.x / self.me.legs.run_speed()
        } else if attempt.has_flown {
            ticks + FLIGHT_COST
        } else if landing.foothold.hold == Hold::Ladder {
            way.length() / self.me.legs.climb_speed()
        } else {
            ticks
        }
    }

    fn keep_best(mut self, model: &Understudy) -> Vec<(Step, f32)> {
        let offsets = match self.from.hold {
            Hold::Ground => [vec2(-SLOPPINESS, 0.0), vec2(SLOPPINESS, 0.0)],
            Hold::Ladder => [Vec2::splat(-SLOPPINESS), Vec2::splat(SLOPPINESS)],
            // It cannot stop on a wall, and so may be as much as a tick's slide short of the stance.
            Hold::Wall(_) => {
                let (slide_speed, _) = self.me.legs.wall_speeds().unwrap_or_default();
                [0.5, 1.0].map(|share| vec2(0.0, -share * (slide_speed * self.course.rate.dt()).min(0.9)))
            }
        };
        let sloppy = offsets.map(|offset| self.course.place(model, self.from, offset));
        let is_sure = |(step, _): &&(Step, f32)| {
            let works_for = |me: &Understudy| {
                let landing = self.course.rehearse(*me, &mut Attempt::new(step.by, Some(self.from)));
                landing.is_some_and(|landing| landing.foothold == step.to)
            };
            step.is_stroll || sloppy.iter().flatten().all(works_for)
        };
        self.found.sort_by(|(a, a_cost), (b, b_cost)| a.to.cmp(&b.to).then(a_cost.total_cmp(b_cost)));
        let by_end = self.found.chunk_by(|(a, _), (b, _)| a.to == b.to);
        by_end.filter_map(|steps| steps.iter().find(is_sure)).copied().collect()
    }
}
