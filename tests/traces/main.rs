//! Replays recordings of the reference clock and mover. `README.md` beside this file gives their format.

mod clock;
mod motion;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

type Outcome<T = ()> = Result<T, String>;

struct Row<'a> {
    header: &'a [&'a str],
    fields: Vec<&'a str>,
}

impl Row<'_> {
    fn text(&self, column: &str) -> Outcome<&str> {
        let at = self.header.iter().position(|name| *name == column);
        at.and_then(|at| self.fields.get(at).copied()).ok_or(format!("there is no `{column}`"))
    }

    fn optional(&self, column: &str) -> Outcome<Option<f64>> {
        match self.text(column)? {
            "" => Ok(None),
            text => text.parse().map(Some).map_err(|_| format!("`{column}` is `{text}`, not a number")),
        }
    }

    fn number(&self, column: &str) -> Outcome<f64> {
        self.optional(column)?.ok_or(format!("`{column}` is empty"))
    }

    fn compare(&self, column: &str, got: f64, tolerance: f64) -> Outcome {
        self.optional(column)?.map_or(Ok(()), |recorded| compare(column, got, recorded, tolerance))
    }
}

fn compare(what: &str, got: f64, recorded: f64, tolerance: f64) -> Outcome {
    let agrees = (got - recorded).abs() <= tolerance;
    agrees.then_some(()).ok_or(format!("{what} is {got}, but {recorded} was recorded"))
}

/// Calls `check` on each row after the header, and says on which line it failed.
fn each_row(csv: &str, mut check: impl FnMut(&Row<'_>) -> Outcome) -> Outcome {
    let lines =
        csv.trim_start_matches('\u{feff}').lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let mut lines = lines.map(|(line, number)| (line.split(',').map(str::trim).collect::<Vec<_>>(), number));
    let (Some((header, _)), Some(first)) = (lines.next(), lines.next()) else {
        return Err("it has no rows".into());
    };
    [first].into_iter().chain(lines).try_for_each(|(fields, number)| {
        check(&Row { header: &header, fields }).map_err(|error| format!("line {number}: {error}"))
    })
}

fn read(path: &Path) -> Outcome<String> {
    fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
}

fn own_traces() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/traces")
}

fn csv_files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let is_csv =
        |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
    paths.into_iter().flat_map(|path| if is_csv(&path) { vec![path] } else { csv_files(&path) }).collect()
}

fn check_folder(name: &str, check: fn(&Path, &str) -> Outcome) {
    let root = env::var_os("QUADRILLE_TRACES").map_or_else(own_traces, PathBuf::from);
    let any = ["clock", "motion"].iter().any(|name| !csv_files(&root.join(name)).is_empty());
    assert!(any, "there are no .csv files under clock/ or motion/ in {}", root.display());
    let failure = |path: PathBuf| {
        let error = read(&path).and_then(|csv| check(&path, &csv)).err()?;
        Some(format!("{}: {error}", path.display()))
    };
    let failures: Vec<_> = csv_files(&root.join(name)).into_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_clock_gives_the_recorded_readings() {
    check_folder("clock", clock::check);
}

#[test]
fn a_point_body_follows_the_recorded_paths() {
    check_folder("motion", motion::check);
}

#[test]
fn a_wrong_recording_is_caught_at_its_line() {
    let tamper = |file: &str, right: &str, wrong: &str, check: fn(&Path, &str) -> Outcome| {
        let path = own_traces().join(file);
        check(&path, &read(&path).unwrap().replacen(right, wrong, 1)).unwrap_err()
    };
    let error = tamper("clock/60hz-hitches.csv", ",1,0.00332", ",2,0.00332", clock::check);
    assert_eq!(error, "line 3: steps is 1, but 2 was recorded");
    assert!(tamper("motion/bump.csv", "11,0.9,", "11,0.902,", motion::check).starts_with("line 4: cx + xr"));
}
