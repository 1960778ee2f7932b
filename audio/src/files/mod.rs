//! Decoding sound files. An error is a cause, worded to follow the file's name.

mod vorbis;
mod wav;

use std::sync::Arc;

use kira::Frame;

use self::{vorbis::Vorbis, wav::Wav};

pub(crate) const NO_SAMPLES: &str = "it has no samples";
const CUT_OFF: &str = "it is cut off";

/// Reads a file from its start to its end, a block at a time.
pub(crate) enum Decoder {
    Wav(Wav),
    Vorbis(Box<Vorbis>),
}

impl Decoder {
    /// Checks that the whole file is there. The format is told by its contents, not by its name.
    pub(crate) fn open(bytes: Arc<[u8]>) -> Result<Self, String> {
        let start = tag_length(&bytes);
        let other = |format| Err(format!("it is {format}: save it as WAV or Ogg Vorbis"));
        match bytes.get(start..).ok_or(CUT_OFF)? {
            [b'R', b'I', b'F', b'F', ..] => Wav::open(bytes, start).map(Self::Wav),
            [b'O', b'g', b'g', b'S', ..] => Vorbis::open(bytes, start).map(Box::new).map(Self::Vorbis),
            [b'f', b'L', b'a', b'C', ..] => other("FLAC"),
            [b'F', b'O', b'R', b'M', ..] => other("AIFF"),
            [0xff, 0xe2..=0xfb, ..] => other("MP3 or AAC"),
            [] => Err("it is empty".into()),
            _ => Err("it is not a WAV or Ogg Vorbis file".into()),
        }
    }

    pub(crate) fn sample_rate(&self) -> u32 {
        match self {
            Self::Wav(wav) => wav.sample_rate(),
            Self::Vorbis(vorbis) => vorbis.sample_rate(),
        }
    }

    /// Appends at least one frame, or returns false at the end.
    pub(crate) fn read(&mut self, frames: &mut Vec<Frame>) -> Result<bool, String> {
        match self {
            Self::Wav(wav) => Ok(wav.read(frames)),
            Self::Vorbis(vorbis) => vorbis.read(frames),
        }
    }

    pub(crate) fn rewind(&mut self) -> Result<(), String> {
        match self {
            Self::Wav(wav) => wav.rewind(),
            Self::Vorbis(vorbis) => vorbis.rewind()?,
        }
        Ok(())
    }
}

/// Tag editors put an ID3 tag before any kind of sound file. Its size has seven bits to a byte.
fn tag_length(bytes: &[u8]) -> usize {
    match bytes.first_chunk::<10>() {
        Some([b'I', b'D', b'3', _, _, _, size @ ..]) => {
            10 + size.iter().fold(0, |sum, byte| sum << 7 | usize::from(byte & 0x7f))
        }
        _ => 0,
    }
}

pub(crate) fn check_format(channels: u16, sample_rate: u32) -> Result<(), String> {
    if !(1..=2).contains(&channels) {
        return Err(format!("it has {channels} channels: save it as mono or stereo"));
    }
    if !(1_000..=192_000).contains(&sample_rate) {
        return Err(format!("its sample rate is {sample_rate} Hz, outside 1,000 to 192,000"));
    }
    Ok(())
}

pub(crate) fn check_finite(mut samples: impl Iterator<Item = f32>) -> Result<(), String> {
    match samples.position(|sample| !sample.is_finite()) {
        Some(index) => Err(format!("sample {index} is not a finite number")),
        None => Ok(()),
    }
}
