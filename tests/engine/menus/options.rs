//! The example's title, dialogue and options.

use quadrille::{Audio, Fullscreen, PlayerOptions, Storage, prelude::*};

use super::{DEVICES, Device, Player};

#[allow(dead_code, reason = "its window is not opened")]
#[path = "../../../examples/menus.rs"]
mod example;

fn open_options(storage: &Storage, device: Device) -> Player {
    let mut player = Player::new(example::title(storage.clone()), device);
    player.press("Options");
    player
}

fn volume(player: &Player, bus: &str) -> f32 {
    player.runner.game().cosmetics().get::<Audio>().volume(bus)
}

#[test]
fn the_example_is_at_most_40_lines() {
    assert!(include_str!("../../../examples/menus.rs").lines().count() <= 40);
}

#[test]
fn each_device_gets_through_the_dialogue_and_back_to_the_title() {
    for device in DEVICES {
        let mut player = Player::new(example::title(Storage::in_memory()), device);
        player.press("Play");
        player.confirm();
        player.row("You are out late, Zoë.");
        player.confirm();
        player.wait(60);
        player.press("No");
        player.confirm();
        player.row("Then mind your head.");
        player.confirm();
        assert_eq!(player.focused(), "Play");
    }
}

#[test]
fn each_device_changes_the_options_and_they_apply_in_the_next_run() {
    for device in DEVICES {
        let storage = Storage::in_memory();
        let mut player = open_options(&storage, device);
        player.turn_down("Music");
        player.press("Fullscreen");
        player.press("Jump");
        player.tap(Key::J);
        assert_eq!([Audio::MUSIC, Audio::EFFECTS].map(|bus| volume(&player, bus)), [0.0, 1.0]);
        player.press("Back");
        player.row("Play");

        let mut player = Player::new(example::title(storage), device);
        let mut game = Game::new(Visuals);
        game.inputs().set(0, DeviceInput::default());
        let hero = game.spawn((Controller::player(0),));
        player.runner.scenes().replace(game);
        player.wait(2);
        let jumps = [Key::Space, Key::J].map(|key| {
            player.send(&[quadrille::DeviceEvent::Pressed(key.into())]);
            player.runner.game().world().get::<&Controller>(hero).unwrap().held(Button::Jump)
        });
        assert_eq!(jumps, [false, true], "{device:?}");
        assert_eq!(volume(&player, Audio::MUSIC), 0.0);
        assert_eq!(*player.runner.shared().get::<Fullscreen>(), Fullscreen(true));
    }
}

#[test]
fn a_change_is_saved_with_the_menu_still_open_and_a_reset_undoes_it() {
    let storage = Storage::in_memory();
    let mut player = open_options(&storage, Device::Mouse);
    player.turn_down("Volume");
    assert!(storage.list().unwrap().is_empty(), "not in every frame of a drag");
    player.wait(40);
    assert_eq!(open_options(&storage, Device::Mouse).row("Volume").value, "0%");
    player.press("Reset");
    player.wait(40);
    assert_eq!(volume(&player, Audio::MASTER), 1.0);
    assert_eq!(open_options(&storage, Device::Mouse).row("Volume").value, "100%");
}

#[test]
fn options_that_cannot_be_read_are_reported_and_kept_until_a_reset() {
    let storage = Storage::in_memory();
    storage.save("options", &String::from("something else")).unwrap();
    let mut player = open_options(&storage, Device::Keyboard);
    assert!(player.rows()[0].label.starts_with("The saved options were not read: "));
    player.press("Fullscreen");
    player.wait(40);
    assert_eq!(storage.load::<String>("options").unwrap().unwrap(), "something else");
    player.press("Reset");
    player.wait(40);
    assert_eq!(open_options(&storage, Device::Keyboard).rows()[0].label, "Volume");
}

#[test]
fn a_save_that_fails_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let mut player = open_options(&Storage::in_folder(folder.path().join("saves")), Device::Mouse);
    std::fs::write(folder.path().join("saves"), "a file is in the way").unwrap();
    player.press("Fullscreen");
    player.wait(40);
    assert!(player.rows().iter().any(|row| row.label.starts_with("Not saved: ")), "{:?}", player.rows());
}

#[test]
fn options_of_format_1_load_and_a_later_action_keeps_its_default() {
    let storage =
        Storage::in_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/fixtures/options-v1"));
    let options = PlayerOptions::new(storage).action("Jump", Button::Jump).action("Dash", Button::Dash);
    let mut player = Player::new(Game::new((Sounds::default(), options)), Device::Keyboard);
    player.runner.scenes().push(PlayerOptions::menu());
    player.wait(2);
    let values = ["Music", "Fullscreen", "Jump", "Dash"].map(|label| player.row(label).value);
    assert_eq!(values, ["80%", "On", "J, Pad South", "C, Left Shift, Pad East"]);
}
