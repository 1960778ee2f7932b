use std::sync::Arc;

use super::{Header, Replay, ReplayError, Tape, chunks::Chunks, record::Record, tape::Check};
use crate::{Input, MAX_PLAYERS, TickRate};

pub(super) fn read(file: &[u8]) -> Result<Replay, ReplayError> {
    let mut chunks = Chunks::new(file)?;
    let header = chunks.next()?.ok_or(ReplayError::Empty)?;
    let header: Header = postcard::from_bytes(header).map_err(|cause| chunks.damaged(cause))?;
    let rate = TickRate::new(header.hz).map_err(|cause| chunks.damaged(cause))?;
    let mut tape = Tape::default();
    let mut ended = false;
    while !ended && let Some(payload) = chunks.next()? {
        ended = read_chunk(payload, rate, &mut tape).map_err(|cause| chunks.damaged(cause))?;
    }
    if ended && !chunks.is_done() {
        return Err(chunks.damaged("more follows the end of the recording"));
    }
    Ok(Replay {
        header,
        tape: Arc::new(tape),
        rate,
        cut_short: !ended,
        encoding: chunks.encoding,
        is_checked: true,
    })
}

/// Returns whether the recording ends here.
fn read_chunk(mut payload: &[u8], rate: TickRate, tape: &mut Tape) -> Result<bool, String> {
    let mut ticks = 0_u64;
    while !payload.is_empty() {
        let record;
        (record, payload) = postcard::take_from_bytes(payload).map_err(|cause| cause.to_string())?;
        match record {
            Record::CheckedTicks(0, _) => return Err("it has digests for no ticks".into()),
            Record::CheckedTicks(stride, digests) => {
                ticks += u64::from(stride) * digests.len() as u64;
                for digest in digests.into_iter().take(rate.hz() as usize) {
                    tape.end += u64::from(stride);
                    tape.push_check(Check::Digest(digest));
                }
            }
            Record::Ticks(count) => {
                ticks += u64::from(count);
                tape.end += u64::from(count);
            }
            Record::Keys(code, buttons) => tape.push_change(known_player(Record::keys(code, buttons))?),
            Record::Input(player, input) => tape.push_change(known_player((player, input))?),
            Record::Request(request) => tape.push_request(request),
            Record::Checksum(bytes) => tape.push_check(Check::Whole(bytes)),
            Record::Rewind(steps) if steps <= tape.end => tape.truncate(steps),
            Record::Rewind(_) => return Err("it rewinds to a point that it has not reached".into()),
            Record::End if payload.is_empty() => return Ok(true),
            Record::End => return Err("more follows the end of the recording".into()),
        }
        // So that a few bytes cannot stand for years of play.
        if ticks > rate.hz().into() {
            return Err("it holds more than a second of ticks".into());
        }
    }
    Ok(false)
}

fn known_player(change: (u8, Input)) -> Result<(u8, Input), String> {
    match usize::from(change.0) {
        0..MAX_PLAYERS => Ok(change),
        player => Err(format!("there is no player {player}")),
    }
}
