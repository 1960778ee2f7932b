//! Sequences and state machines.

use quadrille::{Steps, check_frame_rates, check_replay, check_rollback, prelude::*};

use crate::support::*;

/// What a script is given: the tick's number, and a way to note something with it.
struct Stagehand(u64, Log<(u64, &'static str)>);

impl Stagehand {
    fn say(&self, steps: &mut Steps<'_>, word: &'static str) {
        steps.then(|| self.1.push((self.0, word)));
    }
}

fn perform(scale: f32, ticks: u32, script: fn(&mut Steps<'_>, &Stagehand)) -> Vec<(u64, &'static str)> {
    let (mut game, (log, writer)) = (Game::new(()), Log::pair());
    let actor = game.spawn((Sequence::default(), TimeScale::new(scale)));
    game.on_fixed(move |tick| {
        let hand = Stagehand(tick.number(), writer.clone());
        if component::<Sequence>(tick, actor).run(|steps| script(steps, &hand)) {
            writer.push((hand.0, "end"));
        }
    });
    run_ticks(&mut game, ticks);
    log.take()
}

#[test]
fn steps_wait_repeat_and_end_once_at_any_scale() {
    let script = |steps: &mut Steps<'_>, hand: &Stagehand| {
        hand.say(steps, "roar");
        steps.wait(0.2);
        steps.repeat(2, |steps| {
            steps.repeat(2, |steps| {
                hand.say(steps, "shot");
                steps.wait(0.2);
            });
            hand.say(steps, "reload");
        });
        steps.repeat(0, |steps| hand.say(steps, "never"));
    };
    let beats = [
        (0, "roar"),
        (1, "shot"),
        (2, "shot"),
        (3, "reload"),
        (3, "shot"),
        (4, "shot"),
        (5, "reload"),
        (5, "end"),
    ];
    for (scale, beat) in [(1.0, 12), (0.25, 48), (4.0, 3)] {
        assert_eq!(perform(scale, 300, script), beats.map(|(at, word)| (at * beat, word)));
    }
    assert_eq!(perform(0.0, 300, script), []);
}

#[test]
fn a_wait_after_a_condition_lasts_its_whole_time() {
    let said = perform(1.0, 100, |steps, hand| {
        steps.wait_until(hand.0 == 40);
        steps.wait(0.1);
    });
    assert_eq!(said, [(46, "end")]);
}

#[test]
fn a_branch_keeps_to_its_side_until_the_next_round() {
    let said = perform(1.0, 40, |steps, hand| {
        steps.forever(|steps| {
            if steps.branch(hand.0 < 3) {
                steps.wait(0.1);
                hand.say(steps, "calm");
                steps.wait(0.1);
            } else {
                let word = ["even", "odd"][steps.choose(|| hand.0 as i32 / 12 % 2) as usize];
                steps.wait(0.2);
                hand.say(steps, word);
            }
        });
    });
    assert_eq!(said, [(6, "calm"), (24, "odd"), (36, "even")]);
}

#[test]
fn waits_that_are_no_whole_number_of_ticks_keep_the_beat() {
    let said = perform(1.0, 601, |steps, hand| {
        steps.forever(|steps| {
            steps.wait(0.025);
            hand.say(steps, "shot");
        });
    });
    assert_eq!(said.len(), 400);
}

#[test]
fn a_sequence_that_never_waits_cannot_hang_a_tick() {
    let said = perform(1.0, 3, |steps, hand| {
        steps.forever(|steps| {
            hand.say(steps, "spin");
            [f32::NAN, -1.0, 0.0].into_iter().for_each(|seconds| steps.wait(seconds));
        });
    });
    assert_eq!(said, [(0, "spin"), (1, "spin"), (2, "spin")]);
    let nested = perform(1.0, 3, |steps, hand| {
        steps.repeat(u32::MAX, |steps| steps.repeat(u32::MAX, |steps| hand.say(steps, "spin")));
    });
    let tiny = perform(1.0, 3, |steps, hand| {
        steps.forever(|steps| {
            hand.say(steps, "spin");
            steps.wait(1e-30);
        });
    });
    for said in [nested, tiny] {
        assert!((3000..=3 * Sequence::MAX_ROUNDS_A_TICK as usize).contains(&said.len()));
    }
}

#[test]
fn during_acts_in_every_tick_and_last_with_1() {
    let (mut sequence, mut shares) = (Sequence::default(), Vec::new());
    for _ in 0..9 {
        sequence.advance(0.25);
        sequence.run(|steps| steps.during(1.0, |share| shares.push(share)));
    }
    assert_eq!(shares, [0.0, 0.25, 0.5, 0.75, 1.0]);
    assert!(sequence.is_done());
}

#[test]
fn a_state_s_time_and_script_start_afresh_on_entry_only() {
    let mut game = Game::new(());
    let guard = game.spawn((StateMachine::new("idle"), TimeScale::new(0.5)));
    let shouts = ticks_when(&mut game, move |tick| {
        let (number, mut shouted) = (tick.number(), false);
        let machine = component::<StateMachine>(tick, guard);
        machine.go_to(if (10..20).contains(&number) || number >= 30 { "alert" } else { "idle" });
        machine.run("alert", |steps| steps.then(|| shouted = true));
        shouted
    });
    run_ticks(&mut game, 91);
    assert_eq!(shouts.take(), [10, 30]);
    assert_near(copy_of::<StateMachine>(&game, guard).seconds(), 0.5, 1e-6);
}

#[test]
fn a_boss_of_scripts_tweens_and_scales_replays_and_rolls_back() {
    let build = || {
        let mut game = Game::new(TileMap::new(30, 30).unwrap());
        let body = Body::at(Position::new(15.0, 15.0));
        let boss = game.spawn((body, StateMachine::new("hop"), TimeScale::default(), Controller::player(0)));
        game.on_fixed(move |tick| {
            type Boss<'a> = (&'a mut StateMachine, &'a mut TimeScale, &'a Controller);
            let (machine, scale, pad) = tick.world.query_one_mut::<Boss<'_>>(boss).unwrap();
            scale.set(1.1 + pad.stick().x);
            machine.run("hop", |steps| {
                steps.forever(|steps| {
                    let cells = steps.choose(|| tick.rng.int(-3..4)) as f32;
                    let hop = Tween::new(Vec2::ZERO).to(vec2(cells, 0.0), 0.2, Ease::Out(Curve::Elastic));
                    steps.then(|| tick.commands.insert(boss, (BodyTween::new(hop),)));
                    steps.wait(0.15);
                    steps.then(|| tick.commands.spawn((body, Parent::new(boss), TimeToLive::new(0.4))));
                });
            });
        });
        game
    };
    check_frame_rates(build, 120).unwrap();
    check_replay(build, 120).unwrap();
    check_rollback(build, 120).unwrap();
}
