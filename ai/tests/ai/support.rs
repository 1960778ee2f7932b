use glam::{IVec2, Vec2, ivec2};
use hecs::{DynamicBundle, Entity};
use quadrille_ai::{Navigator, ReadyBrains};
use quadrille_ecs::{Brain, Controller, Game, Input, Observation, TickRate};
use quadrille_physics::*;
use serde::{Deserialize, Serialize};

/// Sends its entity to one goal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GoTo {
    pub(crate) goal: Position,
    pub(crate) navigator: Navigator,
}

impl GoTo {
    pub(crate) fn new(goal: Position) -> Self {
        Self { goal, navigator: Navigator::default().cost("spikes", 0).cost("mud", 4) }
    }
}

impl Brain for GoTo {
    fn think(&mut self, me: Entity, seen: &Observation<'_>) -> Input {
        self.navigator.go_to(self.goal, me, seen)
    }
}

/// A map in ASCII, whose letters mark places.
pub(crate) struct Sketch(pub(crate) &'static str);

impl Sketch {
    fn cells(&self) -> impl Iterator<Item = (IVec2, char)> {
        let rows = self.0.split_whitespace().zip(0..);
        rows.flat_map(|(row, y)| row.chars().zip(0..).map(move |(symbol, x)| (ivec2(x, y), symbol)))
    }

    pub(crate) fn map(&self) -> TileMap {
        let size = self.cells().last().unwrap().0.as_uvec2() + 1;
        let mut map = TileMap::new(size.x, size.y).unwrap();
        for (cell, symbol) in self.cells() {
            let tile = match symbol {
                '#' => Tile::SOLID,
                '-' => Tile::new(Shape::OneWay),
                'H' => Tile::new(Shape::Ladder),
                '^' => Tile::EMPTY.tagged("spikes"),
                '~' => Tile::EMPTY.tagged("mud"),
                '*' => Tile::SOLID.tagged("ice"),
                '<' => Tile::SOLID.tagged("belt"),
                _ => Tile::EMPTY,
            };
            map.set(cell, tile).unwrap();
        }
        map
    }

    pub(crate) fn cell(&self, mark: char) -> IVec2 {
        self.cells().find(|(_, symbol)| *symbol == mark).unwrap().0
    }

    pub(crate) fn middle(&self, mark: char) -> Position {
        middle_of(self.cell(mark))
    }

    pub(crate) fn feet(&self, mark: char) -> Position {
        Position::in_cell(self.cell(mark))
    }

    pub(crate) fn game(&self) -> Game {
        game_on(self.map())
    }
}

pub(crate) fn middle_of(cell: IVec2) -> Position {
    Position::in_cell(cell) - Vec2::Y / 2.0
}

pub(crate) fn game_on(map: TileMap) -> Game {
    game_at(TickRate::HZ_60, map)
}

pub(crate) fn game_at(rate: TickRate, map: TileMap) -> Game {
    let mut game = Game::builder().rate(rate).build((map, ReadyBrains));
    game.add_brain::<GoTo>().register_saved::<GoTo>("go_to");
    game
}

pub(crate) fn small_body(feet: Position) -> Body {
    Body::at(feet).sized(0.75, 0.75)
}

pub(crate) fn jumper(feet: Position, brain: impl Brain) -> impl DynamicBundle {
    (small_body(feet), Platformer::default(), Controller::default(), brain)
}

pub(crate) fn walker(feet: Position, brain: impl Brain) -> impl DynamicBundle {
    (small_body(feet), TopDown::default(), Controller::default(), brain)
}

pub(crate) fn body(game: &Game, entity: Entity) -> Body {
    *game.world().get::<&Body>(entity).unwrap()
}

pub(crate) fn navigator(game: &Game, entity: Entity) -> Navigator {
    game.world().get::<&GoTo>(entity).unwrap().navigator.clone()
}

pub(crate) fn change_body(game: &mut Game, entity: Entity, change: impl FnOnce(&mut Body)) {
    game.edit(|tick| change(&mut tick.world.get::<&mut Body>(entity).unwrap()));
}

pub(crate) fn set_tile(game: &mut Game, cell: IVec2, tile: Tile) {
    game.edit(|tick| tick.resources.get_mut::<TileMap>().set(cell, tile).unwrap());
}

pub(crate) fn touches(game: &Game, entity: Entity, tag: &str) -> bool {
    game.resources().get::<TileMap>().tiles_in(body(game, entity).bounds()).any(|(_, tile)| tile.is(tag))
}

/// Whether it came true within so many ticks.
pub(crate) fn run_until(game: &mut Game, ticks: u32, mut is_done: impl FnMut(&Game) -> bool) -> bool {
    (0..ticks).any(|_| {
        game.tick();
        is_done(game)
    })
}

/// Runs until a [`GoTo`] says that it is there, and checks that it is, and that it touched no spikes.
#[track_caller]
pub(crate) fn assert_arrives(game: &mut Game, entity: Entity, ticks: u32) {
    let has_arrived = run_until(game, ticks, |game| {
        assert!(!touches(game, entity, "spikes"), "on spikes at {:?}", body(game, entity).position());
        navigator(game, entity).has_arrived()
    });
    let (goal, center) = (game.world().get::<&GoTo>(entity).unwrap().goal, body(game, entity).center());
    assert!(has_arrived && (goal - center).length() < 0.6, "at {center:?}, not {goal:?}");
}
