use quadrille_audio::{PlaySound, SoundError, Sounds};
use quadrille_ecs::{Disk, Embedded, Game, Rng};

use crate::support::{RATE, Recording, Session, TWO_TONES, chunk, float_wav, format, riff, tone, wav};

fn load(file: &[u8]) -> Result<Sounds, SoundError> {
    let mut sounds = Sounds::default();
    sounds.load("it", &Embedded::new(&[("sfx/it.wav", file)]), "./sfx\\it.wav").map(|()| sounds)
}

fn load_music(file: &[u8]) -> Result<(), SoundError> {
    Sounds::default().load_music("it", &Embedded::new(&[("sfx/it.wav", file)]), "sfx/it.wav")
}

fn hear(file: &[u8]) -> Recording {
    let mut session = Session::new(Game::new(load(file).unwrap()));
    session.send(PlaySound::new("it"));
    session.listen(12)
}

fn encoded(encode: impl Fn(f32) -> Vec<u8>) -> Vec<u8> {
    tone(400, 0.1).into_iter().flat_map(encode).collect()
}

/// The top `bytes` of a 32-bit sample.
fn integers(bytes: usize) -> Vec<u8> {
    encoded(|sample| ((sample * 2_147_483_648.0) as i32).to_le_bytes()[4 - bytes..].into())
}

#[test]
fn every_way_of_saving_a_wav_sounds_the_same() {
    let plain = format(1, 1, RATE, 16);
    let extensible =
        [format(0xfffe, 1, RATE, 24), vec![22, 0, 24, 0, 4, 0, 0, 0, 1, 0], vec![0; 14]].concat();
    let tag = chunk(b"LIST", b"odd");
    let mut piped = wav(&plain, &integers(2));
    piped[4..8].fill(0xff);
    piped[40..44].fill(0xff);
    let files = [
        wav(&format(1, 1, RATE, 8), &encoded(|sample| vec![(sample * 128.0 + 128.5) as u8])),
        wav(&plain, &integers(2)),
        wav(&format(1, 1, RATE, 24), &integers(3)),
        wav(&format(1, 1, RATE, 32), &integers(4)),
        wav(&format(3, 1, RATE, 64), &encoded(|sample| f64::from(sample).to_le_bytes().into())),
        wav(&format(3, 2, RATE, 32), &encoded(|sample| sample.to_le_bytes().repeat(2))),
        wav(&extensible, &integers(3)),
        riff(&[tag.clone(), chunk(b"fmt ", &plain), tag.clone(), chunk(b"data", &integers(2)), tag]),
        [b"ID3\x03\0\0\0\0\x01\x02".into(), vec![0; 130], wav(&plain, &integers(2))].concat(),
        piped,
    ];
    let expected = hear(&float_wav(&tone(400, 0.1)));
    assert!(expected.peak() > 0.24);
    for (index, file) in files.iter().enumerate() {
        let heard = hear(file);
        let pairs = heard.0.as_flattened().iter().zip(expected.0.as_flattened());
        assert!(pairs.map(|(a, b)| (a - b).abs()).all(|error| error < 0.005), "file {index}");
    }
}

#[test]
fn an_ogg_effect_keeps_its_pitch_and_sides_with_or_without_a_tag() {
    let heard = hear(TWO_TONES);
    assert!((heard.levels(400)[0] - 2.0).abs() < 0.1 && (heard.levels(600)[1] - 1.0).abs() < 0.1);
    assert!(hear(&[TWO_TONES, b"TAG", &[b' '; 125]].concat()) == heard);
}

#[test]
fn a_wrong_file_is_an_error_that_names_it_and_the_cause() {
    let mut flipped = TWO_TONES.to_vec();
    *flipped.last_mut().unwrap() ^= 1;
    let mut opus = ogg::PacketWriter::new(Vec::new());
    opus.write_packet(b"OpusHead".as_slice().into(), 1, ogg::PacketWriteEndInfo::EndStream, 0).unwrap();
    let cases = [
        (Vec::new(), "it is empty"),
        (b"\x89PNG\r\n".into(), "it is not a WAV or Ogg Vorbis file"),
        (b"ID3\x03\0\0\0\0\0\0\xff\xfb\x90".into(), "it is MP3"),
        (b"fLaC".into(), "it is FLAC"),
        (b"RIFF\0\0\0\0WEBP".into(), "not a WAV"),
        (opus.into_inner(), "Opus"),
        (flipped, "does not match its checksum"),
        (TWO_TONES.repeat(2), "several streams"),
        (wav(&format(2, 1, RATE, 4), &[0; 8]), "compressed WAV"),
        (wav(&format(1, 6, RATE, 16), &[0; 12]), "6 channels"),
        (wav(&format(1, 0, RATE, 16), &[0; 12]), "0 channels"),
        (wav(&format(1, 1, 0, 16), &[0; 12]), "0 Hz"),
        (wav(&format(1, 1, RATE, 0), &[0; 12]), "0 bits"),
        (float_wav(&[]), "no samples"),
        (float_wav(&[0.0, f32::NAN]), "sample 1 is not a finite number"),
        (vec![0; Sounds::MAX_BYTES + 1], "over the limit of 64 MiB"),
    ];
    for (file, cause) in cases {
        for error in [load(&file).unwrap_err(), load_music(&file).unwrap_err()] {
            let message = error.to_string();
            assert!(message.starts_with("sfx/it.wav: ") && message.contains(cause), "{message}");
        }
    }
    let missing = Sounds::default().load("it", &Disk, "no/such.ogg").unwrap_err();
    assert_eq!(missing.path, "no/such.ogg");
    let too_long = wav(&format(1, 1, 1_000, 8), &[128; 30_001]);
    assert!(load(&too_long).unwrap_err().cause.contains(&format!("{} seconds", Sounds::MAX_EFFECT_SECONDS)));
    load_music(&too_long).unwrap();
    assert_eq!(
        Sounds::default().add_samples("beep", RATE, &[]).unwrap_err().to_string(),
        "beep: it has no samples"
    );
}

#[test]
fn a_file_cut_off_anywhere_is_refused() {
    for file in [TWO_TONES, &float_wav(&tone(400, 0.001))] {
        for length in 4..file.len() {
            assert_eq!(load_music(&file[..length]).unwrap_err().cause, "it is cut off", "{length}");
        }
    }
}

#[test]
fn damage_never_panics_and_never_passes_for_an_ogg() {
    let mut rng = Rng::new(15);
    let mut damage = |file: &[u8]| {
        let mut file = file.to_vec();
        let at = rng.int(0..file.len() as i32) as usize;
        file[at] ^= rng.int(1..256) as u8;
        file
    };
    let small_wav = wav(&format(1, 2, RATE, 16), &[1; 16]);
    let refused = (0..2_000).filter(|_| load(&damage(&small_wav)).is_err()).count();
    assert!((500..2_000).contains(&refused), "{refused}");
    assert!((0..500).all(|_| load_music(&damage(TWO_TONES)).is_err()));
}
