//! An event is read by the systems that run after its sender, up to the sender's next turn. So a save notes who sent
//! it, by name, and it is read once by each even if the game has gained or lost a system since.

use crate::simulation::Simulation;

impl Simulation {
    /// The names of a tick's systems, in the order that they run.
    pub(super) fn system_names(&self) -> Vec<String> {
        let mut systems: Vec<_> = self.systems.infos().collect();
        systems.sort_by_key(|system| system.stage);
        systems.iter().map(|system| system.name.into()).collect()
    }
}

/// For each system that a save lists, its turn among those of now, counting from 1. One that has gone takes the turn
/// of the one before it.
pub(super) fn turns_now(then: &[String], now: &[String]) -> Vec<u64> {
    let mut turn = 0;
    let turns = then.iter().map(|name| {
        turn += now[turn..].iter().position(|other| other == name).map_or(0, |skipped| skipped + 1);
        turn as u64
    });
    turns.collect()
}
