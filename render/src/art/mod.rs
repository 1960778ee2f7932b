//! Pictures and clips, and the components that show them.

pub(crate) mod animation;
pub(crate) mod atlas;
pub(crate) mod effects;
pub(crate) mod lighting;
pub(crate) mod particles;
pub(crate) mod picture;
pub(crate) mod rgba;
pub(crate) mod scenery;
pub(crate) mod sprite;
pub(crate) mod tween;
