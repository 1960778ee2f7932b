//! Snapshots of the swarm, spread over 16 archetypes, beside saving it as bytes and loading those.

#[cfg(feature = "peers")]
mod on_bevy;

use std::hint::black_box;

use quadrille::{Game, SnapshotError};

use crate::{Bench, Workload, bench::Contender, swarm};

const ARCHETYPES: usize = 16;

pub(crate) fn bench() -> Bench {
    let contenders = vec![
        Contender::new("quadrille", |count| OnQuadrille(swarm::spread(count, ARCHETYPES))),
        Contender::new("snapshot-alone", |count| {
            Saving::new(count, |saving| drop(black_box(saving.game.snapshot())))
        }),
        Contender::new("save-game", |count| Saving::new(count, |saving| drop(black_box(saving.game.save())))),
        Contender::new("load-game", |count| {
            Saving::new(count, |saving| saving.game.load(&saving.save).expect("the check has loaded it"))
        }),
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

struct Saving {
    game: Game,
    save: Vec<u8>,
    step: fn(&mut Self),
}

impl Saving {
    fn new(count: usize, step: fn(&mut Self)) -> Self {
        let game = swarm::spread(count, ARCHETYPES);
        Self { save: game.save().expect("the swarm can be saved"), game, step }
    }

    fn undoes_a_tick(&mut self) -> Result<bool, quadrille::Error> {
        let before = self.game.checksum()?;
        self.game.tick();
        self.game.load(&self.save)?;
        Ok(self.game.checksum()? == before)
    }
}

impl Workload for Saving {
    fn step(&mut self) {
        (self.step)(self);
    }

    fn check(&mut self) -> Result<(), String> {
        let undone = self.undoes_a_tick().map_err(|error| error.to_string())?;
        undone.then_some(()).ok_or("a load does not undo a tick".into())
    }
}
