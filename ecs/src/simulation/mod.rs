//! The state that ticks change, with its registry and the systems that change it.
//!
//! It knows nothing of frames, recordings or peers: a game, its timeline and netplay borrow it.

mod disposal;
mod looks;
mod outbox;
pub(crate) mod requests;
pub(crate) mod schedule;
mod steps;

use std::{cell::Cell, sync::Arc};

pub use self::outbox::TimeJumped;
pub(crate) use self::steps::{STAMPS_PER_TICK, Step};
use self::{disposal::Disposal, looks::LookChanges, outbox::Outbox, requests::Requests, schedule::Schedule};
use crate::{
    Checksum, Snapshot, SnapshotError, Tick, TickRate,
    diagnosis::Notes,
    state::{
        lineage::Lineage, origins::Origins, registry::Registry, save::codec::Savables, snapshot::Leftovers,
    },
};

/// How many ticks a rollback can undo with nothing shown, heard or released twice.
pub(crate) const ROLLBACK_TICKS: u64 = 256;

type TickFn = Box<dyn FnMut(&mut Tick)>;
pub(crate) type TracedState = (Checksum, Snapshot);

/// What a game was built from. Replays, snapshots and peers must agree on it.
#[derive(Clone)]
pub(crate) struct Identity {
    pub(crate) id: Arc<str>,
    pub(crate) seed: u64,
    pub(crate) level_fingerprint: u64,
}

pub(crate) struct Simulation {
    pub(crate) identity: Identity,
    /// All that a snapshot copies and a checksum hashes.
    pub(crate) tick: Tick,
    pub(crate) registry: Registry,
    pub(crate) savables: Savables,
    pub(crate) origins: Origins,
    pub(crate) leftovers: Arc<Leftovers>,

    pub(crate) systems: Schedule<TickFn>,
    pub(crate) requests: Requests,

    // What has left the simulation, and must not leave it twice when ticks run again.
    pub(crate) outbox: Outbox,
    pub(crate) disposal: Disposal,
    pub(crate) looks: LookChanges,
    pub(crate) lineage: Lineage,
    /// The tick of the latest snapshot that a rollback can go to. Until there is one, nothing is kept for it.
    pub(crate) rollback_tick: Cell<Option<u64>>,

    /// What its systems have been seen to do wrong.
    pub(crate) notes: Notes,
    /// While a check of determinism runs, the state after each tick that it has yet to look at.
    pub(crate) trace: Option<Vec<Result<TracedState, SnapshotError>>>,
}

impl Simulation {
    pub(crate) fn new(identity: Identity, rate: TickRate) -> Self {
        Self {
            tick: Tick::new(rate, identity.seed),
            identity,
            registry: Registry::default(),
            savables: Savables::default(),
            origins: Origins::default(),
            leftovers: Arc::default(),
            systems: Schedule::default(),
            requests: Requests::default(),
            outbox: Outbox::default(),
            disposal: Disposal::default(),
            looks: LookChanges::default(),
            lineage: Lineage::default(),
            rollback_tick: Cell::new(None),
            notes: Notes::default(),
            trace: None,
        }
    }

    /// Runs the dispose hooks for the destroyed, and lets them go.
    pub(crate) fn dispose(&mut self) {
        let can_roll_back = self.rollback_tick.get().is_some();
        self.disposal.run(&mut self.tick.destroyed, can_roll_back);
    }

    /// Drops what ticks have left for frame phases that are not going to run.
    pub(crate) fn forget_frame(&mut self) {
        self.dispose();
        self.outbox.clear();
    }

    pub(crate) fn traced_state(&self) -> Result<TracedState, SnapshotError> {
        Ok((self.checksum()?, self.snapshot()?))
    }
}
