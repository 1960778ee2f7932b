//! What the runner needs from a desktop system.

use std::{
    cell::Cell,
    env,
    ffi::OsString,
    fs,
    io::{self, Write},
    path::Path,
    rc::Rc,
};

use macroquad::{Window, window::Conf};

use crate::Failure;

pub(crate) fn arguments() -> Vec<OsString> {
    env::args_os().collect()
}

/// Runs `main` in a window until it returns. `None` if there is no display to open one on.
pub(super) fn in_window(
    conf: Conf,
    main: impl Future<Output = Result<(), Failure>> + 'static,
) -> Option<Result<(), Failure>> {
    // miniquad opens its window there through X11 alone, and panics where it cannot.
    let needs_x11 = cfg!(all(unix, not(target_vendor = "apple")));
    if needs_x11 && env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        return None;
    }
    let outcome = Rc::new(Cell::new(Ok(())));
    let result = outcome.clone();
    Window::from_config(conf, async move { result.set(main.await) });
    Some(outcome.replace(Ok(())))
}

pub(crate) fn save(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    fs::write(path, bytes).map_err(|error| format!("{}: {error}", path.display()).into())
}

/// `println!` would panic on a closed pipe.
pub(crate) fn print(line: &str) -> Result<(), Failure> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

pub(crate) fn complain(error: &Failure) {
    crate::tell(format_args!("error: {error}"));
}

pub(super) fn nap() {
    std::thread::sleep(std::time::Duration::from_millis(1));
}
