//! What was measured.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

/// The cost of one implementation at one size: a line of `--json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub(crate) bench: String,
    pub(crate) entities: usize,
    #[serde(rename = "impl")]
    pub(crate) implementation: String,
    /// The median of `rounds`.
    pub(crate) ns_per_entity: f64,
    pub(crate) rounds: Vec<f64>,
}

impl Outcome {
    pub(crate) fn new(bench: &str, entities: usize, implementation: &str, rounds: Vec<f64>) -> Self {
        let rounds: Vec<_> = rounds.iter().map(|ns| (ns * 1000.0).round() / 1000.0).collect();
        let ns_per_entity = median(rounds.iter().copied());
        Self { bench: bench.into(), entities, implementation: implementation.into(), ns_per_entity, rounds }
    }

    /// How many times as long as `other` it took: the median of each round's ratio.
    pub(crate) fn times(&self, other: &Self) -> f64 {
        median(self.rounds.iter().zip(&other.rounds).map(|(own, other)| own / other))
    }
}

pub(crate) fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

/// The distinct values, in the order that they first come.
pub(crate) fn distinct<T: PartialEq>(values: impl Iterator<Item = T>) -> Vec<T> {
    values.fold(Vec::new(), |mut seen, value| {
        if !seen.contains(&value) {
            seen.push(value);
        }
        seen
    })
}

pub(crate) fn short_count(count: usize) -> String {
    match count {
        _ if count.is_multiple_of(1_000_000) => format!("{}M", count / 1_000_000),
        _ if count.is_multiple_of(1000) => format!("{}k", count / 1000),
        _ => count.to_string(),
    }
}

/// A Markdown table for each benchmark: ns an entity, and how many times the first row's that is.
pub fn tables(outcomes: &[Outcome]) -> String {
    outcomes.chunk_by(|a, b| a.bench == b.bench).map(|bench| table(bench) + "\n").collect()
}

fn table(outcomes: &[Outcome]) -> String {
    let counts = distinct(outcomes.iter().map(|outcome| outcome.entities));
    let names = distinct(outcomes.iter().map(|outcome| outcome.implementation.as_str()));
    let find =
        |name: &str, count| outcomes.iter().find(|it| it.implementation == name && it.entities == count);
    let cell = |name: &str, count| {
        let Some(outcome) = find(name, count) else { return String::new() };
        let ns = format!("{:.*}", usize::from(outcome.ns_per_entity < 100.0), outcome.ns_per_entity);
        match find(names[0], count).filter(|_| name != names[0]) {
            Some(first) => {
                format!("{ns} ({:.1$}x)", outcome.times(first), 1 + usize::from(outcome.times(first) < 2.0))
            }
            None => ns,
        }
    };
    let title =
        outcomes.first().map_or(String::new(), |outcome| format!("`{}`, ns an entity", outcome.bench));
    let mut rows = vec![Vec::from_iter([title].into_iter().chain(counts.iter().copied().map(short_count)))];
    rows.extend(names.iter().map(|name| {
        [format!("`{name}`")].into_iter().chain(counts.iter().map(|count| cell(name, *count))).collect()
    }));
    markdown(&rows)
}

/// Lines up a table whose first row is its head, with all columns but the first to the right.
pub(crate) fn markdown(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let mut text = String::new();
    for (index, row) in rows.iter().enumerate() {
        let _ = write!(text, "| {:1$} |", row[0], width(0));
        text.extend((1..row.len()).map(|column| format!(" {:>1$} |", row[column], width(column))));
        if index == 0 {
            let _ = write!(text, "\n|{}|", "-".repeat(width(0) + 2));
            text.extend((1..row.len()).map(|column| format!("{}:|", "-".repeat(width(column) + 1))));
        }
        text.push('\n');
    }
    text
}
