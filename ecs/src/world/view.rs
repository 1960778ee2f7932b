use hecs::{
    Component, ComponentError, Entity, Query, QueryBorrow, QueryMut, QueryOne, QueryOneError, QueryShared,
    Satisfies, With, Without, World,
};

/// Marks a component that the frame phases may write. It never decides the game, and checksums skip it.
///
/// Ticks may write cosmetic values too, but must not read them.
pub trait Cosmetic: Component {}

/// A hecs query that writes only [`Cosmetic`] components.
#[diagnostic::on_unimplemented(
    message = "a frame phase cannot run the query `{Self}`",
    note = "outside ticks, `&mut T` needs `impl Cosmetic for T {{}}`; change the game itself in `on_fixed`"
)]
pub trait CosmeticQuery: Query {}

impl CosmeticQuery for Entity {}
impl<T: Component> CosmeticQuery for &T {}
impl<T: Cosmetic> CosmeticQuery for &mut T {}
impl<Q: CosmeticQuery> CosmeticQuery for Option<Q> {}
impl<Q: Query> CosmeticQuery for Satisfies<Q> {}
impl<Q: CosmeticQuery, R: Query> CosmeticQuery for With<Q, R> {}
impl<Q: CosmeticQuery, R: Query> CosmeticQuery for Without<Q, R> {}

macro_rules! cosmetic_tuples {
    () => { impl CosmeticQuery for () {} };
    ($first:ident $($rest:ident)*) => {
        impl<$first: CosmeticQuery, $($rest: CosmeticQuery),*> CosmeticQuery for ($first, $($rest,)*) {}
        cosmetic_tuples!($($rest)*);
    };
}
cosmetic_tuples!(A B C D E F G H I J K L);

/// The world, to read only. A plain `&hecs::World` is not: it hands out `&mut` components.
#[derive(Clone, Copy)]
pub struct WorldView<'a>(pub(crate) &'a World);

impl<'a> WorldView<'a> {
    /// Queries every entity: `for item in &mut world.query::<Q>()`.
    pub fn query<Q: Query + QueryShared>(self) -> QueryBorrow<'a, Q> {
        self.0.query()
    }

    /// Queries one entity.
    pub fn query_one<Q: Query + QueryShared>(self, entity: Entity) -> QueryOne<'a, Q> {
        self.0.query_one(entity)
    }

    /// One component of one entity, as in hecs: `world.get::<&Body>(hero)`.
    ///
    /// # Errors
    /// If the entity is gone or has no such component.
    pub fn get<T: hecs::ComponentRefShared<'a>>(self, entity: Entity) -> Result<T::Ref, ComponentError> {
        self.0.get::<T>(entity)
    }

    /// Whether the entity is alive.
    pub fn contains(self, entity: Entity) -> bool {
        self.0.contains(entity)
    }

    /// How many entities are alive.
    pub fn len(self) -> u32 {
        self.0.len()
    }

    /// How many entities have each set of components. For the engine's own crates.
    #[doc(hidden)]
    pub fn counts_by_archetype(self) -> impl Iterator<Item = u32> {
        self.0.archetypes().map(hecs::Archetype::len)
    }

    /// Whether none are.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

/// The world as the frame phases get it: all of it to read, and its [`Cosmetic`] components to write.
///
/// ```compile_fail,E0277
/// # use quadrille_ecs::*;
/// Game::new(()).on_frame(|frame| for _ in frame.world.query_mut::<&mut Cooldowns>() {});
/// ```
pub struct CosmeticWorld<'a>(pub(crate) &'a mut World);

impl CosmeticWorld<'_> {
    /// Queries every entity: `for item in frame.world.query_mut::<Q>()`.
    pub fn query_mut<Q: CosmeticQuery>(&mut self) -> QueryMut<'_, Q> {
        self.0.query_mut()
    }

    /// The same with borrows checked at run time, so that queries can nest.
    pub fn query<Q: CosmeticQuery>(&self) -> QueryBorrow<'_, Q> {
        self.0.query()
    }

    /// Queries one entity.
    ///
    /// # Errors
    /// If the entity is gone or does not match.
    pub fn query_one_mut<Q: CosmeticQuery>(&mut self, entity: Entity) -> Result<Q::Item<'_>, QueryOneError> {
        self.0.query_one_mut::<Q>(entity)
    }

    /// One component of one entity, as in hecs: `world.get::<&Body>(hero)`.
    ///
    /// # Errors
    /// If the entity is gone or has no such component.
    pub fn get<'s, T: hecs::ComponentRef<'s> + CosmeticQuery>(
        &'s self,
        entity: Entity,
    ) -> Result<T::Ref, ComponentError> {
        self.0.get::<T>(entity)
    }

    /// All of it, to read only.
    pub fn view(&self) -> WorldView<'_> {
        WorldView(self.0)
    }

    /// The whole world, for games that move things by the frame's `dt`. What is changed through it depends on
    /// the frame rate, so replays and netplay stop working.
    pub fn edit_without_determinism(&mut self) -> &mut World {
        self.0
    }
}
