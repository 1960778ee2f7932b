//! Players taking entities over, and giving them back.

use hecs::{Entity, World};
use serde::{Deserialize, Serialize};

use super::{Controller, MAX_PLAYERS};
use crate::Tick;

/// The [`Request`](crate::Request) that lets a player take over any entity, or give it back. Replays record it.
///
/// Meanwhile the entity's [`Brain`](crate::Brain) rests, and so does the player's own entity, unless it has a brain.
/// If the entity is destroyed, the player is back in its own. In a tick, and so in netplay, use [`Tick::possess`].
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// let hero = game.spawn((Controller::player(0),));
/// let bat = game.spawn((Controller::default(),));
/// let players = |game: &Game| [hero, bat].map(|it| game.world().get::<&Controller>(it).unwrap().player_index());
/// game.request(Possess::new(0, bat));
/// assert_eq!(players(&game), [None, Some(0)]);
/// game.request(Possess::release(0));
/// assert_eq!(players(&game), [Some(0), None]);
/// ```
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Possess {
    player: usize,
    entity: Option<Entity>,
}

impl Possess {
    /// Hands an entity to a player.
    pub fn new(player: usize, entity: Entity) -> Self {
        Self { player, entity: Some(entity) }
    }

    /// Gives back what a player has taken over.
    pub fn release(player: usize) -> Self {
        Self { player, entity: None }
    }

    pub(crate) fn apply(tick: &mut Tick, request: Self) {
        match request.entity {
            Some(entity) => _ = tick.possess(request.player, entity),
            None => tick.release(request.player),
        }
    }
}

/// A resource, for as long as any player is in an entity that is not its own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Possessions {
    /// For each player.
    taken: [Option<Entity>; MAX_PLAYERS],
    /// The entities that are taken, or whose player is away, each with the player that it belongs to.
    displaced: Vec<(Entity, Option<usize>)>,
}

impl Possessions {
    fn taker_of(&self, entity: Entity) -> Option<usize> {
        self.taken.iter().position(|taken| *taken == Some(entity))
    }

    fn is_away(&self, player: usize) -> bool {
        self.taken.get(player).is_some_and(Option::is_some)
    }

    /// Gives each controller the player that it should follow now.
    fn settle(&mut self, world: &mut World) {
        for taken in &mut self.taken {
            taken.take_if(|entity| !world.satisfies::<&Controller>(*entity));
        }
        // This also finds a hero that was spawned while its player was away.
        for (entity, controller) in world.query_mut::<(Entity, &Controller)>() {
            let owner = controller.player_index();
            let is_affected = self.taker_of(entity).is_some() || owner.is_some_and(|own| self.is_away(own));
            if is_affected && self.displaced.iter().all(|(known, _)| *known != entity) {
                self.displaced.push((entity, owner));
            }
        }
        let mut displaced = std::mem::take(&mut self.displaced);
        displaced.retain(|&(entity, owner)| {
            let Ok(controller) = world.query_one_mut::<&mut Controller>(entity) else { return false };
            let taker = self.taker_of(entity);
            let owner_is_away = owner.is_some_and(|own| self.is_away(own));
            let player = taker.or(owner.filter(|_| !owner_is_away));
            if controller.player_index() != player {
                *controller = player.map_or_else(Controller::default, Controller::player);
            }
            taker.is_some() || owner_is_away
        });
        self.displaced = displaced;
    }
}

impl Tick {
    /// Lets a player take over an entity, as [`Possess`] does, even from another player. It gets a [`Controller`] if it
    /// has none. Returns false, and does nothing, if there is no such entity or player.
    pub fn possess(&mut self, player: usize, entity: Entity) -> bool {
        if player >= MAX_PLAYERS || !self.world.contains(entity) {
            return false;
        }
        if !self.world.satisfies::<&Controller>(entity) {
            self.world.insert_one(entity, Controller::default()).expect("it is alive");
        }
        let mut possessions = self.resources.remove::<Possessions>().unwrap_or_default();
        if let Some(other) = possessions.taker_of(entity) {
            possessions.taken[other] = None;
        }
        possessions.taken[player] = Some(entity);
        self.resources.insert(possessions);
        self.settle_possessions();
        true
    }

    /// Gives back what a player has [taken over](Self::possess), if anything.
    pub fn release(&mut self, player: usize) {
        if let Some(mut possessions) = self.resources.try_get_mut::<Possessions>() {
            possessions.taken.get_mut(player).map(Option::take);
        }
        self.settle_possessions();
    }

    pub(super) fn settle_possessions(&mut self) {
        let Some(mut possessions) = self.resources.try_get_mut::<Possessions>() else { return };
        possessions.settle(&mut self.world);
        let all_are_home = possessions.displaced.is_empty();
        drop(possessions);
        if all_are_home {
            self.resources.remove::<Possessions>();
        }
    }
}
