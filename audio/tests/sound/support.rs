use std::f32::consts::TAU;

use quadrille_audio::{Audio, Mix, Sounds};
use quadrille_ecs::{Embedded, Game, Runner, math};

pub(crate) const RATE: u32 = Mix::SAMPLE_RATE;
/// The amplitude of every test tone.
pub(crate) const LEVEL: f32 = 0.25;
/// Half a second at 22,050 Hz: 400 Hz at 0.5 on the left, and 600 Hz at 0.25 on the right. Made by `oggenc -q2`.
pub(crate) const TWO_TONES: &[u8] = include_bytes!("two-tones.ogg");

pub(crate) fn tone(hz: u32, seconds: f32) -> Vec<f32> {
    let count = (seconds * RATE as f32).round() as u32;
    (0..count).map(|at| LEVEL * math::sin(TAU * (at * hz % RATE) as f32 / RATE as f32)).collect()
}

pub(crate) fn chunk(id: &[u8; 4], contents: &[u8]) -> Vec<u8> {
    let padding = vec![0; contents.len() % 2];
    [id, &(contents.len() as u32).to_le_bytes(), contents, &padding].concat()
}

pub(crate) fn format(encoding: u16, channels: u16, rate: u32, bits: u16) -> Vec<u8> {
    let frame_bytes = channels * bits / 8;
    let kind = [encoding, channels].map(u16::to_le_bytes).concat();
    let rates = [rate, rate * u32::from(frame_bytes)].map(u32::to_le_bytes).concat();
    [kind, rates, [frame_bytes, bits].map(u16::to_le_bytes).concat()].concat()
}

pub(crate) fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE".to_vec(), chunks.concat()].concat())
}

pub(crate) fn wav(format: &[u8], data: &[u8]) -> Vec<u8> {
    riff(&[chunk(b"fmt ", format), chunk(b"data", data)])
}

pub(crate) fn float_wav(samples: &[f32]) -> Vec<u8> {
    let data: Vec<_> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    wav(&format(3, 1, RATE, 32), &data)
}

/// The effects "long" (400 Hz for 2 s), "high" (1,000 Hz for 2 s) and "blip" (400 Hz for 10 ms), and the music "calm"
/// (200 Hz) and "boss" (700 Hz), half a second each.
pub(crate) fn sounds() -> Sounds {
    let mut sounds = Sounds::default();
    for (name, hz, seconds) in [("long", 400, 2.0), ("high", 1_000, 2.0), ("blip", 400, 0.01)] {
        sounds.add_samples(name, RATE, &tone(hz, seconds)).unwrap();
    }
    for (name, hz) in [("calm", 200), ("boss", 700)] {
        sounds.load_music(name, &Embedded::new(&[(name, &float_wav(&tone(hz, 0.5)))]), name).unwrap();
    }
    sounds
}

/// A game with someone listening.
pub(crate) struct Session {
    pub(crate) runner: Runner,
    pub(crate) audio: Audio,
    pub(crate) mix: Mix,
}

impl Session {
    pub(crate) fn new(game: Game) -> Self {
        let audio = game.cosmetics().get::<Audio>().clone();
        Self { mix: audio.capture(), audio, runner: Runner::new(game) }
    }

    pub(crate) fn game(&mut self) -> &mut Game {
        self.runner.game_mut()
    }

    /// Sends an event from between two ticks.
    pub(crate) fn send(&mut self, event: impl Clone + 'static) {
        self.game().edit(|tick| tick.events.send(event));
    }

    /// Runs frames at 60 a second.
    pub(crate) fn listen(&mut self, frames: usize) -> Recording {
        let mut samples = vec![[0.0; 2]; frames * 800];
        for block in samples.chunks_mut(800) {
            self.runner.run_for(1.0 / 60.0);
            self.mix.render(block);
        }
        Recording(samples)
    }

    /// A tenth of a second, once any glide is over.
    pub(crate) fn steady(&mut self) -> Recording {
        self.listen(3);
        self.listen(6)
    }
}

#[derive(PartialEq)]
pub(crate) struct Recording(pub(crate) Vec<[f32; 2]>);

impl Recording {
    pub(crate) fn peak(&self) -> f32 {
        self.0.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// How much of one frequency there is on the left and on the right, where a test tone is 1.
    pub(crate) fn levels(&self, hz: u32) -> [f32; 2] {
        let angle = |at: usize| TAU * (at as u64 * u64::from(hz) % u64::from(RATE)) as f32 / RATE as f32;
        [0, 1].map(|side| {
            let parts = self.0.iter().enumerate().map(|(at, pair)| math::direction(angle(at)) * pair[side]);
            2.0 * parts.sum::<glam::Vec2>().length() / self.0.len() as f32 / LEVEL
        })
    }

    /// The power of both sides together, which panning leaves as it is.
    pub(crate) fn level(&self, hz: u32) -> f32 {
        glam::Vec2::from(self.levels(hz)).length() / std::f32::consts::SQRT_2
    }

    /// The frequency of a lone tone.
    pub(crate) fn hz(&self) -> f32 {
        let rises = self.0.windows(2).filter(|pair| pair[0][0] < 0.0 && pair[1][0] >= 0.0).count();
        rises as f32 * RATE as f32 / self.0.len() as f32
    }

    /// The largest step from one sample to the next. A click is a large one.
    pub(crate) fn sharpest_step(&self) -> f32 {
        self.0.windows(2).fold(0.0, |most, pair| (pair[1][0] - pair[0][0]).abs().max(most))
    }

    /// How many times sound follows silence.
    pub(crate) fn onsets(&self) -> usize {
        let is_loud = |block: &[[f32; 2]]| block.iter().any(|[left, _]| left.abs() > 0.01);
        let blocks: Vec<_> = [false].into_iter().chain(self.0.chunks(80).map(is_loud)).collect();
        blocks.windows(2).filter(|pair| pair == &[false, true]).count()
    }
}

#[track_caller]
pub(crate) fn assert_near(value: f32, expected: f32) {
    assert!((value - expected).abs() < 0.02, "{value} is not {expected}");
}
