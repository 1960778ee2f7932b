use std::process::Command;

use crate::support::{BINARY, run, summary};

const DEMOS: [&str; 4] = ["platformer", "swarm --entities 300", "lab", "smoothing"];

fn closing_line(line: &str) -> serde_json::Value {
    summary(&run(line.split(' ')))
}

#[test]
fn the_platformer_ends_the_same_at_any_frame_rate() {
    let at = |fps: u32| closing_line(&format!("platformer --headless --ticks 1800 --fps {fps}"));
    let first = at(24);
    assert_eq!(first["tick"], 1800);
    assert_ne!(first["hero"], closing_line("platformer --headless --ticks 0")["hero"]);
    [60, 144, 240].into_iter().for_each(|fps| assert_eq!(at(fps), first, "at {fps} fps"));
}

#[test]
fn every_demo_stops_in_mid_frame_and_ends_the_same_at_any_speed() {
    for demo in DEMOS {
        let plain = closing_line(&format!("{demo} --headless --ticks 101"));
        assert_eq!(plain["tick"], 101);
        assert_eq!(closing_line(&format!("{demo} --headless --ticks 101 --speed 16 --fps 7")), plain);
        assert_ne!(closing_line(&format!("{demo} --headless --ticks 101 --seed 1")), plain);
        assert_eq!(closing_line(&format!("{demo} --headless --ticks 0"))["tick"], 0);
    }
}

#[test]
fn a_demo_with_no_hero_reports_none() {
    let swarm = closing_line("--headless swarm --entities 123");
    assert_eq!((&swarm["tick"], &swarm["entities"], swarm.get("hero")), (&600.into(), &123.into(), None));
}

#[test]
fn with_no_display_it_says_so_and_plays_the_platformer_headless() {
    let output = run([]);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("no display") && !said.contains("panic"), "{said}");
    assert_eq!(summary(&output), closing_line("platformer --headless --ticks 600"));
}

#[test]
fn help_lists_the_demos_and_the_flags() {
    let output = run(["--help"]);
    let help = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success());
    for word in
        "platformer swarm lab smoothing --seed --speed --ticks --screenshot --headless --fps".split(' ')
    {
        assert!(help.contains(word), "{word} is not in {help}");
    }
}

#[track_caller]
pub(crate) fn assert_fails<'a>(arguments: impl IntoIterator<Item = &'a str>, code: i32, naming: &str) {
    let output = run(arguments);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains(naming) && !said.contains("panicked"), "{naming} is not in: {said}");
    assert_eq!((output.status.code(), output.stdout.len()), (Some(code), 0), "{said}");
}

#[test]
fn a_wrong_command_line_exits_with_2_and_names_the_flag() {
    for (line, naming) in [
        ("tetris", "tetris"),
        ("--headless --screenshot a.png", "--screenshot"),
        ("--screenshot a.png lab --headless", "--screenshot"),
        ("platformer --headless --input player", "--input player"),
        ("--input robot", "--input"),
        ("--fps 30", "--headless"),
        ("inspect level.ldtk --record a.replay", "--record needs a game"),
        ("--screenshot a.png checksums", "--screenshot needs a game"),
        ("--headless --fps 0", "--fps"),
        ("--headless --fps inf", "--fps"),
        ("--speed NaN", "--speed"),
        ("--speed -1", "--speed"),
        ("--speed 17", "--speed"),
        ("--headless --speed 0", "--speed"),
        ("--ticks 1.5", "--ticks"),
        ("swarm --entities 4000001", "--entities"),
    ] {
        assert_fails(line.split(' '), 2, naming);
    }
}

#[test]
fn what_needs_a_window_fails_with_no_display() {
    assert_fails(["--screenshot", "a.png"], 1, "no display");
}

#[test]
fn a_bad_level_exits_with_1_and_names_the_file() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), include_bytes!("../../assets/platformer.ldtk"));
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    std::fs::write(path("cut.ldtk"), &whole[..whole.len() / 2]).unwrap();
    std::fs::write(path("artless.ldtk"), whole).unwrap();
    for (level, naming) in
        [("absent.ldtk", "absent.ldtk"), ("cut.ldtk", "cut.ldtk"), ("artless.ldtk", ".png")]
    {
        assert_fails(["platformer", "--headless", "--level", &path(level)], 1, naming);
    }
}

#[test]
fn output_that_nobody_reads_is_a_failure_and_no_panic() {
    for line in ["lab --headless --ticks 1", "inspect absent.tmx"] {
        let (_, pipe) = std::io::pipe().unwrap();
        let mut command = Command::new(BINARY);
        command.args(line.split(' ')).stdout(pipe.try_clone().unwrap()).stderr(pipe);
        assert_eq!(command.status().unwrap().code(), Some(1), "{line}");
    }
}

/// A name with no colon is no display's address, so Xlib tries no connection.
#[cfg(target_os = "linux")]
#[test]
fn a_window_that_fails_to_open_is_not_taken_for_no_display() {
    let output = std::process::Command::new(BINARY).env("DISPLAY", "nonsense").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && said.contains("panicked") && !said.contains("headless"), "{said}");
}
