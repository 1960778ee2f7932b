//! Menus, dialogue and the options, worked by each kind of device.

use quadrille::{Control, DeviceEvent, Intent, MenuEvent, PadButton, ShownRow, Theme, prelude::*};

#[cfg(all(feature = "macroquad", feature = "sound"))]
mod options;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Device {
    Keyboard,
    DPad,
    Stick,
    Mouse,
    Touch,
}

const DEVICES: [Device; 5] = [Device::Keyboard, Device::DPad, Device::Stick, Device::Mouse, Device::Touch];

/// Someone who sees the menu and has one device.
struct Player {
    runner: Runner,
    device: Device,
}

impl Player {
    fn new(game: Game, device: Device) -> Self {
        let mut player = Self { runner: Runner::new(game), device };
        player.wait(2);
        player
    }

    fn wait(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.send(&[]));
    }

    fn send(&mut self, events: &[DeviceEvent]) {
        let cosmetics = self.runner.game().cosmetics();
        // An upright phone with a dense screen, so that no two kinds of pixel are alike.
        cosmetics.get_mut::<GameCamera>().set_window(vec2(360.0, 400.0), 3.0);
        events.iter().for_each(|event| cosmetics.get_mut::<Devices>().send(*event));
        self.runner.run_for(1.0 / 60.0);
    }

    fn tap(&mut self, control: impl Into<Control>) {
        let control = control.into();
        self.send(&[DeviceEvent::Pressed(control), DeviceEvent::Released(control)]);
        self.wait(2);
    }

    fn rows(&self) -> Vec<ShownRow> {
        Menu::shown(&self.runner)
    }

    fn row(&self, label: &str) -> ShownRow {
        let rows = self.rows();
        let row = rows.iter().find(|row| row.label == label);
        row.unwrap_or_else(|| panic!("{:?} sees no {label:?} in {rows:#?}", self.device)).clone()
    }

    fn focused(&self) -> String {
        self.rows().into_iter().find(|row| row.focused).unwrap().label
    }

    fn points(&self) -> bool {
        matches!(self.device, Device::Mouse | Device::Touch)
    }

    fn drag(&mut self, from: Vec2, to: Vec2) {
        use DeviceEvent::*;
        let button = Control::from(Click::Left);
        let events = match self.device {
            Device::Touch => [vec![Touch(4, Some(from))], vec![Touch(4, Some(to))], vec![Touch(4, None)]],
            _ => [vec![PointerMoved(from), Pressed(button)], vec![PointerMoved(to)], vec![Released(button)]],
        };
        events.iter().for_each(|events| self.send(events));
        self.wait(2);
    }

    fn push(&mut self, key: Key, button: PadButton, tilt: Vec2) {
        match self.device {
            Device::Keyboard => self.tap(key),
            Device::DPad => self.tap(Control::Pad(1, button)),
            _ => [tilt, Vec2::ZERO]
                .into_iter()
                .for_each(|tilt| self.send(&[DeviceEvent::PadSticks(0, [tilt; 2])])),
        }
    }

    /// Presses whatever has the focus, or for a pointer the window's corner.
    fn confirm(&mut self) {
        match self.device {
            Device::Keyboard => self.tap(Key::Enter),
            Device::DPad | Device::Stick => self.tap(PadButton::South),
            Device::Mouse | Device::Touch => self.drag(Vec2::ONE, Vec2::ONE),
        }
    }

    fn focus(&mut self, label: &str) {
        for _ in 0..30 {
            if self.focused() != label {
                self.push(Key::Down, PadButton::Down, Vec2::Y);
            }
        }
        assert_eq!(self.focused(), label);
    }

    fn press(&mut self, label: &str) {
        if self.points() {
            let point = self.row(label).center + Vec2::X;
            self.drag(point, point);
        } else {
            self.focus(label);
            self.confirm();
        }
    }

    /// Moves a slider all the way to the left.
    fn turn_down(&mut self, label: &str) {
        if self.points() {
            self.drag(self.row(label).center, Vec2::ZERO);
        } else {
            self.focus(label);
            (0..20).for_each(|_| self.push(Key::Left, PadButton::Left, Vec2::NEG_X));
        }
    }
}

#[derive(Debug, PartialEq)]
struct Values {
    blood: bool,
    speed: f32,
    level: usize,
    name: String,
}

fn form() -> Game {
    let mut scene = Menu::scene(|menu, frame| {
        let mut values = frame.cosmetics.get_mut::<Values>();
        menu.text("Some words");
        menu.toggle("Blood", &mut values.blood);
        menu.slider("Speed", &mut values.speed, 2.0..=4.0);
        menu.choice("Level", &mut values.level, &["Easy", "Fair", "Hard"]);
        menu.text_field("Name", &mut values.name, 3);
    });
    scene.insert_cosmetic(Values { blood: false, speed: 3.0, level: 2, name: "xy".into() });
    scene
}

#[test]
fn each_device_works_each_kind_of_row() {
    for device in DEVICES {
        let mut player = Player::new(form(), device);
        player.press("Blood");
        player.turn_down("Speed");
        player.press("Level");
        player.press("Name");
        match device {
            Device::Keyboard | Device::Mouse => {
                player.tap(Key::Backspace);
                // S is no step down now, and the last letter is one too many.
                player.send(&[DeviceEvent::Typed('A'), DeviceEvent::Pressed(Key::S.into())]);
                player.send(&['\r', 'B', 'C'].map(DeviceEvent::Typed));
                player.tap(Key::Enter);
            }
            Device::Touch => ["<-", "A", "B", "OK"].into_iter().for_each(|key| player.press(key)),
            Device::DPad | Device::Stick => {
                player.push(Key::Left, PadButton::Left, Vec2::NEG_X);
                for _ in 0..3 {
                    player.confirm();
                    player.push(Key::Right, PadButton::Right, Vec2::X);
                }
                player.tap(PadButton::East);
            }
        }
        let expected = Values { blood: true, speed: 2.0, level: 0, name: "xAB".into() };
        assert_eq!(*player.runner.game().cosmetics().get::<Values>(), expected, "{device:?}");
        assert_eq!(player.focused(), "Name");
    }
}

fn long_list() -> Game {
    Menu::scene(|menu, frame| {
        for number in 0..40 {
            if menu.button(&number.to_string()) {
                frame.cosmetics.insert(number);
            }
        }
    })
}

#[test]
fn a_long_list_scrolls_by_focus_wheel_and_finger_and_a_scroll_presses_nothing() {
    let mut player = Player::new(long_list(), Device::Touch);
    let first = |player: &Player| player.rows()[0].label.clone();
    player.tap(Key::Up);
    assert_eq!((player.focused(), player.rows().pop().unwrap().label), ("39".into(), "39".into()));
    player.tap(Key::Down);
    (0..8).for_each(|_| player.send(&[DeviceEvent::Wheel(-0.25)]));
    assert_eq!(first(&player), "2");
    player.drag(player.row("8").center, player.row("5").center);
    assert_eq!(first(&player), "5");
    assert!(player.runner.game().cosmetics().try_get::<i32>().is_none());
    player.press("9");
    assert_eq!(*player.runner.game().cosmetics().get::<i32>(), 9);
}

#[test]
fn rows_grow_to_fit_a_thumb_but_not_under_the_first_touch() {
    let mut player = Player::new(long_list(), Device::Touch);
    let spacing = |player: &Player| player.rows()[2].center.y - player.rows()[1].center.y;
    let aimed_at = player.rows()[4].clone();
    assert!(spacing(&player) < 44.0);
    player.send(&[DeviceEvent::Touch(4, Some(aimed_at.center))]);
    player.wait(2);
    assert_eq!(player.row(&aimed_at.label).center, aimed_at.center);
    player.send(&[DeviceEvent::Touch(4, None)]);
    assert!(spacing(&player) >= 44.0);
}

#[test]
fn a_held_direction_repeats_but_not_one_that_was_held_before() {
    for event in [DeviceEvent::Pressed(Key::Down.into()), DeviceEvent::PadSticks(2, [Vec2::Y; 2])] {
        let mut player = Player::new(long_list(), Device::Keyboard);
        player.send(&[event]);
        player.wait(20);
        assert_eq!(player.focused(), "1");
        player.wait(21);
        assert_eq!(player.focused(), "5");

        let mut game = Game::new(());
        game.on_menu(|menu, frame| {
            (0..frame.time().frame_count.saturating_sub(5).min(1) * 3)
                .for_each(|row| _ = menu.button(&row.to_string()));
        });
        let mut player = Player::new(game, Device::Keyboard);
        player.send(&[event]);
        player.wait(60);
        assert_eq!(player.focused(), "0");
    }
}

/// A game that goes on under its menu, and keeps every input that its ticks and its own systems saw.
fn game_with(menu: impl FnMut(&mut Menu, &mut Frame<'_>) + 'static) -> Game {
    let mut game = Game::new(Visuals);
    game.spawn((Controller::player(0),));
    game.inputs().set(0, DeviceInput::default());
    game.insert_resource(Vec::<Input>::new()).insert_cosmetic(Vec::<Control>::new());
    game.on_fixed(|tick| {
        let inputs = tick.world.query_mut::<&Controller>().into_iter().map(Controller::input);
        tick.resources.get_mut::<Vec<Input>>().extend(inputs.filter(|input| *input != Input::default()));
    });
    game.on_frame(|frame| {
        frame.cosmetics.get_mut::<Vec<Control>>().extend(frame.cosmetics.get::<Devices>().presses())
    });
    game.on_menu(menu);
    game
}

fn reached_the_game(player: &Player) -> (Vec<Input>, Vec<Control>) {
    let game = player.runner.game();
    (game.resources().get::<Vec<Input>>().clone(), game.cosmetics().get::<Vec<Control>>().clone())
}

#[test]
fn what_a_menu_takes_does_not_reach_a_game_that_runs_under_it() {
    for device in DEVICES {
        let mut open = true;
        let game = game_with(move |menu, _| {
            if open {
                menu.button("Stay");
                open = !menu.button("Close");
            }
        });
        let mut player = Player::new(game, device);
        player.press("Stay");
        player.press("Close");
        assert_eq!(reached_the_game(&player), (vec![], vec![]), "{device:?}");
        player.tap(Key::Space);
        assert_eq!(
            reached_the_game(&player),
            (vec![Input::default().with(Button::Jump, true)], vec![Key::Space.into()])
        );
    }
}

#[test]
fn the_key_that_closes_a_menu_does_not_jump_while_it_stays_down() {
    let mut open = true;
    let mut player =
        Player::new(game_with(move |menu, _| open = open && !menu.button("Close")), Device::Keyboard);
    player.send(&[DeviceEvent::Pressed(Key::Space.into()), DeviceEvent::Pressed(Key::Right.into())]);
    player.wait(5);
    let (inputs, _) = reached_the_game(&player);
    assert!(!inputs.is_empty() && inputs.iter().all(|input| *input == Input::default().with_stick(Vec2::X)));
}

#[test]
fn a_toolbar_takes_only_its_own_clicks_and_keys() {
    let game = game_with(|menu, frame| {
        menu.toolbar(vec2(10.0, 10.0), vec2(100.0, 20.0));
        if menu.key(Key::X).button("Count") {
            *frame.scenes.shared.get_mut::<u32>() += 1;
        }
    });
    let mut player = Player::new(game, Device::Mouse);
    player.runner.scenes().shared.insert(0_u32);
    let button = player.row("Count").center;
    player.drag(button, vec2(200.0, 200.0));
    player.tap(Key::X);
    assert_eq!(reached_the_game(&player), (vec![], vec![]));
    player.drag(vec2(200.0, 200.0), button);
    assert_eq!(reached_the_game(&player).0, [Input::default().with(Button::Fire, true); 2]);
    assert_eq!(*player.runner.shared().get::<u32>(), 2);
}

#[test]
fn rebinding_keeps_the_other_device_swaps_a_clash_and_can_be_left() {
    let mut scene =
        Menu::scene(|menu, frame| _ = menu.rebind("Left", &mut frame.cosmetics.get_mut(), Intent::Left));
    scene.insert_cosmetic(
        Bindings::empty().with(Intent::Left, Key::A).with(Button::Jump, Key::J).with_gamepad(0),
    );
    let mut player = Player::new(scene, Device::Keyboard);
    let ways_out: [fn(&mut Player); 3] = [
        |player| player.tap(Key::Escape),
        |player| player.wait(301),
        |player| player.send(&[DeviceEvent::Touch(0, Some(Vec2::ONE)), DeviceEvent::Touch(0, None)]),
    ];
    for leave in ways_out {
        player.confirm();
        leave(&mut player);
        player.tap(Key::K);
        assert_eq!(player.row("Left").value, "A, Pad Left");
    }
    player.confirm();
    player.tap(Key::J);
    assert_eq!(player.row("Left").value, "J, Pad Left");
    let bindings = player.runner.game().cosmetics().get::<Bindings>();
    assert_eq!(bindings.controls(Button::Jump).collect::<Vec<_>>(), [PadButton::South.into(), Key::A.into()]);
}

#[test]
fn a_dialogue_types_at_the_theme_s_speed_and_hides_its_choices_until_then() {
    let mut player = Player::new(Game::new(Visuals), Device::Keyboard);
    let mut theme = Theme::default();
    theme.letters_per_second = 6.0;
    player.runner.scenes().shared.insert(theme);
    let talk = Dialogue::default().say("", "Ça va?").choices(["Oui", "Non"]);
    player.runner.scenes().push(talk.scene(|game, choice| game.cosmetics.insert(choice)));
    player.wait(26);
    let labels = |player: &Player| player.rows().into_iter().map(|row| row.label).collect::<Vec<_>>();
    assert_eq!(labels(&player), ["Ça"]);
    player.confirm();
    assert_eq!(labels(&player), ["Ça va?", "Oui", "Non"]);
    player.press("Non");
    assert_eq!(*player.runner.game().cosmetics().get::<usize>(), 1);
}

#[test]
fn a_menu_sends_an_event_for_each_thing_that_makes_a_sound() {
    let mut scene = form();
    scene.insert_cosmetic(Vec::<MenuEvent>::new());
    scene.on_frame(|frame| {
        frame.cosmetics.get_mut::<Vec<MenuEvent>>().extend(frame.events.read::<MenuEvent>())
    });
    let mut player = Player::new(scene, Device::Keyboard);
    [Key::Down, Key::Right, Key::Q, Key::Escape].into_iter().for_each(|key| player.tap(key));
    let events = player.runner.game().cosmetics().get::<Vec<MenuEvent>>();
    assert_eq!(*events, [MenuEvent::Moved, MenuEvent::Confirmed, MenuEvent::Back]);
}

#[cfg(feature = "sound")]
#[test]
fn menu_sounds_play_once_in_every_scene_however_often_they_are_added() {
    let mut sounds = Sounds::default();
    ["tick", "ok"].into_iter().for_each(|name| sounds.add_samples(name, 8000, &[0.1; 8]).unwrap());
    let menu_sounds = quadrille::MenuSounds::new(PlaySound::new("tick"), PlaySound::new("ok"));
    let mut player = Player::new(Game::new((sounds, menu_sounds)), Device::Keyboard);
    let mut scene = form();
    scene.add(menu_sounds).insert_cosmetic(Vec::<PlaySound>::new());
    scene.on_post(|frame| {
        frame.cosmetics.get_mut::<Vec<PlaySound>>().extend(frame.events.read::<PlaySound>())
    });
    player.runner.scenes().push(scene);
    player.wait(2);
    [Key::Down, Key::Right, Key::Q, Key::Escape].into_iter().for_each(|key| player.tap(key));
    let played = player.runner.game().cosmetics().get::<Vec<PlaySound>>();
    assert_eq!(*played, ["tick", "ok", "tick"].map(|name| PlaySound::new(name).menu()));
}

#[test]
fn typed_characters_reach_the_frame_phases_once() {
    let mut game = Game::new(Visuals);
    game.insert_cosmetic(String::new());
    game.on_frame(|frame| *frame.cosmetics.get_mut::<String>() += frame.cosmetics.get::<Devices>().typed());
    let mut player = Player::new(game, Device::Keyboard);
    let backspace = DeviceEvent::Pressed(Key::Backspace.into());
    player.send(&[
        DeviceEvent::Typed('é'),
        backspace,
        backspace,
        DeviceEvent::Typed('\t'),
        DeviceEvent::Typed('ж'),
    ]);
    player.wait(2);
    assert_eq!(*player.runner.game().cosmetics().get::<String>(), format!("é{0}{0}ж", Devices::BACKSPACE));
}

#[test]
fn no_mix_of_rows_windows_and_input_breaks_a_menu() {
    let mut rng = quadrille::Rng::new(3);
    let mut values = Values { blood: false, speed: f32::NAN, level: usize::MAX, name: String::new() };
    let mut bindings = Bindings::default();
    let scene = Menu::scene(move |menu, frame| {
        // The same rows for some frames, and then others.
        let mut rows = quadrille::Rng::new(frame.time().frame_count / 15);
        if rows.chance(0.2) {
            menu.toolbar(Vec2::ZERO, vec2(rows.float(0.0..400.0), 200.0));
        }
        for _ in 0..rows.bits() % 20 {
            match rows.bits() % 16 {
                0 => _ = menu.say("Hi"),
                1 | 2 => menu.text(&"word ".repeat(rows.bits() as usize % 200)),
                3 | 4 => _ = menu.choice("", &mut values.level, &["a", "b"][..rows.bits() as usize % 3]),
                5 | 6 => _ = menu.slider("s", &mut values.speed, 1.0..=(rows.bits() % 3) as f32),
                7 | 8 => _ = menu.text_field("f", &mut values.name, 4),
                9 => _ = menu.rebind("r", &mut bindings, Button::Jump),
                _ => _ = menu.toggle("t", &mut values.blood),
            }
        }
        assert!(values.name.chars().count() <= 4);
    });
    let mut runner = Runner::new(scene);
    let controls =
        [Key::Up.into(), Key::Down.into(), Key::Left.into(), PadButton::South.into(), Click::Left.into()];
    for _ in 0..2000 {
        let point = vec2(rng.float(0.0..320.0), rng.float(0.0..180.0));
        let control: Control = *rng.pick(&controls).unwrap();
        let touch = DeviceEvent::Touch(0, rng.chance(0.5).then_some(point));
        let events =
            [DeviceEvent::Pressed(control), DeviceEvent::Released(control), touch, DeviceEvent::Typed('x')];
        runner.game().cosmetics().get_mut::<Devices>().send(*rng.pick(&events).unwrap());
        if rng.chance(0.02) {
            runner.game().cosmetics().get_mut::<GameCamera>().set_window(point * rng.float(0.0..4.0), 1.0);
        }
        runner.run_for(0.05);
        assert!(Menu::shown(&runner).iter().filter(|row| row.focused).count() <= 1);
    }
}
