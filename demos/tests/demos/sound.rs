//! The demos' sounds. The ignored tests need an X server, PulseAudio and xdotool: `.ci/steps/42-sound` runs them.

use std::collections::BTreeSet;

use quadrille::prelude::*;
use quadrille_demos::{Pilot, arena, horde, platformer, versus};

use crate::support::{FRAME, played_by, tap};

/// Lets the AI play until all of these have sounded, and checks the mix on the way.
fn assert_plays(game: Game, music: &str, effects: &[&str]) {
    let audio = game.cosmetics().get::<Audio>().clone();
    let mut mix = audio.capture();
    let mut runner = Runner::new(game);
    let mut missing: BTreeSet<_> = effects.iter().map(ToString::to_string).collect();
    let mut samples = [[0.0; 2]; 800];
    let mut peak = 0.0_f32;
    for _ in 0..3_600 {
        runner.run_for(FRAME);
        mix.render(&mut samples);
        peak = samples.as_flattened().iter().fold(peak, |peak, sample| peak.max(sample.abs()));
        audio.started().iter().for_each(|name| drop(missing.take(&name.to_string())));
        if missing.is_empty() {
            break;
        }
    }
    assert!(missing.is_empty(), "{missing:?}");
    assert!((0.2..1.0).contains(&peak), "{peak}");
    assert_eq!(audio.music(), Some(music.into()));
    assert_eq!(audio.problems(), [""; 0]);
    tap(&mut runner, Key::M);
    (0..3).for_each(|_| mix.render(&mut samples));
    assert_eq!(samples, [[0.0; 2]; 800]);
}

#[test]
fn each_game_has_music_and_effects_and_m_mutes_them() {
    let options = played_by(Pilot::Ai);
    let platformer = platformer::game(&Default::default(), &options).unwrap();
    assert_plays(platformer, "meadow", &["jump", "land", "coin"]);
    assert_plays(arena::game(&Default::default(), &options).unwrap(), "siege", &["shot", "hit", "burst"]);
    assert_plays(horde::game(&horde::Args { entities: 300 }, &options).unwrap(), "siege", &["hit", "coin"]);
    assert_plays(versus::game(&Default::default(), &options).unwrap(), "meadow", &["jump", "coin", "hit"]);
}

#[cfg(target_os = "linux")]
mod on_a_device {
    use std::{
        io::{BufRead, BufReader, Read},
        process::{Child, Command, Stdio},
    };

    use crate::support::{BINARY, summary};

    /// It is killed when the test ends.
    struct Running(Child);

    impl Drop for Running {
        fn drop(&mut self) {
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }

    fn streams() -> usize {
        let listed = Command::new("pactl").args(["list", "short", "sink-inputs"]).output().unwrap();
        assert!(listed.status.success());
        listed.stdout.lines().count()
    }

    /// Reads a second at a time until one passes the test. The limit is only for a failure.
    fn listen_until(recording: &mut impl Read, what: &str, test: impl Fn(&[f32]) -> bool) {
        let mut bytes = vec![0; 4 * 48_000];
        let found = (0..120).any(|_| {
            recording.read_exact(&mut bytes).unwrap();
            test(&bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect::<Vec<_>>())
        });
        assert!(found, "two minutes went by without {what}");
    }

    /// Sound in every tenth of it, and waves that are smooth, as samples of the wrong format would not be.
    fn is_music(samples: &[f32]) -> bool {
        let loudness = |part: &[f32]| part.iter().map(|sample| sample.abs()).sum::<f32>() / part.len() as f32;
        let steps: Vec<_> = samples.windows(2).map(|pair| pair[1] - pair[0]).collect();
        samples.chunks(4_800).all(|tenth| (0.005..0.5).contains(&loudness(tenth)))
            && loudness(&steps) < 0.3 * loudness(samples)
    }

    fn is_silence(samples: &[f32]) -> bool {
        samples.iter().all(|sample| *sample == 0.0)
    }

    #[test]
    #[ignore = "needs an X server, PulseAudio and xdotool"]
    fn the_platformer_is_heard_from_a_sound_server_until_it_is_muted() {
        let flags = "-d out.monitor --format=float32le --rate=48000 --channels=1 --latency-msec=50";
        let recorder = Command::new("parec").args(flags.split(' ')).stdout(Stdio::piped()).spawn();
        let mut recorder = Running(recorder.unwrap());
        let mut recording = recorder.0.stdout.take().unwrap();
        listen_until(&mut recording, "silence", is_silence);
        let _game = Running(Command::new(BINARY).args(["platformer", "--ticks", "99999"]).spawn().unwrap());
        listen_until(&mut recording, "music", is_music);
        assert_eq!(streams(), 1);
        let press_m = "30 xdotool search --sync --onlyvisible --name ^Quadrille windowfocus --sync key m";
        assert!(Command::new("timeout").args(press_m.split(' ')).status().unwrap().success());
        listen_until(&mut recording, "the mute", is_silence);
    }

    #[test]
    #[ignore = "needs an X server"]
    fn with_no_device_the_game_plays_on_and_says_so_once() {
        let no_devices = tempfile::NamedTempFile::new().unwrap();
        let mut command = Command::new(BINARY);
        command.env("ALSA_CONFIG_PATH", no_devices.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let output = command.args(["platformer", "--input", "ai", "--ticks", "120"]).output().unwrap();
        assert_eq!(summary(&output)["tick"], 120);
        let lines: Vec<_> = BufReader::new(&output.stderr[..]).lines().map(Result::unwrap).collect();
        let about_sound: Vec<_> =
            lines.iter().filter(|line| line.contains("sound") || line.contains("ALSA")).collect();
        assert_eq!(about_sound.len(), 1, "{lines:?}");
        assert!(about_sound[0].starts_with("warning: there is no sound device"), "{lines:?}");
    }
}
