//! Following a route, and getting back to it.

use glam::{Vec2, vec2};
use quadrille_ecs::Input;
use quadrille_physics::{Position, navigation::Understudy};
use serde::{Deserialize, Serialize};

use super::{
    chart::Chart,
    course::{Course, Foothold, Hold},
    moves::{Attempt, Move, Stage, Start, Tricks, line_up},
    rehearsal::Landing,
    repertoire::Step,
    search::Ending,
};
use crate::{
    costs::{WALL, stamp_of},
    navigator::{Outlook, Replanning, Travel},
};

/// Each tick a search may go this many footholds further than the last. Those are all that it can have to chart.
const FOOTHOLDS_A_TICK: u32 = 6;
/// A search gives up after this many, or after the next many if its goal is in a wall, is walled in or has no floor.
const MAX_FOOTHOLDS: u32 = 4096;
const FOOTHOLDS_TOWARD_NOWHERE: u32 = 48;
/// A search of more footholds than this for each tick of the usual wait makes the wait longer.
const CHARTED_FOOTHOLDS_A_TICK: u32 = 32;
/// In the air it checks where it will land once in this many ticks.
const CHECK_TICKS: u32 = 4;
/// How many columns to each side it looks for a place to land.
const RESCUE_REACH: i32 = 6;
/// How many steps of its route it looks at.
const LOOKAHEAD: usize = 24;
/// It plans again after this many seconds at one foothold.
const PATIENCE: f32 = 2.0;
/// These are in cells. It stops at most the first from a stance, to be nearer its goal.
const LEEWAY: f32 = 0.25;
const ARRIVED_WITHIN: f32 = 0.1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RouteFollower {
    replanning: Replanning,
    /// How many footholds the latest search visited, and whether it is to go further.
    work: u32,
    is_searching: bool,
    reaches_goal: bool,
    /// The foothold that it last had, and for how many ticks it has been there.
    at: Option<Foothold>,
    stalled: u32,
    /// The next is last.
    ahead: Vec<Step>,
    /// The stamp of the map on which it last saw that their footholds are there.
    map: u64,
    /// The move that it is in the middle of, and where that should end, if anywhere.
    doing: Option<(Attempt, Option<Foothold>)>,
}

impl RouteFollower {
    pub(crate) fn follow(
        &mut self,
        me: &Understudy,
        goal: Position,
        outlook: &Outlook<'_>,
    ) -> (Input, Travel) {
        let course = &Course::new(me, outlook);
        self.replanning.count_tick();
        if let Some(input) = self.carry_on(me, course) {
            let has_no_floor = matches!(self.doing, Some((_, None)));
            return (input, if has_no_floor { Travel::NoWay } else { self.travel(goal) });
        }
        let Some(here) = course.foothold_of(me) else { return self.start_rescue(me, goal, course) };
        let is_off_route = self.move_up(here, course);
        let is_cut_short = self.drop_lost_footholds(course);
        if is_off_route || is_cut_short || self.is_searching || self.replanning.is_due(goal, outlook) {
            self.plan(me, here, goal, course);
        }
        let stance = course.stance(here).unwrap_or(me.body.position());
        match self.ahead.last().copied() {
            Some(next) => (self.take(next, me, (here, stance), course), self.travel(goal)),
            None => self.finish(me, (here, stance), goal, course),
        }
    }

    /// The input that ends the move that it is in the middle of, if there is one.
    pub(crate) fn come_to_rest(&mut self, me: &Understudy, outlook: &Outlook<'_>) -> Option<Input> {
        self.doing.take_if(|(attempt, _)| !attempt.has_flown && me.body.on_ground());
        self.carry_on(me, &Course::new(me, outlook))
    }

    fn travel(&self, goal: Position) -> Travel {
        match (self.replanning.is_for(goal) && !self.is_searching, self.reaches_goal) {
            (false, _) => Travel::Planning,
            (true, true) => Travel::Underway,
            (true, false) => Travel::NoWay,
        }
    }

    /// The next input of the move that it is making. If it has been knocked off that, it looks for another.
    fn carry_on(&mut self, me: &Understudy, course: &Course<'_>) -> Option<Input> {
        let (mut attempt, end) = self.doing.take()?;
        if !matches!(attempt.stage(me, course), Stage::Underway) {
            return None;
        }
        if attempt.ticks % CHECK_TICKS == 0 {
            let landing = course.rehearse(*me, &mut attempt.clone());
            if end.is_none() || landing.map(|landing| landing.foothold) != end {
                return None;
            }
        }
        Some(self.make(attempt, end, me, course))
    }

    fn make(
        &mut self,
        mut attempt: Attempt,
        end: Option<Foothold>,
        me: &Understudy,
        course: &Course<'_>,
    ) -> Input {
        let input = attempt.input(me, course);
        self.doing = Some((attempt, end));
        input
    }

    /// In the air, or on something that is no tile: heads for the route, or else for the nearest foothold.
    fn start_rescue(&mut self, me: &Understudy, goal: Position, course: &Course<'_>) -> (Input, Travel) {
        let feet = me.body.position();
        let x = feet.to_dvec2().x;
        let start = if me.body.on_ground() || me.legs.is_climbing() { Start::Jump } else { Start::Walk };
        let anchor = match self.ahead.last() {
            Some(next) => next.feet,
            None if start == Start::Jump => goal,
            None => feet,
        };
        let air_jumps = me.abilities.map_or(0, |abilities| abilities.air_jumps_left().min(1));
        let asides = (0..=2 * RESCUE_REACH).map(|turn| if turn % 2 == 0 { turn / 2 } else { -1 - turn / 2 });
        let moves = (0..=air_jumps as u8).flat_map(|air_jumps| {
            let tricks = Tricks { air_jumps, ..Tricks::default() };
            asides.clone().map(move |aside| Move { tricks, ..Move::new(start, x + f64::from(aside)) })
        });
        let landings =
            moves.filter_map(|tried| Some((tried, course.rehearse(*me, &mut Attempt::new(tried, None))?)));
        let rank = |landing: &Landing| {
            let is_on_route =
                self.steps_until(landing.foothold).is_some() || self.at == Some(landing.foothold);
            // Height is harder to win back than ground.
            let miss = (landing.stance - anchor) * vec2(1.0, 4.0);
            (!is_on_route, miss.length_squared() as u32)
        };
        let best = if course.map.fits(me.body.bounds()) {
            landings.min_by_key(|(_, landing)| rank(landing))
        } else {
            None
        };
        let Some((tried, landing)) = best else {
            return (
                self.make(Attempt::new(Move::new(Start::Walk, x), None), None, me, course),
                Travel::NoWay,
            );
        };
        (self.make(Attempt::new(tried, None), Some(landing.foothold), me, course), self.travel(goal))
    }

    /// How many steps lead to a foothold that is a little way along the route.
    fn steps_until(&self, foothold: Foothold) -> Option<usize> {
        self.ahead.iter().rev().take(LOOKAHEAD).position(|step| step.to == foothold).map(|before| before + 1)
    }

    /// Drops the steps that it has taken. Returns whether it has left its route.
    fn move_up(&mut self, here: Foothold, course: &Course<'_>) -> bool {
        if self.at.replace(here) == Some(here) {
            self.stalled = if self.ahead.is_empty() { 0 } else { self.stalled.saturating_add(1) };
            if self.stalled >= course.rate.ticks(PATIENCE) {
                self.stalled = 0;
                self.replanning.note_lost();
            }
            return false;
        }
        self.stalled = 0;
        let taken = self.steps_until(here);
        self.ahead.truncate(taken.map_or(0, |taken| self.ahead.len() - taken));
        taken.is_none() && self.replanning.has_planned()
    }

    /// Ends the route before the first foothold that an edit has taken away or forbidden. Returns whether there is one.
    fn drop_lost_footholds(&mut self, course: &Course<'_>) -> bool {
        let map = stamp_of(course.map);
        if std::mem::replace(&mut self.map, map) == map {
            return false;
        }
        let is_lost = |step: &Step| {
            course.stance(step.to).is_none_or(|feet| course.cost_at(course.bounds_on(feet)) == WALL)
        };
        let Some(lost) = self.ahead.iter().rposition(is_lost) else { return false };
        self.ahead.drain(..=lost);
        true
    }

    fn plan(&mut self, me: &Understudy, here: Foothold, goal: Position, course: &Course<'_>) {
        // What the last search visited is charted, and a search for a goal near its own visits much the same.
        if self.replanning.goal_shift(goal).is_none() {
            self.work = 0;
            self.ahead.clear();
        }
        let end = course.foothold_under(goal);
        let budget = self.work.saturating_add(FOOTHOLDS_A_TICK);
        let is_hopeless =
            budget >= FOOTHOLDS_TOWARD_NOWHERE && end.is_none_or(|end| course.is_walled_in(end, here));
        let most = if is_hopeless { FOOTHOLDS_TOWARD_NOWHERE } else { MAX_FOOTHOLDS };
        let budget = budget.min(most);
        let mut found = Chart::with(course, me, |chart| chart.find(here, end, goal, budget));
        self.work = found.work;
        self.is_searching = found.ending == Ending::OutOfBudget && budget < most;
        self.reaches_goal = found.ending == Ending::Goal;
        self.replanning.note_plan(goal, self.reaches_goal, found.work / CHARTED_FOOTHOLDS_A_TICK, course);
        if self.is_searching {
            // Meanwhile it keeps to its old route, or waits.
            return;
        }
        found.steps.reverse();
        self.ahead = found.steps;
    }

    /// Sets off as soon as a rehearsal from where it is ends well. Until then it heads for where the chart's began.
    fn take(
        &mut self,
        next: Step,
        me: &Understudy,
        (here, stance): (Foothold, Position),
        course: &Course<'_>,
    ) -> Input {
        if next.is_stroll {
            return self.stroll(me, here, course);
        }
        let attempt = Attempt::new(next.by, Some(here));
        match course.rehearse(*me, &mut attempt.clone()) {
            Some(landing) if self.steps_until(landing.foothold).is_some() => {
                self.make(attempt, Some(landing.foothold), me, course)
            }
            _ => line_up(me, here.hold, stance, course),
        }
    }

    fn stroll(&mut self, me: &Understudy, here: Foothold, course: &Course<'_>) -> Input {
        let steps = self.ahead.iter().rev().take(LOOKAHEAD).take_while(|step| step.is_stroll);
        let Some(end) = steps.last().map(|step| step.feet) else { return Input::default() };
        // The chart has no wall here, so it is a crate or a door.
        if let Some(side) = me.body.on_wall().filter(|side| side * (end - me.body.position()).x > 0.0) {
            let hurdle = Attempt::new(
                Move::new(Start::Jump, course.middle_of(here.column + 3 * side as i32)),
                Some(here),
            );
            let landing = course.rehearse(*me, &mut hurdle.clone());
            if let Some(landing) = landing.filter(|landing| self.steps_until(landing.foothold).is_some()) {
                return self.make(hurdle, Some(landing.foothold), me, course);
            }
        }
        line_up(me, Hold::Ground, end, course)
    }

    fn finish(
        &self,
        me: &Understudy,
        (here, stance): (Foothold, Position),
        goal: Position,
        course: &Course<'_>,
    ) -> (Input, Travel) {
        let travel = self.travel(goal);
        let nearer = stance + Vec2::X * (goal - stance).x.clamp(-LEEWAY, LEEWAY);
        let is_safe = here.hold == Hold::Ground && course.cost_at(course.bounds_on(nearer)) != WALL;
        let spot = if is_safe && course.map.fits(course.bounds_on(nearer)) { nearer } else { stance };
        let way = (spot - me.body.position()).abs();
        let is_there = way.x < ARRIVED_WITHIN && (here.hold == Hold::Ground || way.y < ARRIVED_WITHIN);
        let has_arrived = is_there && travel == Travel::Underway;
        (line_up(me, here.hold, spot, course), if has_arrived { Travel::Arrived } else { travel })
    }

    /// Where the body's center is going to be, with each jump as its arc.
    pub(crate) fn line(&self, me: &Understudy, outlook: &Outlook<'_>) -> Vec<Position> {
        let course = &Course::new(me, outlook);
        let mut feet = vec![me.body.position()];
        let mut at = self.at;
        let mut taken = 0;
        if let Some((attempt, end)) = self.doing {
            feet.extend(course.trace(*me, attempt));
            at = end;
            taken = end.and_then(|end| self.steps_until(end)).unwrap_or(0);
        }
        let model = me.at_rest();
        for step in self.ahead.iter().rev().skip(taken) {
            let start = at.filter(|_| !step.is_stroll).and_then(|at| course.place(&model, at, Vec2::ZERO));
            feet.extend(start.into_iter().flat_map(|start| course.trace(start, Attempt::new(step.by, at))));
            feet.push(step.feet);
            at = Some(step.to);
        }
        feet.into_iter().map(|feet| course.center_over(feet)).collect()
    }
}
