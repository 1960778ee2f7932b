use crate::output;

/// A game that makes up a new wrong name in each tick would otherwise fill the log and the memory.
const MAX_PROBLEMS: usize = 64;

/// What went wrong in play. Each is logged once.
#[derive(Default)]
pub(crate) struct Problems(pub(crate) Vec<String>);

impl Problems {
    pub(crate) fn report(&mut self, problem: String) {
        if self.0.len() < MAX_PROBLEMS && !self.0.contains(&problem) {
            output::warn(&problem);
            self.0.push(problem);
        }
    }
}
