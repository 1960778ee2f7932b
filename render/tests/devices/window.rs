//! What a real X server's keyboard and mouse become. `.ci/steps/46-devices` runs it under Xvfb.

use std::{
    process::Command,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use glam::vec2;
use macroquad::{
    ui::{hash, root_ui},
    window::{Conf, next_frame},
};
use quadrille_ecs::{Game, Runner};
use quadrille_render::{Click, Control, Devices, Key, Screen, Visuals};

/// A window of 400 by 300 in the screen's corner.
struct Desk {
    screen: Screen,
    runner: Runner,
    shows_ui: bool,
    /// What the game was given since the last action.
    presses: Vec<Control>,
    typed: String,
    wheel: f32,
}

fn run(program: &str, arguments: &str) {
    assert!(Command::new(program).args(arguments.split(' ')).status().unwrap().success(), "{arguments}");
}

/// The server has handled xdotool's events by the time that it exits. This leaves it time to answer ours.
async fn pass_a_frame() {
    std::thread::sleep(Duration::from_millis(10));
    next_frame().await;
}

impl Desk {
    async fn act(&mut self, script: &str) {
        run("xdotool", script);
        self.presses.clear();
        self.typed.clear();
        self.wheel = 0.0;
        for _ in 0..8 {
            self.screen.read_devices(&mut self.runner);
            let devices = self.runner.game().cosmetics().get::<Devices>().clone();
            self.presses.extend(devices.presses());
            self.typed += devices.typed();
            self.wheel += devices.wheel();
            self.runner.run_for(0.01);
            if self.shows_ui {
                root_ui().window(hash!(), vec2(0.0, 0.0), vec2(100.0, 100.0), |_| {});
            }
            pass_a_frame().await;
        }
    }

    fn held(&self, control: impl Into<Control>) -> bool {
        self.runner.game().cosmetics().get::<Devices>().held(control)
    }

    async fn characters_and_the_wheel_arrive(&mut self) {
        self.act("mousemove 200 200 key shift+h i BackSpace ctrl+c Return click 5 click 5").await;
        assert_eq!((self.typed.as_str(), self.wheel), ("Hi\u{8}", -2.0));
    }

    async fn a_button_is_held_past_the_edge_until_it_is_released(&mut self) {
        self.act("mousemove 200 200 mousedown 1").await;
        self.act("mousemove 600 200").await;
        self.act("mousemove 700 250").await;
        assert!(self.held(Click::Left) && self.presses.is_empty());
        self.act("mouseup 1").await;
        assert!(!self.held(Click::Left));
        // Out and up before the game can look.
        self.act("mousemove 200 200 mousedown 1").await;
        self.act("mousemove 600 200 mouseup 1").await;
        assert!(!self.held(Click::Left));
        self.act("mousemove 600 200").await;
        let place = Command::new("xdotool").arg("getmouselocation").output().unwrap().stdout;
        assert!(place.starts_with(b"x:600 "), "the pointer is free again");
    }

    async fn clicks_in_frames_that_the_game_sat_out_are_dropped(&mut self) {
        run("xdotool", "mousemove 200 200 click 1 click 3 key x keydown Right");
        for _ in 0..8 {
            pass_a_frame().await;
        }
        self.act("click 2").await;
        assert_eq!(self.presses, [Click::Middle.into()]);
        assert!(self.held(Key::Right));
        self.act("keyup Right").await;
    }

    async fn a_click_on_macroquad_s_ui_is_not_the_game_s(&mut self) {
        self.shows_ui = true;
        self.act("mousemove 50 50").await;
        self.act("click 1 mousemove 200 200 click 3").await;
        assert_eq!(self.presses, [Click::Right.into()]);
        self.shows_ui = false;
    }

    async fn wasd_keeps_its_places_on_a_russian_layout(&mut self) {
        run("setxkbmap", "ru");
        // By key code, which is by place.
        self.act("key 25 38 39 keydown 40").await;
        assert_eq!(self.presses, [Key::W, Key::A, Key::S, Key::D].map(Control::from));
        assert!(self.typed.starts_with("цфыв") && self.held(Key::D) && !self.held(Key::S));
        self.act("keyup 40").await;
        assert!(!self.held(Key::D));
        run("setxkbmap", "us");
    }
}

/// One test, as a process can open only one window.
#[test]
#[ignore = "needs Xvfb: it moves the pointer and changes the keyboard's layout"]
fn a_real_keyboard_and_mouse_reach_the_game() {
    static FINISHED: AtomicBool = AtomicBool::new(false);
    let conf =
        Conf { window_title: "devices".into(), window_width: 400, window_height: 300, ..Conf::default() };
    macroquad::Window::from_config(conf, async {
        let mut desk = Desk {
            screen: Screen::new(),
            runner: Runner::new(Game::new(Visuals)),
            shows_ui: false,
            presses: Vec::new(),
            typed: String::new(),
            wheel: 0.0,
        };
        desk.act("search --sync --name ^devices$ windowmove 0 0 windowfocus --sync").await;
        desk.characters_and_the_wheel_arrive().await;
        desk.a_button_is_held_past_the_edge_until_it_is_released().await;
        desk.clicks_in_frames_that_the_game_sat_out_are_dropped().await;
        desk.a_click_on_macroquad_s_ui_is_not_the_game_s().await;
        desk.wasd_keeps_its_places_on_a_russian_layout().await;
        FINISHED.store(true, Ordering::Relaxed);
    });
    assert!(FINISHED.load(Ordering::Relaxed), "the window closed early");
}
