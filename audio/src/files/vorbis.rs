//! Ogg Vorbis, through lewton.

use std::{io::Cursor, sync::Arc};

use kira::Frame;
use lewton::{VorbisError, inside_ogg::OggStreamReader};
use ogg::{OggReadError, PacketReader};

use super::{CUT_OFF, check_format};

type Source = Cursor<Arc<[u8]>>;

pub(crate) struct Vorbis {
    /// Stands at the first page.
    source: Source,
    reader: OggStreamReader<Source>,
    /// The last packet is padded past this many frames, and lewton keeps the padding of a file with one page of sound.
    length: u64,
    frames_read: u64,
}

impl Vorbis {
    pub(super) fn open(bytes: Arc<[u8]>, start: usize) -> Result<Self, String> {
        let mut source = Cursor::new(bytes);
        source.set_position(start as u64);
        let length = check_pages(source.clone())?;
        let reader = OggStreamReader::new(source.clone()).map_err(damaged)?;
        check_format(reader.ident_hdr.audio_channels.into(), reader.ident_hdr.audio_sample_rate)?;
        Ok(Self { source, reader, length, frames_read: 0 })
    }

    pub(super) fn sample_rate(&self) -> u32 {
        self.reader.ident_hdr.audio_sample_rate
    }

    pub(super) fn read(&mut self, frames: &mut Vec<Frame>) -> Result<bool, String> {
        while self.frames_read < self.length {
            let packet: Option<Vec<Vec<f32>>> = self.reader.read_dec_packet_generic().map_err(damaged)?;
            let Some(channels) = packet else { break };
            let (Some(left), Some(right)) = (channels.first(), channels.last()) else { break };
            let count = (left.len() as u64).min(self.length - self.frames_read);
            let pairs = left.iter().zip(right).take(count as usize);
            frames.extend(pairs.map(|(left, right)| Frame::new(*left, *right)));
            self.frames_read += count;
            if count > 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn rewind(&mut self) -> Result<(), String> {
        self.reader = OggStreamReader::new(self.source.clone()).map_err(damaged)?;
        self.frames_read = 0;
        Ok(())
    }
}

/// Verifies every page's checksum without decoding it, so that damaged music fails to load and not in mid-play.
/// Returns the length in frames.
fn check_pages(source: Source) -> Result<u64, String> {
    const SEVERAL: &str = "it holds several streams: save it as a single Ogg Vorbis track";
    let mut pages = PacketReader::new(source);
    let mut packet = pages.read_packet_expected().map_err(unreadable)?;
    let stream = packet.stream_serial();
    if !packet.data.starts_with(b"\x01vorbis") {
        let codec = if packet.data.starts_with(b"OpusHead") { "Opus" } else { "another codec" };
        return Err(format!("it is an Ogg file of {codec}: save it as Ogg Vorbis"));
    }
    while !packet.last_in_stream() {
        packet = pages.read_packet_expected().map_err(unreadable)?;
        if packet.stream_serial() != stream {
            return Err(SEVERAL.into());
        }
    }
    // Anything else that follows is a tag.
    match pages.read_packet() {
        Ok(Some(_)) | Err(OggReadError::InvalidData) => Err(SEVERAL.into()),
        _ => Ok(packet.absgp_page()),
    }
}

fn unreadable(error: OggReadError) -> String {
    match error {
        OggReadError::ReadError(_) | OggReadError::NoCapturePatternFound => CUT_OFF.into(),
        OggReadError::HashMismatch(..) => "it is damaged: a page does not match its checksum".into(),
        other => format!("it is damaged: {other}"),
    }
}

fn damaged(error: VorbisError) -> String {
    format!("it is damaged: {error}")
}
