//! Saving and then restoring the swarm, spread over 16 archetypes.

#[cfg(feature = "peers")]
mod on_bevy;

use quadrille::{Game, SnapshotError};

use crate::{Bench, Workload, bench::Contender, swarm};

const ARCHETYPES: usize = 16;

pub(crate) fn bench() -> Bench {
    let contenders = vec![
        Contender::new("quadrille", |count| OnQuadrille(swarm::spread(count, ARCHETYPES))),
        #[cfg(feature = "peers")]
        Contender::new("bevy_ecs", on_bevy::OnBevy::new),
    ];
    Bench { name: "snapshot", counts: &[10_000, 100_000], contenders }
}

struct OnQuadrille(Game);

impl OnQuadrille {
    fn save_and_restore(&mut self, between: impl FnOnce(&mut Game)) -> Result<(), SnapshotError> {
        let saved = self.0.snapshot()?;
        between(&mut self.0);
        self.0.restore(&saved)
    }

    fn undoes_a_tick(&mut self) -> Result<bool, SnapshotError> {
        let before = self.0.checksum()?;
        self.save_and_restore(Game::tick)?;
        Ok(self.0.checksum()? == before)
    }
}

impl Workload for OnQuadrille {
    fn step(&mut self) {
        self.save_and_restore(|_| {}).expect("the check has saved and restored this game");
    }

    fn check(&mut self) -> Result<(), String> {
        let undone = self.undoes_a_tick().map_err(|error| error.to_string())?;
        undone.then_some(()).ok_or("a restore does not undo a tick".into())
    }
}
