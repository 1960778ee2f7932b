//! Replay files. `docs/replay-format.md` describes their bytes.

mod chunks;
mod error;
mod reader;
mod record;
mod recorder;
mod tape;

use std::{fmt, fs::File, io::Read, ops::Range, path::Path, sync::Arc};

pub use error::{Desync, ReplayError};
pub(crate) use record::Header;
pub(crate) use recorder::Recorder;
pub(crate) use tape::Tape;

use crate::{TickRate, simulation::Simulation, state::checksum::Encoding};

/// A recorded game: how it began, and every input and request since. Cloning one is cheap.
///
/// [`Game::record`](crate::Game::record) writes one and [`Game::play`](crate::Game::play) plays it.
///
/// ```
/// # use quadrille_ecs::*;
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("run.replay");
/// let mut game = Game::builder().id("pong").seed(7).build(());
/// game.record(&path, "hard mode")?;
/// (0..90).for_each(|_| game.tick());
/// game.finish_recording()?;
///
/// let replay = Replay::open(&path)?;
/// assert_eq!((replay.setup(), replay.ticks()), ("hard mode", 0..90));
/// let mut again = Game::builder().id("pong").seed(replay.seed()).build(());
/// again.play(replay)?;
/// again.play_to_end()?;
/// assert_eq!(again.checksum()?, game.checksum()?);
/// # Ok::<(), ReplayError>(())
/// ```
#[derive(Clone)]
pub struct Replay {
    header: Header,
    pub(crate) tape: Arc<Tape>,
    rate: TickRate,
    cut_short: bool,
    /// Of its checksums.
    pub(crate) encoding: Encoding,
    pub(crate) is_checked: bool,
}

impl Replay {
    /// The largest replay that is read or written: 32 MiB, about two days of keyboard play.
    pub const MAX_BYTES: usize = 32 << 20;

    /// Reads a replay file.
    ///
    /// # Errors
    /// If it cannot be read, or as for [`from_bytes`](Self::from_bytes).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReplayError> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(Self::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| ReplayError::io(format!("read {}", path.display()), cause))?;
        Self::from_bytes(&bytes)
    }

    /// Reads a replay. One that was cut short, as by a crash, gives all of its whole part.
    ///
    /// # Errors
    /// If it is no replay, is damaged, has a newer format, or is over [`MAX_BYTES`](Self::MAX_BYTES).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReplayError> {
        reader::read(bytes)
    }

    /// The [id](crate::GameBuilder::id) of the game.
    pub fn game_id(&self) -> &str {
        &self.header.game_id
    }

    /// The game's tick rate.
    pub fn rate(&self) -> TickRate {
        self.rate
    }

    /// The game's seed.
    pub fn seed(&self) -> u64 {
        self.header.seed
    }

    /// What the game noted in order to build itself again, such as its options.
    pub fn setup(&self) -> &str {
        &self.header.setup
    }

    /// The numbers of the ticks that it holds.
    pub fn ticks(&self) -> Range<u64> {
        self.header.first_tick..self.header.first_tick.saturating_add(self.tape.tick_count())
    }

    /// Whether it stops before the end of its recording, because the game crashed or the file was cut.
    pub fn is_cut_short(&self) -> bool {
        self.cut_short
    }

    /// Whether it has an older format. It plays as it did, unless it meets a fault that has been corrected since.
    pub fn is_from_earlier_release(&self) -> bool {
        self.encoding != Encoding::CURRENT
    }

    /// Makes it play to its end whatever its checksums say. From where they differ, it shows another game than the one
    /// that was recorded.
    #[must_use]
    pub fn unchecked(self) -> Self {
        Self { is_checked: false, ..self }
    }

    /// Refuses a game that does not start as the recorded one did.
    pub(crate) fn admit(&self, sim: &Simulation) -> Result<(), ReplayError> {
        self.header.admit(sim, self.is_checked.then_some(self.encoding))
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay")
            .field("game_id", &self.game_id())
            .field("ticks", &self.ticks())
            .field("cut_short", &self.cut_short)
            .finish_non_exhaustive()
    }
}
