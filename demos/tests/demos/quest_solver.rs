//! What the quest's abilities are needed for, by searching the real game.

use std::hash::Hash;

use quadrille::{Answer, Solver, SolverReport, prelude::*};
use quadrille_demos::{
    golden,
    quest::{self, Progress},
};

use crate::support::hero;

const LAST_ROOM: &str = "The_Beacon";

/// The abilities are given or not, and cannot be found. The gates are open, the boss is gone and the hero cannot die,
/// so only the jumps stand between it and the last room.
fn game(has_abilities: bool) -> Game {
    let mut game = quest::game(&Default::default(), &golden::options()).unwrap();
    game.edit(|tick| {
        let mut current = tick.resources.get_mut::<CurrentLevel>();
        for object in current.project().clone().levels().iter().flat_map(Level::objects) {
            if ["Dash", "Feather", "Gate", "Toad", "Lantern", "Heart"].contains(&object.name()) {
                current.remove(object.key());
            }
        }
        current.restart();
    });
    sit_out_the_fade(&mut game);
    let progress = Progress { dash: has_abilities, feather: has_abilities, ..Progress::default() };
    let (hero, _) = hero(&game);
    game.edit(|tick| tick.world.insert(hero, (Life::new(1_000_000), progress.abilities())).unwrap());
    game
}

fn sit_out_the_fade(game: &mut Game) {
    (0..20).for_each(|_| game.step(&[Input::default()]));
}

fn search(has_abilities: bool) -> SolverReport {
    let runs = [Vec2::ZERO, Vec2::X, Vec2::NEG_X].map(|stick| Input::default().with_stick(stick));
    let jumps = runs.map(|input| input.with(Button::Jump, true));
    let dashes = [jumps[1], jumps[2]].map(|input| input.with(Button::Dash, true));
    let is_there = |game: &Game| game.resources().get::<CurrentLevel>().level().name() == LAST_ROOM;
    let solver = Solver::new(|| game(has_abilities), [&runs[..], &jumps, &dashes].concat(), is_there);
    solver.resolution(1.0, 0.1).key(motion).heuristic(cells_to_go).solve().unwrap()
}

/// The hero's place to a cell across and half a cell down, and how it moves. Enemies act, but tell no states apart.
fn motion(game: &Game) -> impl Hash + use<> {
    let (entity, body) = hero(game);
    let place = (body.position().to_vec2() / vec2(1.0, 0.5)).as_ivec2();
    let speed = (body.speed() / vec2(12.0, 9.0)).round().as_ivec2();
    let air_jumps = game.world().get::<&Abilities>(entity).unwrap().air_jumps_left();
    let is_spent = body.speed().y > 0.0 && !body.on_ground() && air_jumps == 0;
    let holds_jump = !is_spent && game.world().get::<&Controller>(entity).unwrap().held(Button::Jump);
    (game.level_number(), place, speed, body.on_ground(), holds_jump, air_jumps)
}

/// In a straight line, to the last room's corner.
fn cells_to_go(game: &Game) -> f32 {
    let current = game.resources().get::<CurrentLevel>();
    let corner = |room: &Level| room.world_position().as_vec2() / room.grid() as f32;
    let last = current.project().level(LAST_ROOM).unwrap();
    corner(last).distance(corner(current.level()) + hero(game).1.position().to_vec2())
}

fn has_reached(report: &SolverReport, room: &str, object: &str) -> bool {
    let mut game = game(false);
    game.edit(|tick| assert!(tick.resources.get_mut::<CurrentLevel>().go_to_object(room, object)));
    sit_out_the_fade(&mut game);
    report.has_reached(&game, hero(&game).1.center().cell())
}

#[test]
fn without_the_abilities_there_is_no_way_to_the_last_room() {
    let report = search(false);
    assert!(matches!(report.answer, Answer::Exhausted), "{report}");
    // The search is fine enough for the hardest jumps that need no ability.
    assert!(has_reached(&report, "Moth_Grotto", "Dash"));
    assert!(!has_reached(&report, "The_Cistern", "Feather"));
}

#[test]
fn with_them_the_same_search_finds_one() {
    let report = search(true);
    assert!(matches!(report.answer, Answer::Solved(_)), "{report}");
}
