use std::{any::Any, ops::Range};

use super::{Input, MAX_PLAYERS};
use crate::{ActionUses, FrameTime, Resources, ResourcesView, Tick, TickRate, WorldView};

/// What an [`InputSource`] may see: the simulation before the tick, to read only.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Observation<'a> {
    /// The entities.
    pub world: WorldView<'a>,
    /// The simulation's resources.
    pub resources: ResourcesView<'a>,
    /// The player whose input is wanted. For an entity's own [`Brain`](crate::Brain) it is [`MAX_PLAYERS`].
    pub player: usize,
    /// The number of the tick that it is for.
    pub tick: u64,
    /// The game's tick rate.
    pub rate: TickRate,
}

impl<'a> Observation<'a> {
    pub(super) fn of(tick: &'a Tick, player: usize) -> Self {
        let world = WorldView(&tick.world);
        let resources = ResourcesView(&tick.resources);
        Self { world, resources, player, tick: tick.number, rate: tick.rate }
    }
}

/// Whoever plays a player: devices, an AI, a script. A closure `|seen: &Observation| -> Input` is one.
///
/// A source is outside the simulation. It may keep any state and its own [`Rng`](crate::Rng), as replays store
/// what it yields and never run it.
pub trait InputSource: Any {
    /// The input for the coming tick.
    fn poll(&mut self, seen: &Observation<'_>) -> Input;

    /// Called once a frame, before any tick, for sources that gather device events.
    fn latch(&mut self, _cosmetics: &Resources, _time: FrameTime) {}

    /// The types that its actions were bound as, for [`Game::diagnose`](crate::Game::diagnose).
    #[doc(hidden)]
    fn action_uses(&self) -> ActionUses {
        ActionUses::default()
    }
}

/// For a source that is chosen while the game runs.
impl InputSource for Box<dyn InputSource> {
    fn poll(&mut self, seen: &Observation<'_>) -> Input {
        (**self).poll(seen)
    }

    fn latch(&mut self, cosmetics: &Resources, time: FrameTime) {
        (**self).latch(cosmetics, time);
    }
}

impl<F: FnMut(&Observation<'_>) -> Input + 'static> InputSource for F {
    fn poll(&mut self, seen: &Observation<'_>) -> Input {
        self(seen)
    }
}

/// An [`InputSource`] that plays given inputs at given ticks, and nothing between them.
#[derive(Clone, Debug, Default)]
pub struct Script(Vec<(Range<u64>, Input)>);

impl Script {
    /// Adds `input` for these ticks. Where ranges overlap, the later call wins.
    #[must_use]
    pub fn hold(mut self, ticks: Range<u64>, input: Input) -> Self {
        self.0.push((ticks, input));
        self
    }
}

impl InputSource for Script {
    fn poll(&mut self, seen: &Observation<'_>) -> Input {
        self.0
            .iter()
            .rfind(|(ticks, _)| ticks.contains(&seen.tick))
            .map(|(_, input)| *input)
            .unwrap_or_default()
    }
}

/// The [`InputSource`] of each player. Swapping one touches no entity.
#[derive(Default)]
pub struct Inputs {
    sources: [Option<Box<dyn InputSource>>; MAX_PLAYERS],
    /// During a [step](crate::Game::step), what stands in for them.
    pub(crate) given: Option<[Input; MAX_PLAYERS]>,
}

impl Inputs {
    /// Hands a player to a source, from the next tick on.
    ///
    /// # Panics
    /// If `player` is [`MAX_PLAYERS`] or more.
    #[track_caller]
    pub fn set(&mut self, player: usize, source: impl InputSource) {
        assert!(player < MAX_PLAYERS, "player {player} is past the limit of {MAX_PLAYERS} players");
        // One that comes boxed is not boxed again, so that `get_mut` finds it by its own type.
        let mut source = Some(source);
        let boxed = (&mut source as &mut dyn Any)
            .downcast_mut::<Option<Box<dyn InputSource>>>()
            .and_then(Option::take);
        self.sources[player] = boxed.or_else(|| Some(Box::new(source?)));
    }

    /// Leaves a player with no source, and so with no input.
    pub fn clear(&mut self, player: usize) {
        self.sources.get_mut(player).map(Option::take);
    }

    /// Whether a player has a source.
    pub fn has(&self, player: usize) -> bool {
        self.sources.get(player).is_some_and(Option::is_some)
    }

    /// A player's source, if it is an `S`.
    pub fn get_mut<S: InputSource>(&mut self, player: usize) -> Option<&mut S> {
        (self.sources.get_mut(player)?.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    pub(crate) fn action_uses(&self, player: usize) -> ActionUses {
        self.sources[player].as_deref().map(InputSource::action_uses).unwrap_or_default()
    }

    pub(crate) fn latch(&mut self, cosmetics: &Resources, time: FrameTime) {
        self.sources.iter_mut().flatten().for_each(|source| source.latch(cosmetics, time));
    }

    #[inline]
    pub(crate) fn poll(&mut self, player: usize, tick: &Tick) -> Input {
        if let Some(given) = &self.given {
            return given.get(player).copied().unwrap_or_default();
        }
        let source = self.sources.get_mut(player).and_then(Option::as_mut);
        source.map(|source| source.poll(&Observation::of(tick, player))).unwrap_or_default()
    }
}
