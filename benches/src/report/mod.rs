//! Writing measured figures into a page of the manual.

mod chart;
mod ratios;

pub use chart::chart;

use crate::{Outcome, tables};

const END: &str = "<!-- end -->";

/// Reads what `--json` printed.
///
/// # Errors
/// If a line is anything else, with its number.
pub fn parse_outcomes(json: &str) -> Result<Vec<Outcome>, String> {
    let lines = json.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    lines
        .map(|(line, number)| serde_json::from_str(line).map_err(|error| format!("line {number}: {error}")))
        .collect()
}

/// Rewrites each part of a page from `<!-- figures: NAME -->` to `<!-- end -->`.
///
/// A name is that of one of the `texts`, or `ratios`, or the start of some benchmarks' names.
///
/// # Errors
/// If a part has no end, or there are no figures for it: a page never mixes two runs.
pub fn fill_page(page: &str, outcomes: &[Outcome], texts: &[(&str, &str)]) -> Result<String, String> {
    let mut parts = page.split("<!-- figures: ");
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let ((name, _), (_, after)) = (part.split_once(" -->").zip(part.split_once(END)))
            .ok_or(format!("a part of the page has no `{END}`"))?;
        let figures = match texts.iter().find(|(known, _)| *known == name) {
            Some((_, text)) => (*text).to_owned(),
            None if name == "ratios" => ratios::table(outcomes)?,
            None => tables(&Vec::from_iter(outcomes.iter().filter(|it| it.bench.starts_with(name)).cloned())),
        };
        if figures.is_empty() {
            return Err(format!("there are no results for `{name}`"));
        }
        filled += &format!("<!-- figures: {name} -->\n\n{}\n\n{END}{after}", figures.trim_end());
    }
    Ok(filled)
}
