use std::cell::RefCell;

use glam::{I64Vec2, Vec2};
use hecs::{Entity, PreparedQuery, PreparedView, Without, World};
use serde::{Deserialize, Serialize};

use crate::{
    Body, Position,
    body::flag,
    body::position::{to_cells, vector_to_units},
};

/// A component that makes a [`Body`] follow another instead of moving by itself, and be destroyed with it.
/// It takes on its parent's velocity, and so keeps going when this is removed.
///
/// ```
/// # use quadrille_physics::*;
/// # use quadrille_ecs::Game;
/// # use glam::vec2;
/// let mut game = Game::new(TileMap::default());
/// let knight = game.spawn((Body::at(Position::new(4.0, 0.0)).moving(vec2(60.0, 0.0)),));
/// let sword = game.spawn((Body::at(Position::default()), Parent::new(knight).at(vec2(0.5, 0.0))));
/// game.tick();
/// assert_eq!(game.world().get::<&Body>(sword).unwrap().position(), Position::new(5.5, 0.0));
/// game.edit(|tick| tick.commands.destroy(knight));
/// assert!(!game.world().contains(sword));
/// ```
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Parent {
    entity: Entity,
    /// In units. Without one, the first tick takes it from where the two are.
    offset: Option<I64Vec2>,
    /// The parent's teleport count when last followed.
    followed: Option<u16>,
    done: bool,
}

impl Parent {
    /// A chain of parents can be at least this long. There is no upper limit.
    pub const MAX_DEPTH: usize = 32;

    /// Follows `entity` from wherever the child is now.
    pub fn new(entity: Entity) -> Self {
        Self { entity, offset: None, followed: None, done: false }
    }

    /// Follows at this many cells from the parent's position.
    #[must_use]
    pub fn at(mut self, offset: Vec2) -> Self {
        self.set_offset(offset);
        self
    }

    /// Moves the child relative to its parent. It is drawn moving there, as any other move is.
    pub fn set_offset(&mut self, offset: Vec2) {
        self.offset = Some(vector_to_units(offset));
    }

    /// Adds to its offset, which if not yet known is taken from where the two are.
    pub(crate) fn shift(&mut self, units: I64Vec2, child: Position, parent: Position) {
        *self.offset.get_or_insert(child.units() - parent.units()) += units;
    }

    /// The cells from the parent's position, once known.
    pub fn offset(&self) -> Option<Vec2> {
        self.offset.map(to_cells)
    }

    /// The parent.
    pub fn entity(&self) -> Entity {
        self.entity
    }
}

/// What a child takes from its parent.
#[derive(Clone, Copy, Debug)]
struct Lead {
    at: I64Vec2,
    moved: I64Vec2,
    speed: [f32; 2],
    bump: [f32; 2],
    teleports: u16,
}

impl Lead {
    #[inline]
    fn of(parent: &Body) -> Self {
        Self {
            at: parent.position().units(),
            moved: parent.moved_units(),
            speed: parent.0.speed,
            bump: parent.0.bump,
            teleports: parent.teleport_count(),
        }
    }

    #[inline(always)]
    fn place(&self, child: &mut Body, link: &mut Parent) {
        let from = child.position().units();
        let to = self.at + *link.offset.get_or_insert(from - (self.at - self.moved));
        // On joining, and when the parent teleports, it comes along with the parent and not from where it was.
        let jumped = link.followed.replace(self.teleports) != Some(self.teleports);
        child.arrive(to, if jumped { self.moved } else { to - from });
        child.0.speed = self.speed;
        child.0.bump = self.bump;
        // It passes through everything, so what it last touched is stale.
        child.0.flags &= !flag::PER_MOVE;
        if jumped && to - from != self.moved {
            child.count_teleport();
        }
    }
}

/// The bodies that move by themselves.
type Leaders = Without<&'static Body, &'static Parent>;
/// Every body, with its link if it is a child.
type Family = (&'static mut Body, Option<&'static mut Parent>);

thread_local! {
    // A view finds an entity several times as fast as the world does, and a prepared one allocates nothing while
    // the world stays the same one. These are not `Send`, so a `Mover` cannot hold them.
    static LEADERS: RefCell<PreparedQuery<Leaders>> = RefCell::default();
    static FAMILY: RefCell<PreparedQuery<Family>> = RefCell::default();
}

/// Scratch space for moving children.
#[derive(Clone, Debug, Default)]
pub(crate) struct Children {
    /// The children whose parent is gone, or is a child itself.
    later: Vec<Entity>,
    /// Children with their parents, from one child up to the first that has been placed.
    chain: Vec<(Entity, Entity)>,
}

impl Children {
    /// Moves every child to its parent.
    pub(crate) fn follow(&mut self, world: &mut World) {
        self.later.clear();
        LEADERS.with_borrow_mut(|leaders| self.follow_leaders(world, &leaders.query(world).view()));
        if !self.later.is_empty() {
            FAMILY.with_borrow_mut(|family| {
                let mut family = family.view_mut(world);
                for &child in &self.later {
                    place_after_ancestors(&mut family, child, &mut self.chain);
                }
            });
        }
    }

    fn follow_leaders(&mut self, world: &World, leaders: &PreparedView<'_, Leaders>) {
        for (child, body, link) in &mut world.query::<(Entity, &mut Body, &mut Parent)>() {
            let leader = leaders.get(link.entity);
            link.done = leader.is_some();
            match leader {
                Some(leader) => Lead::of(leader).place(body, link),
                None => self.later.push(child),
            }
        }
    }
}

/// Each link is climbed once a tick, so a loop of parents ends and a long chain is linear.
fn place_after_ancestors(
    family: &mut PreparedView<'_, Family>,
    mut child: Entity,
    chain: &mut Vec<(Entity, Entity)>,
) {
    while let Some((_, Some(link))) = family.get_mut(child)
        && !link.done
    {
        link.done = true;
        chain.push((child, link.entity));
        child = link.entity;
    }
    while let Some((child, parent)) = chain.pop() {
        if let Some(lead) = family.get_mut(parent).map(|(body, _)| Lead::of(body))
            && let Some((body, Some(link))) = family.get_mut(child)
        {
            lead.place(body, link);
        }
    }
}
