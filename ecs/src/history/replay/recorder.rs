use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
    sync::atomic::{AtomicU64, Ordering},
};

use super::{Header, Replay, ReplayError, Step, chunks::Chain, record::Record, tape::changes};
use crate::{Checksum, Input, MAX_PLAYERS};

/// A digest costs a checksum, so a larger world gets fewer: their cost a tick stays that of this many entities.
const ENTITIES_PER_DIGEST: u32 = 2048;
/// And a faster game no more than this many a second, which keeps an hour under a megabyte.
const DIGESTS_PER_SECOND: u32 = 60;

/// Names a stretch of one recording between two rewinds, so that a snapshot can be found on its path or not.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Take(u64);

impl Take {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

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
    /// The takes that lead here, each with the first count of steps that it holds.
    takes: Vec<(u64, Take)>,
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
            takes: vec![(0, Take::new())],
        })
    }

    /// A file that is there already is replaced only once the new one has its header.
    pub(crate) fn to_file(path: &Path, header: &Header) -> Result<Self, ReplayError> {
        let refused = |cause| ReplayError::io(format!("record to {}", path.display()), cause);
        let target = match File::options().write(true).open(path) {
            Ok(pipe) if !path.is_file() => return Self::to_writer(Box::new(pipe), header),
            Ok(_) => path.canonicalize().map_err(refused)?,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => path.into(),
            Err(cause) => return Err(refused(cause)),
        };
        let draft = target.with_added_extension(format!("{}.new", std::process::id()));
        let file = File::create_new(&draft).map_err(refused)?;
        Self::to_writer(Box::new(file), header)
            .and_then(|recorder| fs::rename(&draft, &target).map(|()| recorder).map_err(refused))
            .inspect_err(|_| drop(fs::remove_file(&draft)))
    }

    /// The take that holds the state after so many steps, if the recording has come that far.
    pub(crate) fn take_at(&self, steps: u64) -> Option<Take> {
        self.takes.iter().rfind(|(first, _)| (*first..=self.steps).contains(&steps)).map(|(_, take)| *take)
    }

    /// Notes a rewind, if the game now stands before the last step.
    pub(crate) fn resume_at(&mut self, steps: u64) {
        if steps < self.steps {
            self.pending.push(Record::Rewind(steps));
            while self.takes.pop_if(|(first, _)| *first > steps).is_some() {}
            self.takes.push((steps + 1, Take::new()));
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
