//! What the runner needs from a browser. The other half is in `web/index.html`.

use std::{ffi::OsString, path::Path};

use macroquad::{Window, window::Conf};

use crate::Failure;

#[expect(unsafe_code, reason = "the page's functions take and give only numbers")]
#[link(wasm_import_module = "env")]
unsafe extern "C" {
    /// The next byte of the demo's name and the address's `name=value` pairs, or -1 at the end. A 0 comes between them.
    safe fn demo_read() -> i32;
    /// Adds a byte to the output.
    safe fn demo_write(byte: u32);
    /// Stops the game, and shows the output.
    safe fn demo_exit(failed: bool);
}

pub(crate) fn arguments() -> Vec<OsString> {
    let bytes: Vec<_> = std::iter::from_fn(|| u8::try_from(demo_read()).ok()).collect();
    String::from_utf8_lossy(&bytes).split('\0').map(OsString::from).collect()
}

/// Returns at once: the browser runs `main` a frame at a time.
pub(super) fn in_window(
    conf: Conf,
    main: impl Future<Output = Result<(), Failure>> + 'static,
) -> Option<Result<(), Failure>> {
    Window::from_config(conf, async { main.await.unwrap_or_else(|error| complain(&error)) });
    Some(Ok(()))
}

pub(super) fn save(path: &Path, _: &[u8]) -> Result<(), Failure> {
    Err(format!("{}: a page cannot write files", path.display()).into())
}

pub(crate) fn print(line: &str) -> Result<(), Failure> {
    exit(line, false);
    Ok(())
}

pub(crate) fn complain(error: &Failure) {
    exit(&error.to_string(), true);
}

fn exit(output: &str, failed: bool) {
    output.bytes().for_each(|byte| demo_write(byte.into()));
    demo_exit(failed);
}

/// A page has no peer to wait for.
pub(super) fn nap() {}
