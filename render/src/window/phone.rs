//! On the web, knowing of a touch screen before its first touch.

use std::sync::atomic::{AtomicBool, Ordering};

static ANNOUNCED: AtomicBool = AtomicBool::new(false);

/// The page that `quadrille-web` writes calls this first, if a finger is the device's main pointer.
#[expect(unsafe_code, reason = "the page finds it by name")]
#[unsafe(no_mangle)]
extern "C" fn quadrille_expect_touch() {
    ANNOUNCED.store(true, Ordering::Relaxed);
}

/// True only once, so that a key can take over later.
pub(super) fn is_announced() -> bool {
    ANNOUNCED.swap(false, Ordering::Relaxed)
}
