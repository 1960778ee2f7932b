//! What the runner needs from a desktop system.

use std::{
    cell::Cell,
    env,
    ffi::OsString,
    fs,
    io::{self, Write},
    panic::{self, AssertUnwindSafe},
    path::Path,
    rc::Rc,
};

use macroquad::{Window, window::Conf};

use crate::Failure;

pub(crate) fn arguments() -> Vec<OsString> {
    env::args_os().collect()
}

/// Runs `main` in a window until it returns. `None` if no window could be opened.
pub(super) fn in_window(
    conf: Conf,
    main: impl Future<Output = Result<(), Failure>> + 'static,
) -> Option<Result<(), Failure>> {
    // miniquad reports a missing display, or a missing library, only by panicking.
    let report_panics = Rc::new(Cell::new(Some(panic::take_hook())));
    panic::set_hook(Box::new(|_| {}));
    let outcome = Rc::new(Cell::new(None));
    let (hook, result) = (report_panics.clone(), outcome.clone());
    let ran = panic::catch_unwind(AssertUnwindSafe(|| {
        Window::from_config(conf, async move {
            hook.take().into_iter().for_each(panic::set_hook);
            result.set(Some(main.await));
        });
    }));
    match (report_panics.take(), ran) {
        (Some(hook), _) => panic::set_hook(hook),
        (None, Err(panic)) => panic::resume_unwind(panic),
        (None, Ok(())) => return outcome.take().or(Some(Ok(()))),
    }
    None
}

pub(super) fn save(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    fs::write(path, bytes).map_err(|error| format!("{}: {error}", path.display()).into())
}

/// `println!` would panic on a closed pipe.
pub(crate) fn print(line: &str) -> Result<(), Failure> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

pub(crate) fn complain(message: &str) {
    crate::tell(message);
}

pub(super) fn nap() {
    std::thread::sleep(std::time::Duration::from_millis(1));
}
