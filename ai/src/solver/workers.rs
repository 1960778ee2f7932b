//! Sharing a round's states among threads. A game cannot move between threads, so each builds its own and keeps it.

use std::{
    sync::{
        Arc, RwLock,
        atomic::{AtomicUsize, Ordering},
        mpsc::{Receiver, Sender, channel},
    },
    thread::Scope,
    time::Instant,
};

use quadrille_ecs::SnapshotError;

use super::{
    expand::{Expander, Expansion, Known},
    frontier::Waiting,
};

pub(super) struct Round {
    pub(super) states: Vec<Waiting>,
    /// The first that no thread has taken.
    next: AtomicUsize,
    deadline: Option<Instant>,
}

/// Expansions, each with the place of its state in the round.
type Share = Vec<(usize, Result<Expansion, SnapshotError>)>;

impl Round {
    fn work(&self, expander: &mut Expander<'_>, known: &RwLock<Known>) -> Share {
        let known = known.read().expect("the search has not panicked");
        let take_next = || {
            let is_in_time = self.deadline.is_none_or(|deadline| Instant::now() < deadline);
            let place = self.next.fetch_add(1, Ordering::Relaxed);
            let state = self.states.get(place).filter(|_| is_in_time)?;
            Some((place, expander.expand(&state.parent, state.hold, &known)))
        };
        std::iter::from_fn(take_next).collect()
    }
}

/// The calling thread, and others that end when this is dropped.
pub(super) struct Workers<'a> {
    pub(super) own: Expander<'a>,
    others: Vec<(Sender<Arc<Round>>, Receiver<Share>)>,
    known: &'a RwLock<Known>,
}

impl<'a> Workers<'a> {
    pub(super) fn start<'scope>(
        scope: &'scope Scope<'scope, '_>,
        threads: usize,
        known: &'a RwLock<Known>,
        new_expander: &'a (impl Fn() -> Expander<'a> + Sync),
    ) -> Self
    where
        'a: 'scope,
    {
        let start_one = |_| {
            let (give_round, rounds) = channel::<Arc<Round>>();
            let (give_share, shares) = channel();
            scope.spawn(move || {
                let mut expander = new_expander();
                for round in rounds {
                    let share = round.work(&mut expander, known);
                    drop(round);
                    // The search is gone only if it has panicked.
                    _ = give_share.send(share);
                }
            });
            (give_round, shares)
        };
        Self { others: (1..threads).map(start_one).collect(), own: new_expander(), known }
    }

    /// Gives the states back with their expansions, in order. `None` if the deadline passes first.
    pub(super) fn expand_all(
        &mut self,
        states: Vec<Waiting>,
        deadline: Option<Instant>,
    ) -> Result<Option<Vec<(Waiting, Expansion)>>, SnapshotError> {
        const PANICKED: &str = "one of the solver's threads has panicked";
        let round = Arc::new(Round { states, next: AtomicUsize::new(0), deadline });
        self.others.iter().for_each(|(rounds, _)| rounds.send(round.clone()).expect(PANICKED));
        let mut done = round.work(&mut self.own, self.known);
        self.others.iter().for_each(|(_, shares)| done.extend(shares.recv().expect(PANICKED)));
        let states = Arc::into_inner(round).expect("every thread has let the round go").states;
        if done.len() < states.len() {
            return Ok(None);
        }
        done.sort_unstable_by_key(|(place, _)| *place);
        states.into_iter().zip(done).map(|(state, (_, expansion))| Ok(Some((state, expansion?)))).collect()
    }
}
