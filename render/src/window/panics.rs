//! On the web, a panic's message. The hook that miniquad puts in when it opens the window logs only the place.

use std::{
    panic,
    sync::atomic::{AtomicBool, Ordering},
};

static REPORTING: AtomicBool = AtomicBool::new(false);

/// The page that `quadrille-web` writes calls this before any of the game's code runs.
#[expect(unsafe_code, reason = "the page finds it by name")]
#[unsafe(no_mangle)]
extern "C" fn quadrille_report_panics() {
    REPORTING.store(true, Ordering::Relaxed);
    // The log takes a C string.
    panic::set_hook(Box::new(|panic| {
        macroquad::logging::error!("{}", panic.to_string().replace('\0', "\\0"))
    }));
}

/// For any other page. With ours, a hook that the game has set since is left in place.
pub(super) fn report_unless_the_page_does() {
    if !REPORTING.load(Ordering::Relaxed) {
        quadrille_report_panics();
    }
}
