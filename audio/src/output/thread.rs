//! Linux and Windows: a thread that writes to the device, which makes it wait until there is room.

#[cfg_attr(unix, path = "linux.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver},
    },
    thread,
    time::Duration,
};

use self::system::Speakers;
use crate::Mix;

/// How long the system is given to choose another device when one goes, as when headphones are pulled out.
const REOPEN_AFTER: Duration = Duration::from_millis(500);
/// How long quitting waits for the device to close. A sound server that hangs must not hang the game.
const CLOSE_WITHIN: Duration = Duration::from_millis(200);

pub(crate) struct Device {
    is_dropped: Arc<AtomicBool>,
    /// Brings the cause if the thread fails, and is disconnected when it ends.
    failure: Receiver<String>,
}

impl Device {
    pub(crate) fn open(mut mix: Mix) -> Self {
        let is_dropped = Arc::new(AtomicBool::new(false));
        let (report, failure) = mpsc::channel();
        let should_stop = is_dropped.clone();
        let report_from_thread = report.clone();
        let spawned = thread::Builder::new().name("sound".into()).spawn(move || {
            if let Err(cause) = play(&mut mix, &should_stop) {
                let _ = report_from_thread.send(cause);
            }
        });
        if let Err(error) = spawned {
            let _ = report.send(error.to_string());
        }
        Self { is_dropped, failure }
    }

    pub(crate) fn tend(&mut self) -> Result<(), String> {
        self.failure.try_recv().map_or(Ok(()), Err)
    }

    pub(crate) fn awaits_gesture(&self) -> bool {
        false
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.is_dropped.store(true, Ordering::Relaxed);
        let _ = self.failure.recv_timeout(CLOSE_WITHIN);
    }
}

fn play(mix: &mut Mix, should_stop: &AtomicBool) -> Result<(), String> {
    let mut speakers = Speakers::open()?;
    while !should_stop.load(Ordering::Relaxed) {
        if !speakers.write(mix) {
            drop(speakers);
            thread::sleep(REOPEN_AFTER);
            speakers = Speakers::open()?;
        }
    }
    Ok(())
}
