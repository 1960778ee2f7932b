use glam::{I64Vec2, Vec2};
use hecs::{Entity, World};
use serde::Serialize;

use crate::{
    Body,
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
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Parent {
    entity: Entity,
    /// In units. Without one, the first tick takes it from where the two are.
    offset: Option<I64Vec2>,
    /// The parent's teleport count when last followed.
    followed: Option<u16>,
    done: bool,
}

impl Parent {
    /// Longer chains of parents, and loops, are followed only this far.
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

    /// The cells from the parent's position, once known.
    pub fn offset(&self) -> Option<Vec2> {
        self.offset.map(to_cells)
    }

    /// The parent.
    pub fn entity(&self) -> Entity {
        self.entity
    }
}

/// `children` is scratch space. A hecs view would do without it, but allocates.
pub(crate) fn follow(world: &mut World, children: &mut Vec<Entity>) {
    children.clear();
    for (child, link) in world.query_mut::<(Entity, &mut Parent)>().with::<&Body>() {
        link.done = false;
        children.push(child);
    }
    children.iter().for_each(|child| place(world, *child, Parent::MAX_DEPTH));
}

/// Places a child, after its own parent.
fn place(world: &mut World, child: Entity, depth: usize) {
    let Ok((_, link)) = world.query_one_mut::<(&Body, &mut Parent)>(child) else { return };
    if depth == 0 || std::mem::replace(&mut link.done, true) {
        return;
    }
    let parent = link.entity;
    place(world, parent, depth - 1);
    let Ok(&parent) = world.query_one_mut::<&Body>(parent) else { return };
    let Ok((body, link)) = world.query_one_mut::<(&mut Body, &mut Parent)>(child) else { return };
    let from = body.position().units();
    let to =
        parent.position().units() + *link.offset.get_or_insert(from - parent.previous_position().units());
    // On joining, and when the parent teleports, it comes along with the parent and not from where it was.
    let jumped = link.followed.replace(parent.teleport_count()) != Some(parent.teleport_count());
    body.arrive(to, if jumped { parent.moved_units() } else { to - from });
    (body.0.speed, body.0.bump) = (parent.0.speed, parent.0.bump);
    if jumped && to - from != parent.moved_units() {
        body.count_teleport();
    }
}
