//! Writing a replay.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use super::{
    Header, Replay, ReplayError,
    chunks::{Chain, MAGIC},
    record::Record,
    tape::changes,
};
use crate::{Checksum, Input, MAX_PLAYERS, simulation::Step, state::lineage::Branch};

/// A digest costs a checksum, so a larger world gets fewer: their cost a tick stays that of this many entities.
const ENTITIES_PER_DIGEST: u32 = 2048;
/// And a faster game no more than this many a second, which keeps an hour under a megabyte.
const DIGESTS_PER_SECOND: u32 = 60;

/// Writes steps as they happen, a chunk for each second of them.
pub(crate) struct Recorder {
    sink: Box<dyn Write>,
    chain: Chain,
    written: usize,
    hz: u32,
    pending: Vec<Record>,
    pending_ticks: u32,
    unchecked_ticks: u32,
    steps: u64,
    /// The stretches between rewinds that lead here, each with the first count of steps that it holds. By these a
    /// snapshot is found to be on the recording's path or not.
    branches: Vec<(u64, Branch)>,
}

impl Recorder {
    pub(crate) fn to_writer(mut sink: Box<dyn Write>, header: &Header) -> Result<Self, ReplayError> {
        let mut chain = Chain::default();
        let start = chain.begin(&encode(std::slice::from_ref(header)));
        write(&mut sink, &start, 0)?;
        Ok(Self {
            sink,
            chain,
            written: start.len(),
            hz: header.hz,
            pending: Vec::new(),
            pending_ticks: 0,
            unchecked_ticks: 0,
            steps: 0,
            branches: vec![(0, Branch::new())],
        })
    }

    /// A replay that is there already is replaced only once the new one has its header, and nothing else ever is.
    pub(crate) fn to_file(path: &Path, header: &Header) -> Result<Self, ReplayError> {
        let refused = |cause| ReplayError::io(format!("record to {}", path.display()), cause);
        let old = match File::options().write(true).open(path) {
            Ok(pipe) if !path.is_file() => return Self::to_writer(Box::new(pipe), header),
            Ok(file) => Some(file.metadata().map_err(refused)?),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            Err(cause) => return Err(refused(cause)),
        };
        if old.is_some() && !starts_as_a_replay(path).map_err(refused)? {
            return Err(ReplayError::WouldReplace(path.into()));
        }
        // A link stays, and the file behind it is replaced.
        let target = if old.is_some() { path.canonicalize().map_err(refused)? } else { path.into() };
        let folder = target.parent().unwrap_or(&target);
        // Made by hand, as tempfile's own files are for their owner alone.
        let draft =
            tempfile::Builder::new().make_in(folder, |name| File::create_new(name)).map_err(refused)?;
        let (file, draft) = draft.into_parts();
        if let Some(old) = old {
            file.set_permissions(old.permissions()).map_err(refused)?;
        }
        let recorder = Self::to_writer(Box::new(file), header)?;
        draft.persist(&target).map_err(|failure| refused(failure.error))?;
        Ok(recorder)
    }

    /// The branch that holds the state after so many steps, if the recording has come that far.
    pub(crate) fn branch_at(&self, steps: u64) -> Option<Branch> {
        self.branches
            .iter()
            .rfind(|(first, _)| (*first..=self.steps).contains(&steps))
            .map(|(_, branch)| *branch)
    }

    /// Notes a rewind, if the game now stands before the last step.
    pub(crate) fn resume_at(&mut self, steps: u64) {
        if steps < self.steps {
            self.pending.push(Record::Rewind(steps));
            while self.branches.pop_if(|(first, _)| *first > steps).is_some() {}
            self.branches.push((steps + 1, Branch::new()));
            self.steps = steps;
        }
    }

    /// Whether the tick that is about to be pushed should come with its checksum.
    pub(crate) fn wants_checksum(&self, entities: u32) -> bool {
        let stride = entities.div_ceil(ENTITIES_PER_DIGEST).max(self.hz.div_ceil(DIGESTS_PER_SECOND));
        self.unchecked_ticks + 1 >= stride || self.pending_ticks + 1 >= self.hz
    }

    pub(crate) fn push(
        &mut self,
        step: &Step,
        before: &[Input; MAX_PLAYERS],
        checksum: Option<Checksum>,
    ) -> Result<(), ReplayError> {
        self.steps += 1;
        let inputs = match step {
            Step::Tick(inputs) => inputs,
            Step::Request(request) => {
                self.pending.push(Record::Request(request.clone()));
                return Ok(());
            }
        };
        self.pending.extend(changes(before, inputs).map(|(player, input)| Record::input(player, input)));
        self.push_tick(checksum.map(|checksum| (checksum.0 as u16).to_le_bytes()));
        self.pending_ticks += 1;
        if self.pending_ticks < self.hz {
            return Ok(());
        }
        self.push_checksum(checksum);
        self.flush()
    }

    /// Joins the tick to the records before it, where it can.
    fn push_tick(&mut self, digest: Option<[u8; 2]>) {
        let ticks = match self.pending.pop_if(|last| matches!(last, Record::Ticks(_))) {
            Some(Record::Ticks(earlier)) => earlier + 1,
            _ => 1,
        };
        match (self.pending.last_mut(), digest) {
            (Some(Record::CheckedTicks(stride, digests)), Some(digest)) if *stride == ticks => {
                digests.push(digest)
            }
            (_, Some(digest)) => self.pending.push(Record::CheckedTicks(ticks, vec![digest])),
            (_, None) => self.pending.push(Record::Ticks(ticks)),
        }
        self.unchecked_ticks = if digest.is_some() { 0 } else { self.unchecked_ticks + 1 };
    }

    fn push_checksum(&mut self, checksum: Option<Checksum>) {
        self.pending.extend(checksum.map(|checksum| Record::Checksum(checksum.0.to_le_bytes())));
    }

    pub(crate) fn flush(&mut self) -> Result<(), ReplayError> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let chunk = self.chain.frame(&encode(&std::mem::take(&mut self.pending)));
        self.pending_ticks = 0;
        write(&mut self.sink, &chunk, self.written)?;
        self.written += chunk.len();
        Ok(())
    }

    pub(crate) fn finish(mut self, checksum: Option<Checksum>) -> Result<(), ReplayError> {
        self.push_checksum(checksum);
        self.pending.push(Record::End);
        self.flush()
    }
}

/// An empty file does, as it has nothing to lose.
fn starts_as_a_replay(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    Ok(start.is_empty() || start == MAGIC)
}

fn encode(values: &[impl serde::Serialize]) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Plain data always serializes.
    values.iter().for_each(|value| drop(postcard::to_io(value, &mut bytes)));
    bytes
}

fn write(sink: &mut dyn Write, bytes: &[u8], written: usize) -> Result<(), ReplayError> {
    if written + bytes.len() > Replay::MAX_BYTES {
        return Err(ReplayError::TooLarge);
    }
    let outcome = sink.write_all(bytes).and_then(|()| sink.flush());
    outcome.map_err(|cause| ReplayError::io("write the replay".into(), cause))
}
