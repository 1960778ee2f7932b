//! The physics in a saved game.

use std::{cell::RefCell, rc::Rc};

use quadrille_ecs::{
    Game, Name, Plugin,
    saving::{Packed, put_words, take_words},
};

use crate::{
    Body, PointHooks, Position,
    body::{Extent, Raw},
};

/// The hooks that a game has added. A save has only their names.
#[derive(Clone, Default)]
struct KnownHooks(Rc<RefCell<Vec<PointHooks>>>);

impl KnownHooks {
    fn find(&self, name: Name) -> Result<PointHooks, String> {
        let found = self.0.borrow().iter().find(|hooks| hooks.name == name).copied();
        found.ok_or_else(|| {
            format!("the game does not know the hooks {name:?}: call `game.add(hooks)` as it is built")
        })
    }
}

/// Lets a game save and load the entities that have these hooks. Add the physics first.
impl Plugin for PointHooks {
    fn install(self, game: &mut Game) {
        game.cosmetics().get::<KnownHooks>().0.borrow_mut().push(self);
    }
}

/// Call it once every type is registered, as the order of that is part of a checksum.
pub(crate) fn register(game: &mut Game) {
    let when_saving = KnownHooks::default();
    let when_loading = when_saving.clone();
    game.insert_cosmetic(when_saving.clone());
    game.register_saved_as(
        "quadrille.PointHooks",
        move |hooks: &PointHooks| when_saving.find(hooks.name).map(|hooks| hooks.name),
        move |name, _| when_loading.find(name),
    );
    game.register_packed::<Body>("quadrille.Body");
    game.register_saved::<crate::Abilities>("quadrille.Abilities");
    game.register_saved::<crate::BodyTween>("quadrille.BodyTween");
    game.register_saved::<crate::Bounce>("quadrille.Bounce");
    game.register_saved::<crate::Collider>("quadrille.Collider");
    game.register_saved::<crate::Crate>("quadrille.Crate");
    game.register_saved::<crate::Crowd>("quadrille.Crowd");
    game.register_saved::<crate::Crushed>("quadrille.Crushed");
    game.register_saved::<crate::OverlapEnded>("quadrille.OverlapEnded");
    game.register_saved::<crate::OverlapStarted>("quadrille.OverlapStarted");
    game.register_saved::<crate::Overlaps>("quadrille.Overlaps");
    game.register_saved::<crate::Parent>("quadrille.Parent");
    game.register_saved::<crate::Piercing>("quadrille.Piercing");
    game.register_saved::<crate::Platformer>("quadrille.Platformer");
    game.register_saved::<crate::Projectile>("quadrille.Projectile");
    game.register_saved::<crate::ProjectileHit>("quadrille.ProjectileHit");
    game.register_saved::<crate::Raft>("quadrille.Raft");
    game.register_saved::<crate::Solid>("quadrille.Solid");
    game.register_saved::<crate::Surfaces>("quadrille.Surfaces");
    game.register_saved::<crate::Suspended>("quadrille.Suspended");
    game.register_saved::<crate::TileMap>("quadrille.TileMap");
    game.register_saved::<crate::TopDown>("quadrille.TopDown");
    game.register_saved::<crate::Velocities>("quadrille.Velocities");
}

/// Eighteen words, in an order that is the format's and need not be `Raw`'s.
impl Packed for Body {
    #[inline]
    fn pack(&self, bytes: &mut Vec<u8>) {
        let Raw { position, speed, bump, kept, moved, flags, gravity, extent } = self.0;
        put_words(bytes, bytemuck::cast::<_, [u32; 4]>([position.cell, position.ratio]));
        put_words(bytes, bytemuck::cast::<_, [u32; 4]>([speed, bump]));
        put_words(bytes, bytemuck::cast::<_, [u32; 4]>(kept));
        put_words(bytes, moved.map(i32::cast_unsigned));
        put_words(bytes, [flags, gravity.to_bits(), extent[0].0, extent[1].0]);
    }

    #[inline]
    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        let [cell, ratio] = bytemuck::cast::<_, [[i32; 2]; 2]>(take_words::<4>(bytes)?);
        let [speed, bump] = bytemuck::cast::<_, [[f32; 2]; 2]>(take_words::<4>(bytes)?);
        let kept = bytemuck::cast(take_words::<4>(bytes)?);
        let moved = take_words(bytes)?.map(u32::cast_signed);
        let [flags, gravity, width, height] = take_words(bytes)?;
        let position = Position { cell, ratio };
        let extent = [Extent(width), Extent(height)];
        Some(Self(Raw {
            position,
            speed,
            bump,
            kept,
            moved,
            flags,
            gravity: f32::from_bits(gravity),
            extent,
        }))
    }
}
