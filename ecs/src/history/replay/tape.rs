use std::collections::VecDeque;

use crate::{
    Checksum, Input, MAX_PLAYERS,
    simulation::{Step, requests::EncodedRequest},
};

/// Steps in memory, for playback and for rewinding. Each list is in order of the step that its items come before.
#[derive(Default)]
pub(crate) struct Tape {
    /// Only what differs from the tick before, whose inputs are in every snapshot.
    changes: VecDeque<(u64, (u8, Input))>,
    requests: VecDeque<(u64, EncodedRequest)>,
    /// The memory that they take.
    request_bytes: usize,
    checks: VecDeque<(u64, Check)>,
    pub(crate) end: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Check {
    Digest([u8; 2]),
    Whole([u8; 8]),
}

fn at<T>(list: &VecDeque<(u64, T)>, step: u64) -> impl Iterator<Item = &T> {
    let from = list.range(list.partition_point(|(at, _)| *at < step)..);
    from.take_while(move |(at, _)| *at == step).map(|(_, item)| item)
}

pub(super) fn changes<'a>(
    before: &'a [Input; MAX_PLAYERS],
    after: &'a [Input; MAX_PLAYERS],
) -> impl Iterator<Item = (u8, Input)> {
    (0..).zip(before.iter().zip(after)).filter(|(_, (old, new))| old != new).map(|(at, (_, new))| (at, *new))
}

impl Tape {
    /// The step with this number, after a tick that had `inputs`.
    pub(crate) fn step(&self, step: u64, mut inputs: [Input; MAX_PLAYERS]) -> Step {
        if let Some(request) = at(&self.requests, step).next() {
            return Step::Request(request.clone());
        }
        at(&self.changes, step).for_each(|(player, input)| inputs[usize::from(*player)] = *input);
        Step::Tick(inputs)
    }

    pub(crate) fn push(&mut self, step: &Step, before: &[Input; MAX_PLAYERS]) {
        match step {
            Step::Tick(inputs) => {
                changes(before, inputs).for_each(|change| self.push_change(change));
                self.end += 1;
            }
            Step::Request(request) => self.push_request(request.clone()),
        }
    }

    pub(super) fn push_change(&mut self, change: (u8, Input)) {
        self.changes.push_back((self.end, change));
    }

    pub(super) fn push_request(&mut self, request: EncodedRequest) {
        self.request_bytes += bytes_of(&request);
        self.requests.push_back((self.end, request));
        self.end += 1;
    }

    pub(super) fn push_check(&mut self, check: Check) {
        self.checks.push_back((self.end, check));
    }

    pub(crate) fn has_check(&self, steps: u64) -> bool {
        at(&self.checks, steps).next().is_some()
    }

    /// Whether this can be the state after so many steps.
    pub(crate) fn agrees(&self, steps: u64, checksum: Checksum) -> bool {
        let bytes = checksum.0.to_le_bytes();
        at(&self.checks, steps).all(|check| match check {
            Check::Digest(digest) => bytes.starts_with(digest),
            Check::Whole(whole) => bytes == *whole,
        })
    }

    /// How many ticks lie between this point and the check before it.
    pub(crate) fn ticks_since_check(&self, steps: u64) -> u64 {
        let earlier = self.checks.partition_point(|(at, _)| *at < steps).checked_sub(1);
        let between = earlier.map_or(0, |index| self.checks[index].0)..steps;
        let requests = self.requests.iter().filter(|(at, _)| between.contains(at)).count();
        between.end - between.start - requests as u64
    }

    pub(crate) fn truncate(&mut self, steps: u64) {
        while self.changes.pop_back_if(|(at, _)| *at >= steps).is_some() {}
        while let Some((_, request)) = self.requests.pop_back_if(|(at, _)| *at >= steps) {
            self.request_bytes -= bytes_of(&request);
        }
        while self.checks.pop_back_if(|(at, _)| *at > steps).is_some() {}
        self.end = steps;
    }

    pub(crate) fn forget_before(&mut self, step: u64) {
        while self.changes.pop_front_if(|(at, _)| *at < step).is_some() {}
        while let Some((_, request)) = self.requests.pop_front_if(|(at, _)| *at < step) {
            self.request_bytes -= bytes_of(&request);
        }
    }

    /// For a tape that starts at step 0.
    pub(super) fn tick_count(&self) -> u64 {
        self.end - self.requests.len() as u64
    }

    pub(crate) fn bytes(&self) -> usize {
        self.changes.len() * size_of::<(u64, (u8, Input))>() + self.request_bytes
    }
}

fn bytes_of(request: &EncodedRequest) -> usize {
    size_of::<(u64, EncodedRequest)>() + request.name.len() + request.bytes.len()
}
