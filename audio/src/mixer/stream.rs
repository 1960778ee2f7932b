//! A kira sound that plays frames from a ring buffer. kira's own streaming needs a thread, and the web has none.

use std::{
    convert::Infallible,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use kira::{
    Frame, Parameter, Value,
    command::{CommandReader, CommandWriter, ValueChangeCommand, command_writer_and_reader},
    info::Info,
    interpolate_frame,
    sound::{Sound, SoundData},
};
use rtrb::{Consumer, Producer, RingBuffer};

use super::{GLIDE_SECONDS, Kira, over};

/// Music plays on through a frame that lasts this long, such as one that loads a level.
const BUFFERED_SECONDS: usize = 3;

/// The game's end. Dropping it ends the sound.
pub(super) struct Stream {
    frames: Producer<Frame>,
    fade: CommandWriter<ValueChangeCommand<f32>>,
    gain: CommandWriter<ValueChangeCommand<f32>>,
    latest_gain: Option<f32>,
    flags: Arc<Flags>,
}

#[derive(Default)]
struct Flags {
    is_heard: AtomicBool,
    is_dropped: AtomicBool,
}

/// The audio thread's end.
struct Player {
    frames: Consumer<Frame>,
    sample_rate: f64,
    /// The point being played lies between the second and the third.
    window: [Frame; 4],
    fraction: f64,
    /// A share of the power, not of the amplitude, so that a cross-fade has no dip in the middle.
    fade: Parameter<f32>,
    gain: Parameter<f32>,
    fade_commands: CommandReader<ValueChangeCommand<f32>>,
    gain_commands: CommandReader<ValueChangeCommand<f32>>,
    flags: Arc<Flags>,
}

impl Stream {
    /// It starts faded out. `None` if kira is full.
    pub(super) fn start(kira: &mut Kira, sample_rate: u32) -> Option<Self> {
        let (producer, consumer) = RingBuffer::new(BUFFERED_SECONDS * sample_rate as usize);
        let (fade, fade_commands) = command_writer_and_reader();
        let (gain, gain_commands) = command_writer_and_reader();
        let flags = Arc::new(Flags::default());
        let player = Player {
            frames: consumer,
            sample_rate: sample_rate.into(),
            window: [Frame::ZERO; 4],
            fraction: 0.0,
            fade: Parameter::new(Value::Fixed(0.0), 0.0),
            gain: Parameter::new(Value::Fixed(0.0), 0.0),
            fade_commands,
            gain_commands,
            flags: flags.clone(),
        };
        kira.play(player).ok()?;
        Some(Self { frames: producer, fade, gain, latest_gain: None, flags })
    }

    pub(super) fn room(&self) -> usize {
        self.frames.slots()
    }

    pub(super) fn push(&mut self, frames: impl Iterator<Item = Frame>) {
        for frame in frames {
            let pushed = self.frames.push(frame);
            debug_assert!(pushed.is_ok(), "the caller asks how much room there is");
        }
    }

    pub(super) fn fade_to(&mut self, level: f32, seconds: f32) {
        self.fade.write(ValueChangeCommand { target: Value::Fixed(level), tween: over(seconds) });
    }

    pub(super) fn set_gain(&mut self, gain: f32) {
        if self.latest_gain.replace(gain) != Some(gain) {
            self.gain.write(ValueChangeCommand { target: Value::Fixed(gain), tween: over(GLIDE_SECONDS) });
        }
    }

    pub(super) fn is_faded_out(&self) -> bool {
        !self.flags.is_heard.load(Ordering::Relaxed)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.flags.is_dropped.store(true, Ordering::Relaxed);
    }
}

impl SoundData for Player {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

impl Sound for Player {
    fn on_start_processing(&mut self) {
        self.fade.read_command(&mut self.fade_commands);
        self.gain.read_command(&mut self.gain_commands);
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, info: &Info) {
        let count = out.len() as f64;
        self.fade.update(dt * count, info);
        self.gain.update(dt * count, info);
        self.flags.is_heard.store(self.fade.value() > 0.0, Ordering::Relaxed);
        for (index, frame) in out.iter_mut().enumerate() {
            let progress = (index + 1) as f64 / count;
            let fade = self.fade.interpolated_value(progress).max(0.0).sqrt();
            let [before, from, to, after] = self.window;
            let sample = interpolate_frame(before, from, to, after, self.fraction as f32);
            *frame = sample * fade * self.gain.interpolated_value(progress);
            self.fraction += self.sample_rate * dt;
            while self.fraction >= 1.0 {
                self.fraction -= 1.0;
                self.window.rotate_left(1);
                self.window[3] = self.frames.pop().unwrap_or(Frame::ZERO);
            }
        }
    }

    fn finished(&self) -> bool {
        self.flags.is_dropped.load(Ordering::Relaxed)
    }
}
