//! Noticing a spawn function whose name is misspelt.

use std::{cell::LazyCell, collections::BTreeSet, rc::Rc};

use quadrille_ecs::{Game, Mistake};

use super::{Levels, change::can_be_alike};
use crate::{Level, model::words::letters};

const NAMES_LISTED: usize = 12;

pub(super) fn install(game: &mut Game, levels: Rc<Levels>) {
    let mistakes = LazyCell::new(move || unmatched_names(&levels));
    game.on_diagnose(move |_, found| found.extend(mistakes.iter().cloned()));
}

/// A function that no object goes to is a mistake only while some object has none. Otherwise these levels simply have
/// no such thing.
fn unmatched_names(levels: &Levels) -> Vec<Mistake> {
    let objects = levels.project.levels().iter().flat_map(Level::objects);
    let kinds: BTreeSet<_> = objects.map(|object| [object.name(), object.label()]).collect();
    let matches = |name: &str, kind: &[&str; 2]| {
        kind.iter().any(|word| name == *word || can_be_alike(word) && letters(name) == letters(word))
    };
    let names = || levels.spawners.iter().map(|(name, _)| name.as_str());
    let unclaimed = kinds.iter().filter(|kind| !names().any(|name| matches(name, kind)));
    let unclaimed: BTreeSet<_> = unclaimed.flatten().filter(|word| !word.is_empty()).collect();
    if unclaimed.is_empty() {
        return Vec::new();
    }
    let listed: Vec<_> = unclaimed.iter().take(NAMES_LISTED).map(|word| format!("{word:?}")).collect();
    let more = if unclaimed.len() > NAMES_LISTED { " and more" } else { "" };
    let mend =
        format!("Check its spelling against the objects that have no function: {}{more}", listed.join(", "));
    let unmatched = names().filter(|name| !kinds.iter().any(|kind| matches(name, kind)));
    unmatched
        .map(|name| Mistake::new(format!("`spawn({name:?}, ..)` matches no object of any level"), &mend))
        .collect()
}
