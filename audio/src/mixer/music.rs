//! Cross-fading between tracks of music, and keeping each one decoded a little ahead.

use kira::Frame;
use quadrille_ecs::Name;

use super::{GLIDE_SECONDS, Kira, stream::Stream};
use crate::{Audio, Music, Sounds, files::Decoder, plan::Buses, problems::Problems};

/// The one that plays, and those that are still fading out.
const MAX_TRACKS: usize = 4;
/// How much is decoded in a frame at most, so that filling a new track's buffer does not drop one.
const SECONDS_DECODED_IN_A_FRAME: f32 = 0.4;

#[derive(Default)]
pub(super) struct Tracks(Vec<Track>);

struct Track {
    name: Name,
    music: Music,
    is_wanted: bool,
    /// `None` once there is no more to decode.
    decoder: Option<Decoder>,
    /// Decoded, but not yet in the stream.
    block: Vec<Frame>,
    stream: Stream,
}

impl Tracks {
    pub(super) fn update(
        &mut self,
        kira: &mut Kira,
        music: Music,
        sounds: &Sounds,
        buses: &Buses,
        problems: &mut Problems,
    ) {
        let mut report = |name: Name, cause| problems.report(format!("the music {name:?} stopped: {cause}"));
        if let Some(name) = music.name.filter(|name| self.0.iter().all(|track| track.name != *name)) {
            self.start(kira, name, music, sounds).unwrap_or_else(|cause| report(name, cause));
        }
        let bus_gain = buses.gain(Name::new(Audio::MUSIC));
        for track in &mut self.0 {
            track.follow(music, bus_gain);
            if let Err(cause) = track.decode_ahead() {
                track.decoder = None;
                report(track.name, cause);
            }
        }
        self.0.retain(|track| track.is_wanted || !track.stream.is_faded_out());
    }

    fn start(&mut self, kira: &mut Kira, name: Name, music: Music, sounds: &Sounds) -> Result<(), String> {
        let Some(file) = sounds.music.get(&name) else { return Ok(()) };
        if self.0.len() == MAX_TRACKS {
            self.0.remove(0);
        }
        let decoder = Decoder::open(file.clone())?;
        // If kira is full, a later frame tries again.
        if let Some(stream) = Stream::start(kira, decoder.sample_rate()) {
            let decoder = Some(decoder);
            self.0.push(Track { name, music, is_wanted: false, decoder, block: Vec::new(), stream });
        }
        Ok(())
    }
}

impl Track {
    /// A track that is wanted again while it fades out comes back where it is, as after a rollback.
    fn follow(&mut self, music: Music, bus_gain: f32) {
        let is_wanted = music.name == Some(self.name);
        if is_wanted {
            self.music = music;
        }
        self.stream.set_gain(self.music.volume * bus_gain);
        if is_wanted != self.is_wanted {
            self.is_wanted = is_wanted;
            self.stream.fade_to(f32::from(is_wanted), music.fade_seconds.max(GLIDE_SECONDS));
        }
    }

    fn decode_ahead(&mut self) -> Result<(), String> {
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        let allowed = (decoder.sample_rate() as f32 * SECONDS_DECODED_IN_A_FRAME) as usize;
        let mut room = self.stream.room().min(allowed);
        while room > 0 {
            if self.block.is_empty() && !decoder.read(&mut self.block)? {
                if !self.music.repeats {
                    self.decoder = None;
                    break;
                }
                decoder.rewind()?;
                let has_samples = decoder.read(&mut self.block)?;
                debug_assert!(has_samples, "loading refuses music with no samples");
            }
            let count = room.min(self.block.len());
            self.stream.push(self.block.drain(..count));
            room -= count;
        }
        Ok(())
    }
}
