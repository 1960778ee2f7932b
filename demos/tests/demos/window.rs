//! These need an X server and xdotool: `.ci/steps/40-window` runs them.

use std::{
    net::UdpSocket,
    path::Path,
    process::{Child, Command, Output, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use quadrille::prelude::*;
use serde_json::Value;

use crate::support::{BINARY, summary};

/// The fox's fur, which nothing else in these scenes shares.
const FUR: [u8; 4] = [247, 140, 56, 255];
/// It fits the window, so the camera rests on its middle. A cell is then 48 pixels.
const ROOM: &str = "
    #..............#
    #..............#
    #.@............#
    ################";
const CELL: f32 = 48.0;

/// A demo in a window. It is killed if the test fails.
struct Demo(Option<Child>);

impl Demo {
    fn open(arguments: &[&str], screenshot: &Path) -> Self {
        let mut command = Command::new(BINARY);
        command.args(arguments).arg("--screenshot").arg(screenshot).stdout(Stdio::piped());
        let demo = Self(Some(command.spawn().unwrap()));
        xdotool("search --sync --onlyvisible --name ^Quadrille windowfocus --sync");
        demo
    }

    fn closing_line(self) -> Value {
        summary(&self.end())
    }

    fn end(mut self) -> Output {
        let deadline = Instant::now() + Duration::from_secs(60);
        while self.0.as_mut().unwrap().try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "the demo did not end");
            sleep(Duration::from_millis(20));
        }
        self.0.take().unwrap().wait_with_output().unwrap()
    }
}

impl Drop for Demo {
    fn drop(&mut self) {
        self.0.take().map(|mut child| child.kill().and_then(|()| child.wait()));
    }
}

fn xdotool(script: &str) {
    let status = Command::new("timeout").args(["30", "xdotool"]).args(script.split(' ')).status().unwrap();
    assert!(status.success(), "xdotool {script}: {status}");
}

fn picture(path: &Path) -> Picture {
    Picture::from_png(&std::fs::read(path).unwrap()).unwrap()
}

fn pixels_of(picture: &Picture, color: [u8; 4]) -> Vec<Vec2> {
    let (width, pixels) = (picture.size().x, (0..).zip(picture.rgba().chunks(4)));
    pixels
        .filter(|(_, pixel)| *pixel == color)
        .map(|(at, _)| uvec2(at % width, at / width).as_vec2())
        .collect()
}

#[test]
#[ignore = "needs an X server and xdotool"]
fn keys_move_the_hero_and_it_is_drawn_there() {
    let folder = tempfile::tempdir().unwrap();
    let (level, screenshot) = (folder.path().join("room.txt"), folder.path().join("last.png"));
    std::fs::write(&level, ROOM).unwrap();
    let demo = Demo::open(&["platformer", "--level", level.to_str().unwrap(), "--ticks", "300"], &screenshot);
    xdotool("keydown Right");
    let closing = demo.closing_line();
    xdotool("keyup Right");

    // Against the far wall, less half its width.
    assert_eq!((&closing["tick"], &closing["hero"]), (&300.into(), &vec![14.6875, 3.0].into()));
    let picture = picture(&screenshot);
    let middle = picture.size().as_vec2() / 2.0 + (vec2(14.6875, 2.5) - vec2(8.0, 2.0)) * CELL;
    let fur = pixels_of(&picture, FUR);
    assert!(fur.len() > 200, "only {} pixels of the hero were drawn", fur.len());
    assert!(fur.iter().all(|pixel| (*pixel - middle).abs().max_element() <= CELL / 2.0), "{fur:?} {middle}");
}

#[test]
#[ignore = "needs an X server and xdotool"]
fn a_window_plays_the_same_game_as_a_headless_run() {
    let folder = tempfile::tempdir().unwrap();
    for demo in ["platformer", "swarm", "lab", "smoothing"] {
        let (screenshot, flags) = (folder.path().join("last.png"), [demo, "--input", "ai", "--ticks", "30"]);
        let windowed =
            Command::new(BINARY).args(flags).arg("--screenshot").arg(&screenshot).output().unwrap();
        assert_eq!(summary(&windowed), summary(&crate::support::run(flags)), "{demo}");
        let key_names = pixels_of(&picture(&screenshot), [0xfa, 0xcc, 0x15, 255]);
        assert!(key_names.iter().any(|pixel| pixel.y > 690.0), "{demo} lists no keys");
    }
}

#[test]
#[ignore = "needs an X server and xdotool"]
fn a_match_that_breaks_off_stays_on_screen_until_escape() {
    let (folder, silent) = (tempfile::tempdir().unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let peer = silent.local_addr().unwrap().to_string();
    let arguments = ["versus", "--net", "1", "--wait", "0", "--listen", "127.0.0.1:0", "--peer", &peer];
    let mut demo = Demo::open(&arguments, &folder.path().join("unused.png"));
    sleep(Duration::from_secs(2));
    assert!(demo.0.as_mut().unwrap().try_wait().unwrap().is_none(), "the window closed by itself");
    xdotool("key Escape");
    assert_eq!(demo.end().status.code(), Some(1));
}
