use std::fmt;

/// Why a level or its art did not load. It prints as `file: place: cause`, with `{:?}` too, so `main` can return it.
#[derive(Clone, PartialEq, Eq)]
pub struct LevelError {
    file: String,
    place: String,
    cause: String,
}

impl LevelError {
    /// The file and the place are added on the way up.
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { file: String::new(), place: String::new(), cause: cause.to_string() }
    }

    /// Adds a place that encloses those named so far.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        if self.file.is_empty() {
            self.place =
                if self.place.is_empty() { place.to_string() } else { format!("{place}, {}", self.place) };
        }
        self
    }

    /// Names the file, which completes the error: nothing further up changes it.
    pub(crate) fn in_file(mut self, file: &str) -> Self {
        if self.file.is_empty() {
            self.file = file.into();
        }
        self
    }

    /// The file at fault.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Where in the file, such as a line or a layer; `""` for the file as a whole.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// What is wrong there.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in [&self.file, &self.place].into_iter().filter(|part| !part.is_empty()) {
            write!(f, "{part}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl fmt::Debug for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for LevelError {}

pub(crate) type Result<T> = std::result::Result<T, LevelError>;

/// Returns an error with a formatted cause.
macro_rules! fail {
    ($($cause:tt)*) => {
        return Err($crate::LevelError::new(format_args!($($cause)*)))
    };
}
pub(crate) use fail;
