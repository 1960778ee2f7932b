use hecs::Entity;
use quadrille_ecs::*;

use crate::support::*;

fn tick_with(game: &mut Game, inputs: [Input; 2]) {
    for (player, input) in inputs.into_iter().enumerate() {
        game.inputs().set(player, move |_: &Observation<'_>| input);
    }
    game.tick();
}

#[test]
fn five_hundred_games_rolled_back_after_wrong_inputs_match_those_that_never_were() {
    let (mut rollbacks, mut strayed) = (0, 0);
    for seed in 0..500 {
        let (mut steady, mut shaken, mut rng) = (brawl(seed), brawl(seed), Rng::new(!seed));
        for _ in 0..60 {
            let inputs = [random_keys(&mut rng), random_keys(&mut rng)];
            if rng.chance(0.3) {
                let saved = shaken.snapshot().unwrap();
                let before = shaken.world().len();
                (0..rng.int(1..9)).for_each(|_| tick_with(&mut shaken, [inputs[0], random_keys(&mut rng)]));
                (rollbacks, strayed) = (rollbacks + 1, strayed + u32::from(shaken.world().len() != before));
                shaken.roll_back(&saved).unwrap();
            }
            tick_with(&mut steady, inputs);
            tick_with(&mut shaken, inputs);
            assert_eq!(shaken.checksum(), steady.checksum(), "seed {seed}, tick {}", steady.tick_count());
        }
    }
    assert!(strayed > rollbacks / 2, "only {strayed} of {rollbacks} wrong futures changed the world");
}

#[test]
fn a_wrongly_spawned_bullet_does_not_change_which_of_two_items_is_picked() {
    let peer = || {
        let mut game = Game::new(());
        game.register::<Spot>().register::<u8>().register::<bool>().register::<Option<Entity>>();
        game.spawn((Controller::player(0),));
        game.on_fixed(|tick| {
            if tick.world.query_mut::<&Controller>().into_iter().any(|pad| pad.pressed(Button::Fire)) {
                // Shaped as the second item is, so a world that remembered it would list that item first.
                tick.world.spawn((Spot(9), true));
            }
            match tick.number() {
                10 => _ = tick.world.spawn((Spot(0), 1_u8)),
                11 => _ = tick.world.spawn((Spot(0), true)),
                20 => {
                    let picked = tick.world.query_mut::<Entity>().with::<&Spot>().into_iter().next();
                    tick.resources.insert(picked);
                }
                _ => {}
            }
        });
        game
    };
    let (mut right, mut wrong) = (peer(), peer());
    run(&mut wrong, 4);
    let saved = wrong.snapshot().unwrap();
    wrong.inputs().set(0, Script::default().hold(5..6, Input::default().with(Button::Fire, true)));
    run(&mut wrong, 4);
    assert_eq!(wrong.world().len(), 2);
    wrong.roll_back(&saved).unwrap();
    wrong.inputs().clear(0);
    assert_eq!(run(&mut wrong, 17).last(), run(&mut right, 21).last());
    for game in [right, wrong] {
        let picked = game.resources().get::<Option<Entity>>().unwrap();
        assert!(game.world().get::<&u8>(picked).is_ok());
    }
}
