//! What a player hears, checked by rendering the mix to samples.

mod effects;
mod files;
mod history;
mod loops;
mod music;
mod support;
