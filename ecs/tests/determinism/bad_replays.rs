use quadrille_ecs::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::support::*;

const START: usize = 10;

fn payloads(file: &[u8]) -> Vec<Vec<u8>> {
    let mut rest = &file[START..];
    let next = || {
        let length = u32::from_le_bytes(*rest.first_chunk()?) as usize;
        let payload = rest[8..8 + length].to_vec();
        rest = &rest[12 + length..];
        Some(payload)
    };
    std::iter::from_fn(next).collect()
}

/// Frames payloads as the manual says, so that what is in them gets past the hashes.
fn framed(payloads: &[Vec<u8>]) -> Vec<u8> {
    let (mut file, mut hash) = (b"QDREPLAY\x02\x00".to_vec(), 0);
    for payload in payloads {
        let length = payload.len() as u32;
        hash = xxh3_64_with_seed(payload, u64::from(hash)) as u32;
        file.extend(
            [&length.to_le_bytes()[..], &(!length).to_le_bytes(), payload, &hash.to_le_bytes()].concat(),
        );
    }
    file
}

#[test]
fn a_replay_of_something_else_is_refused_with_the_cause() {
    let replay = recorded(10).0.replay();
    let changed = |change: fn(&mut Game)| {
        let mut game = brawl(1);
        change(&mut game);
        game
    };
    for (mut game, cause) in [
        (
            Game::builder().id("pong").build(()),
            "another game: it has the id \"brawl\", and this game has the id \"pong\"",
        ),
        (Game::builder().id("brawl").rate(TickRate::HZ_30).build(()), "another tick rate"),
        (changed(|game| game.set_level_fingerprint(5)), "another level"),
        (brawl(2), "another seed"),
        (changed(|game| _ = game.spawn((Spot(0),))), "another starting state"),
    ] {
        assert_says(game.play(replay.clone()), cause);
        assert!(game.timeline().replay().is_none());
    }
}

#[test]
fn what_is_no_replay_is_refused_with_the_cause() {
    let good = recorded(100).0.bytes();
    let with_version = |version: u16| [&good[..8], &version.to_le_bytes(), &good[START..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "empty"),
        (b"{\"levels\": []}".to_vec(), "not a Quadrille replay"),
        (with_version(3), "format version 3, which is newer"),
        (with_version(0), "damaged"),
        ([&good[..], b"more"].concat(), "more follows the end"),
        ([&good[..], &vec![0; Replay::MAX_BYTES]].concat(), "over the limit of 32 MiB"),
    ] {
        assert_says(Replay::from_bytes(&bytes), cause);
    }
    assert_says(Replay::open("no such.replay"), "cannot read no such.replay");
}

#[test]
fn a_cut_at_any_byte_plays_the_whole_part_and_says_so() {
    let (file, checksums) = recorded(200);
    let (bytes, mut lengths) = (file.bytes(), Vec::new());
    for cut in 0..bytes.len() {
        let replay = match Replay::from_bytes(&bytes[..cut]) {
            Err(ReplayError::Empty) if lengths.is_empty() => continue,
            other => other.unwrap(),
        };
        assert!(replay.is_cut_short());
        if lengths.last() != Some(&replay.ticks().end) {
            lengths.push(replay.ticks().end);
            let game = played_back(replay);
            assert!(
                game.tick_count() == 0 || game.checksum() == Ok(checksums[game.tick_count() as usize - 1])
            );
        }
    }
    assert_eq!(lengths, [0, 60, 120, 180]);
}

#[test]
fn zeros_left_by_a_power_cut_count_as_a_cut() {
    let chunks = payloads(&recorded(200).0.bytes());
    let replay = Replay::from_bytes(&[framed(&chunks[..3]), vec![0; 500]].concat()).unwrap();
    assert_eq!((replay.ticks(), replay.is_cut_short()), (0..120, true));
}

#[test]
fn any_flipped_bit_is_refused_and_never_taken_for_a_cut() {
    let good = recorded(130).0.bytes();
    for bit in 0..good.len() * 8 {
        let mut bytes = good.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        match Replay::from_bytes(&bytes) {
            Err(ReplayError::Damaged { offset, .. }) => assert!(offset <= bit / 8 || bit / 8 < START),
            Err(ReplayError::NotAReplay | ReplayError::Newer(_)) => assert!(bit / 8 < START),
            other => panic!("bit {bit} gave {other:?}"),
        }
    }
}

#[test]
fn a_missing_chunk_is_damage() {
    let good = recorded(200).0.bytes();
    let [first, second] = [2, 3].map(|count| framed(&payloads(&good)[..count]).len());
    assert_says(Replay::from_bytes(&[&good[..first], &good[second..]].concat()), "damaged");
}

#[test]
fn forged_lengths_and_numbers_are_refused_at_once() {
    let good = recorded(0).0.bytes();
    let (header, huge) = (payloads(&good).remove(0), [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f]);
    assert_eq!(framed(&payloads(&good)), good);
    for (records, cause) in [
        ([&[0, 1][..], &huge].concat(), "damaged"),
        ([&[4][..], &huge].concat(), "damaged"),
        ([&[4, 0][..], &huge].concat(), "damaged"),
        (vec![1, 0xff, 0xff, 0x03], "more than a second of ticks"),
        (vec![2, 200, 0], "no player 22"),
        (vec![6, 5], "rewinds to a point"),
        (vec![99], "damaged"),
    ] {
        assert_says(Replay::from_bytes(&framed(&[header.clone(), records])), cause);
    }
    let endless = [framed(&[header]), u32::MAX.to_le_bytes().to_vec(), vec![0; 100]].concat();
    assert!(Replay::from_bytes(&endless).unwrap().is_cut_short());
}

fn mangle(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let [at, to] = [(); 2].map(|()| rng.int(0..bytes.len() as i32) as usize);
    match rng.int(0..5) {
        0 => bytes.truncate(at),
        1 => _ = bytes.drain(at.min(to)..at.max(to)),
        2 => _ = bytes.splice(at..at, bytes[at.min(to)..at.max(to)].to_vec()),
        3 => bytes.insert(at, rng.int(0..8) as u8),
        _ => bytes.iter_mut().skip(at).take(rng.int(1..4) as usize).for_each(|byte| *byte = rng.bits() as u8),
    }
}

#[test]
fn thousands_of_cuts_and_mutations_never_panic_or_hang() {
    let (good, mut rng) = (include_bytes!("brawl-v1.replay"), Rng::new(6));
    let (mut refused, mut desynced, mut played) = (0, 0, 0);
    for round in 0..6000 {
        let (mut bytes, mut chunks) = (good.to_vec(), payloads(good));
        // Half keep their hashes right, or the records would never be reached.
        if round % 2 == 0 {
            mangle(&mut bytes, &mut rng);
        } else {
            let chunk = rng.int(0..chunks.len() as i32) as usize;
            mangle(&mut chunks[chunk], &mut rng);
            bytes = framed(&chunks);
        }
        let mut game = brawl(1);
        if Replay::from_bytes(&bytes).and_then(|replay| game.play(replay)).is_err() {
            refused += 1;
            continue;
        }
        game.seek(rng.int(0..300) as u64);
        game.seek(rng.int(0..300) as u64);
        *if game.play_to_end().is_ok() { &mut played } else { &mut desynced } += 1;
    }
    assert!(refused > 500 && desynced > 100 && played > 500, "{refused}, {desynced}, {played}");
}
