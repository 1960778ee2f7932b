/// What a box stands on. Of two at one height, the earlier counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Floor {
    Solid,
    Slope,
    OneWay,
}
