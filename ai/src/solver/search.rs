//! The search, in rounds: threads expand some states side by side, and one thread takes in what they found, in order.
//! What a round holds depends only on the rounds before, so the answer does not depend on the threads.

use std::{
    sync::{Arc, RwLock},
    time::Instant,
};

use quadrille_ecs::{Input, Snapshot};

use super::{
    Answer, Budget, Solution, Solver, SolverError, SolverReport,
    expand::{Expander, Expansion, Hold, Known},
    frontier::{Frontier, Waiting},
    traits::{Topic, list_players},
    workers::Workers,
};

const MAX_COMBINATIONS: usize = 4096;

/// Small rounds follow a heuristic closely, and large ones keep many cores busy, so they grow with the search.
const STATES_A_ROUND: std::ops::RangeInclusive<usize> = 32..=1024;

/// A table or a list is held twice while it doubles.
const GROWTH: usize = 3;

/// How a state was reached.
#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    hold: Hold,
}

enum Ending {
    Goal(Link),
    Exhausted,
    OutOf(Budget),
}

struct Search<'a> {
    solver: &'a Solver<'a>,
    known: &'a RwLock<Known>,
    frontier: Frontier,
    /// For each state. The first is the start, and has none to speak of.
    links: Vec<Link>,
    snapshot_bytes: usize,
    /// The most that one state has been seen to cost while its round lasts.
    bytes_to_expand: usize,
}

pub(super) fn run(solver: &Solver<'_>) -> Result<SolverReport, SolverError> {
    let deadline = solver.max_time.and_then(|time| Instant::now().checked_add(time));
    let combinations = combine(&solver.inputs, solver.players)?;
    let fresh = (solver.build)();
    let start = fresh.snapshot()?;
    let mut players = Vec::new();
    list_players(&fresh, &mut players);
    let has_bodies = !players.is_empty();

    let known = RwLock::default();
    let mut search = Search::new(solver, &known, start);
    let new_expander = || Expander::new(solver, &combinations, has_bodies);
    let ending = match (solver.goal)(&fresh) {
        true => Ending::Goal(search.links[0]),
        false => std::thread::scope(|scope| {
            search.go(&mut Workers::start(scope, solver.threads, &known, &new_expander), deadline)
        })?,
    };
    let answer = match ending {
        Ending::Goal(last) => {
            let holds = search.way_to(last).into_iter();
            let holds = holds.map(|hold| (combinations[usize::from(hold.combination)].clone(), hold.ticks));
            Answer::Solved(Solution::prove(holds.collect(), fresh, &solver.goal)?)
        }
        Ending::Exhausted => Answer::Exhausted,
        Ending::OutOf(budget) => Answer::OutOfBudget(budget),
    };
    let reached = std::mem::take(&mut search.known().reached);
    Ok(SolverReport { answer, states: search.links.len() as u64, reached })
}

/// Every way to give each player one of the inputs.
fn combine(inputs: &[Input], players: usize) -> Result<Vec<Vec<Input>>, SolverError> {
    let count = inputs.len().checked_pow(players as u32).filter(|count| *count <= MAX_COMBINATIONS);
    let count = count.ok_or(SolverError::TooManyInputs(MAX_COMBINATIONS))?;
    // The players' inputs are the digits of a combination's number.
    let input = |number: usize, player: u32| inputs[number / inputs.len().pow(player) % inputs.len()];
    Ok((0..count).map(|number| (0..players as u32).map(|player| input(number, player)).collect()).collect())
}

/// With as much again for the allocator's overhead and for small heap values that a snapshot does not count.
fn cost_of(snapshot: &Snapshot) -> usize {
    2 * snapshot.bytes()
}

impl<'a> Search<'a> {
    fn new(solver: &'a Solver<'a>, known: &'a RwLock<Known>, start: Snapshot) -> Self {
        let bytes = cost_of(&start);
        let mut frontier = Frontier::default();
        let hold = Hold::default();
        frontier.push(Topic::Place, Waiting { number: 0, parent: Arc::new(start), hold, estimate: 0.0 });
        let links = vec![Link { parent: 0, hold }];
        Self { solver, known, frontier, links, snapshot_bytes: bytes, bytes_to_expand: bytes }
    }

    fn known(&self) -> std::sync::RwLockWriteGuard<'a, Known> {
        self.known.write().expect("the search has not panicked")
    }

    fn go(&mut self, workers: &mut Workers<'_>, deadline: Option<Instant>) -> Result<Ending, SolverError> {
        self.known().traits.extend(workers.own.first_traits()?.iter().map(|first| first.hash));
        while self.frontier.len() > 0 {
            let wanted = (self.links.len() / 256).clamp(*STATES_A_ROUND.start(), *STATES_A_ROUND.end());
            let affordable = self.solver.max_bytes.saturating_sub(self.bytes()) / self.bytes_to_expand;
            if affordable == 0 {
                return Ok(Ending::OutOf(Budget::Memory));
            }
            let states = self.frontier.take(wanted.min(affordable));
            let Some(expanded) = workers.expand_all(states, deadline)? else {
                return Ok(Ending::OutOf(Budget::Time));
            };
            for (state, expansion) in expanded {
                if let Some(ending) = self.take_in(state, expansion) {
                    return Ok(ending);
                }
            }
            self.solver.on_progress.iter().for_each(|show| show(self.links.len() as u64));
        }
        Ok(Ending::Exhausted)
    }

    fn take_in(&mut self, state: Waiting, expansion: Expansion) -> Option<Ending> {
        let mut known = self.known();
        known.reached.extend(expansion.reached);
        if let Some(hold) = expansion.to_the_goal {
            return Some(Ending::Goal(Link { parent: state.number, hold }));
        }
        let new_traits: usize = expansion.children.iter().map(|child| child.new_traits.len()).sum();
        let bytes = cost_of(&expansion.snapshot) + new_traits * size_of::<super::traits::Trait>();
        self.bytes_to_expand = self.bytes_to_expand.max(bytes);

        let parent = Arc::new(expansion.snapshot);
        self.snapshot_bytes += cost_of(&parent);
        for child in expansion.children {
            // An earlier state of this round may have taken them.
            let still_new = child.new_traits.iter().filter(|new| known.traits.insert(new.hash));
            let Some(topic) = still_new.map(|new| new.topic).min() else { continue };
            if self.links.len() as u64 >= self.solver.max_states.min(u32::MAX.into()) {
                return Some(Ending::OutOf(Budget::States));
            }
            let number = self.links.len() as u32;
            let hold = child.hold;
            self.links.push(Link { parent: state.number, hold });
            self.frontier
                .push(topic, Waiting { number, parent: parent.clone(), hold, estimate: child.estimate });
        }
        for last_use in [parent, state.parent].into_iter().filter_map(Arc::into_inner) {
            self.snapshot_bytes -= cost_of(&last_use);
        }
        None
    }

    fn bytes(&self) -> usize {
        let known = self.known();
        // A hash table has a byte beside each value, and an eighth to spare.
        let tables = known.traits.len() * 11 + known.reached.len() * 20;
        let lists = size_of_val(&self.links[..]) + self.frontier.len() * size_of::<Waiting>();
        self.snapshot_bytes + GROWTH * (tables + lists)
    }

    fn way_to(&self, last: Link) -> Vec<Hold> {
        let earlier = |link: &Link| (link.parent != 0).then(|| self.links[link.parent as usize]);
        let mut holds: Vec<_> = std::iter::successors(Some(last), earlier).map(|link| link.hold).collect();
        holds.retain(|hold| hold.ticks > 0);
        holds.reverse();
        holds
    }
}
