//! What the tool refuses before it compiles anything. The browser's tests are the `.test.js` files beside this one.

use std::{fs, net::TcpListener, path::Path, process::Command};

use tempfile::TempDir;

fn write(folder: &Path, name: &str, text: &str) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), text).unwrap();
}

/// A package with this at the end of its manifest, beside a stand-in for miniquad.
fn package(manifest: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let head = |name| format!("[package]\nname = '{name}'\nedition = '2024'\n");
    write(folder.path(), "Cargo.toml", &(head("game") + manifest));
    write(folder.path(), "src/main.rs", "fn main() {}");
    write(folder.path(), "miniquad/Cargo.toml", &head("miniquad"));
    write(folder.path(), "miniquad/src/lib.rs", "");
    write(folder.path(), "miniquad/js/gl.js", "");
    folder
}

fn game(settings: &str) -> TempDir {
    package(&format!("[dependencies]\nminiquad.path = 'miniquad'\n[package.metadata.web]\n{settings}"))
}

#[track_caller]
fn assert_refuses(folder: &TempDir, flags: &[&str], cause: &str) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_quadrille-web")).args(flags).current_dir(folder).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(cause), "{message}");
    assert!(!folder.path().join("dist").exists());
}

#[test]
fn a_folder_of_other_files_is_not_overwritten() {
    let folder = game("");
    write(folder.path(), "site/index.html", "mine");
    assert_refuses(&folder, &["--out", "site"], "site has files in it");
    assert_eq!(fs::read_to_string(folder.path().join("site/index.html")).unwrap(), "mine");
}

#[test]
fn an_unclear_choice_lists_the_choices() {
    let folder = game("");
    write(folder.path(), "src/bin/editor.rs", "");
    write(folder.path(), "examples/tiny.rs", "");
    assert_refuses(&folder, &[], "--bin editor, --bin game, --example tiny");
    assert_refuses(&folder, &["--example", "game"], "--example tiny");
    assert_refuses(&folder, &["--package", "gmae"], "one of: game");
}

#[test]
fn wrong_settings_are_named() {
    assert_refuses(&game("asets = []"), &[], "unknown field `asets`");
    assert_refuses(&game("assets = ['art']"), &[], "assets \"art\"");
    assert_refuses(&game("assets = ['../art']"), &[], "inside the package");
    assert_refuses(&game("assets = ['.']"), &[], "inside the package");
    assert_refuses(&game("page = 'mine.html'"), &[], "mine.html");
}

#[test]
fn a_folder_with_no_game_says_so() {
    assert_refuses(&tempfile::tempdir().unwrap(), &[], "Cargo.toml");
    assert_refuses(&package(""), &[], "does not depend on macroquad");
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    assert_refuses(&game(""), &["--serve", &port], &format!("port {port}"));
}
