//! A* over a [`Chart`].

use std::{cmp::Reverse, collections::BinaryHeap, ops::ControlFlow};

use quadrille_physics::Position;

use super::{
    chart::Chart,
    course::{Foothold, Hold},
    repertoire::Step,
};

/// What the latest search to reach a node found there.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    search: u64,
    millis: u32,
    /// The node before it, and which of that one's links leads here.
    before: Option<(usize, usize)>,
    is_visited: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Goal,
    /// It has been everywhere that it can.
    Exhausted,
    OutOfBudget,
}

/// The way to the goal, or else to the foothold that came nearest.
pub(super) struct Found {
    pub(super) steps: Vec<Step>,
    pub(super) seconds: f32,
    pub(super) ending: Ending,
    /// How many footholds it visited.
    pub(super) work: u32,
}

impl Chart<'_> {
    /// Searches at most `budget` footholds for `goal`, the foothold of the point `toward`.
    pub(super) fn find(
        &mut self,
        start: Foothold,
        goal: Option<Foothold>,
        toward: Position,
        budget: u32,
    ) -> Found {
        let toward = goal.and_then(|goal| self.course.stance(goal)).unwrap_or(toward);
        let millis_a_cell = 1e3 / self.model.legs.run_speed().max(1.0);
        // Jumps and falls cover height faster than it runs.
        let estimate = |feet: Position| {
            let way = (toward - feet).abs();
            (way.x.max(way.y / 2.0) * millis_a_cell) as u32
        };
        let mut nearest = (f32::MAX, self.index_of(start));
        let mut ending = Ending::Exhausted;
        let mut work = 0;
        self.search(start, &|feet| Some(estimate(feet)), &mut |index, foothold, feet| {
            let left = (toward - feet).length();
            if Some(foothold) == goal {
                nearest = (0.0, index);
                ending = Ending::Goal;
                return ControlFlow::Break(());
            }
            if left < nearest.0 && !matches!(foothold.hold, Hold::Wall(_)) {
                nearest = (left, index);
            }
            if work == budget {
                ending = Ending::OutOfBudget;
                return ControlFlow::Break(());
            }
            work += 1;
            ControlFlow::Continue(())
        });
        let (_, end) = nearest;
        Found {
            steps: self.steps_to(end),
            seconds: self.nodes.all[end].mark.millis as f32 / 1e3,
            ending,
            work,
        }
    }

    /// The stances on the ground or a ladder that are a step from the `budget` nearest footholds, by allowed ones.
    pub(super) fn surroundings(
        &mut self,
        start: Foothold,
        budget: u32,
        is_allowed: &dyn Fn(Position) -> bool,
    ) -> Vec<Position> {
        let mut visited = Vec::new();
        self.search(start, &|feet| is_allowed(feet).then_some(0), &mut |index, _, _| {
            if visited.len() == budget as usize {
                return ControlFlow::Break(());
            }
            visited.push(index);
            ControlFlow::Continue(())
        });
        let steps = visited.iter().flat_map(|index| &self.nodes.all[*index].links).map(|link| link.step);
        let mut steps: Vec<_> =
            steps.filter(|step| !matches!(step.to.hold, Hold::Wall(_)) && is_allowed(step.feet)).collect();
        steps.sort_by_key(|step| step.to);
        steps.dedup_by_key(|step| step.to);
        steps.into_iter().map(|step| step.feet).collect()
    }

    /// Visits footholds in order of their cost so far plus their `estimate`, and leaves out those that have none.
    fn search(
        &mut self,
        start: Foothold,
        estimate: &dyn Fn(Position) -> Option<u32>,
        visit: &mut dyn FnMut(usize, Foothold, Position) -> ControlFlow<()>,
    ) {
        self.nodes.searches += 1;
        let search = self.nodes.searches;
        let first = self.index_of(start);
        self.nodes.all[first].mark = Mark { search, ..Mark::default() };
        let Some(first_feet) = self.course.stance(start) else { return };
        // The foothold settles every tie, so the index never does.
        let mut queue = BinaryHeap::from([Reverse((0, start, first))]);
        while let Some(Reverse((_, foothold, index))) = queue.pop() {
            let mark = self.nodes.all[index].mark;
            if mark.is_visited {
                continue;
            }
            self.nodes.all[index].mark.is_visited = true;
            let feet =
                mark.before.map_or(first_feet, |(node, link)| self.nodes.all[node].links[link].step.feet);
            if visit(index, foothold, feet).is_break() {
                return;
            }
            self.survey(index);
            for number in 0..self.nodes.all[index].links.len() {
                let link = &self.nodes.all[index].links[number];
                let (to, foothold, feet) = (link.to, link.step.to, link.step.feet);
                let millis = mark.millis.saturating_add(link.millis);
                let known = &mut self.nodes.all[to].mark;
                let is_better = known.search != search || !known.is_visited && millis < known.millis;
                if is_better && let Some(left) = estimate(feet) {
                    *known = Mark { search, millis, before: Some((index, number)), is_visited: false };
                    queue.push(Reverse((millis.saturating_add(left), foothold, to)));
                }
            }
        }
    }

    fn steps_to(&self, end: usize) -> Vec<Step> {
        let all = &self.nodes.all;
        let backward = std::iter::successors(all[end].mark.before, |(node, _)| all[*node].mark.before);
        let mut steps: Vec<_> = backward.map(|(node, link)| all[node].links[link].step).collect();
        steps.reverse();
        steps
    }
}
