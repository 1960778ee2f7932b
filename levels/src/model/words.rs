//! What the names that designers give to layers, values, classes and properties say. Only whole words count.

const NEGATIONS: [&str; 9] =
    ["no", "non", "not", "un", "without", "ignore", "ignores", "disable", "disabled"];
const LATE_NEGATIONS: [&str; 5] = ["off", "disabled", "none", "false", "less"];
const COLLISION: [&str; 7] =
    ["collision", "collide", "collider", "collidable", "collideable", "colliding", "collisionable"];
pub(crate) const WALLS: [&str; 3] = ["wall", "solid", "obstacle"];
pub(crate) const BLOCKING: [&str; 2] = ["blocked", "blocking"];

/// A name's letters and digits in lower case, by which two names are compared.
pub(crate) fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A name, split at punctuation, digits and capitals: `BGWalls_2` is `bg`, `walls`.
pub(crate) struct Words(Vec<String>);

impl Words {
    pub(crate) fn of(name: &str) -> Self {
        let mut words = Vec::new();
        for run in name.split(|c: char| !c.is_alphabetic()).filter(|run| !run.is_empty()) {
            let run: Vec<char> = run.chars().collect();
            let mut start = 0;
            for at in 1..run.len() {
                let ends_acronym = run.get(at + 1).is_some_and(|next| next.is_lowercase());
                if run[at].is_uppercase() && (run[at - 1].is_lowercase() || ends_acronym) {
                    words.push(String::from_iter(&run[start..at]).to_lowercase());
                    start = at;
                }
            }
            words.push(String::from_iter(&run[start..]).to_lowercase());
        }
        Self(words)
    }

    /// Whether it has one of the terms or its plural, and does not deny it. `oneway` is found in `one_way` too.
    pub(crate) fn has(&self, terms: &[&str]) -> bool {
        terms.iter().any(|term| self.spell(&[term])) && !self.denies(terms)
    }

    fn denies(&self, terms: &[&str]) -> bool {
        terms.iter().any(|term| {
            NEGATIONS.iter().any(|no| self.spell(&[no, term]))
                || LATE_NEGATIONS.iter().any(|no| self.spell(&[term, no]) || self.spell(&[term, "s", no]))
        })
    }

    /// Whether some words in a row, written as one, are these parts written as one, with or without an `s`.
    fn spell(&self, parts: &[&str]) -> bool {
        let wanted = parts.concat();
        (0..self.0.len()).any(|first| {
            let mut rest = &*wanted;
            for word in &self.0[first..] {
                if word == rest || word.strip_suffix('s') == Some(rest) {
                    return true;
                }
                let Some(after) = rest.strip_prefix(word) else { break };
                rest = after;
            }
            false
        })
    }

    /// As `No Collision` and `non_solid` do.
    pub(crate) fn says_no(&self) -> bool {
        self.denies(&COLLISION) || self.denies(&WALLS) || self.denies(&BLOCKING)
    }

    pub(crate) fn is_for_collision(&self) -> bool {
        self.has(&COLLISION) && !self.says_no()
    }

    /// Whether it speaks of walls, and not of those in the background.
    pub(crate) fn is_for_walls(&self) -> bool {
        let is_scenery =
            |word: &String| ["back", "bg", "deco", "paper"].iter().any(|start| word.starts_with(start));
        self.has(&WALLS) && !self.says_no() && !self.0.iter().any(is_scenery)
    }

    /// A term that would have had a meaning, were it not part of a longer word: `wall` in `stonewall`.
    pub(crate) fn buried<'a>(&self, terms: &[&'a str]) -> Option<&'a str> {
        let is_buried = |term: &&str| self.0.iter().any(|word| word.contains(term)) && !self.spell(&[term]);
        terms.iter().copied().find(is_buried).filter(|_| !self.denies(terms))
    }
}
