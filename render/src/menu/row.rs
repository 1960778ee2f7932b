use crate::{Control, Key};

#[derive(Debug)]
pub(super) struct Row {
    pub(super) label: String,
    pub(super) kind: Kind,
    pub(super) key: Option<Key>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Kind {
    Text,
    Speech,
    Button,
    Toggle(bool),
    /// How far along it is, from 0 to 1.
    Slider(f32),
    /// All of the options, since the widest sets the row's width.
    Choice(Vec<String>, usize),
    /// The text, and the most characters that it takes.
    Field(String, usize),
    Binding(String),
}

/// Something that the player does to a row.
#[derive(Clone, Copy, Debug)]
pub(super) enum Act {
    Press,
    /// Left is -1, and right is 1.
    Step(isize),
    /// To this share of a slider.
    Slide(f32),
    Type(char),
    Bind(Control),
}

impl Row {
    pub(super) fn is_prose(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::Speech)
    }

    pub(super) fn value(&self) -> String {
        match &self.kind {
            Kind::Text | Kind::Speech | Kind::Button => String::new(),
            Kind::Toggle(on) => if *on { "On" } else { "Off" }.into(),
            Kind::Slider(share) => format!("{:.0}%", share * 100.0),
            Kind::Choice(options, chosen) => options.get(*chosen).cloned().unwrap_or_default(),
            Kind::Field(text, _) | Kind::Binding(text) => text.clone(),
        }
    }
}
