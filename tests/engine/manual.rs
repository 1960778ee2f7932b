//! What the manual says of the repository is so: its programs are the examples, its versions and folders the real ones.

use std::{collections::BTreeSet, fs, path::Path};

fn rust_blocks(page: &str) -> Vec<&str> {
    let blocks = page.split("```").skip(1).step_by(2).filter(|block| block.starts_with("rust"));
    blocks.map(|block| block.split_once('\n').unwrap().1).collect()
}

/// Without its opening comment.
fn program(source: &str) -> &str {
    source.split_once('\n').unwrap().1.trim_start()
}

#[test]
fn the_first_game_is_its_example_and_fits_on_a_screen() {
    let first_game = rust_blocks(include_str!("../../README.md"))[0];
    assert_eq!(first_game, program(include_str!("../../examples/first_game.rs")));
    assert!(first_game.lines().count() <= 40);
}

#[test]
fn the_tutorial_s_blocks_add_up_to_its_example() {
    let blocks = rust_blocks(include_str!("../../docs/tutorial.md"));
    assert_eq!(blocks.join("\n"), program(include_str!("../../examples/tutorial.rs")));
}

#[test]
fn a_dash_a_door_a_bubble_and_a_boss_each_take_at_most_15_lines() {
    let (movement, tweens) = (include_str!("../../docs/movement.md"), include_str!("../../docs/tweens.md"));
    let time = include_str!("../../docs/time.md");
    for (page, word) in [(movement, "dashing"), (tweens, "door"), (time, "bubble"), (tweens, "boss")] {
        let block = rust_blocks(page).into_iter().find(|block| block.contains(word)).unwrap();
        // The hidden lines are the example's test.
        assert!(block.lines().filter(|line| !line.starts_with('#')).count() <= 15, "{word}");
    }
}

#[test]
fn the_versions_to_pin_are_those_that_the_tests_run_on() {
    let page = include_str!("../../docs/determinism.md");
    let lock = include_str!("../../Cargo.lock").replace('\r', "");
    let locked = |name: &str| {
        lock.split("[[package]]\n")
            .filter(|package| package.starts_with(&format!("name = \"{name}\"\n")))
            .collect::<String>()
    };
    for name in ["hecs", "libm", "glam", "slotmap"] {
        let row =
            page.split_once(&format!("| `{name}` | ")).unwrap_or_else(|| panic!("{name} is not listed")).1;
        let version = row.split(' ').next().unwrap();
        assert!(locked(name).contains(&format!("version = \"{version}\"")), "{name} is not at {version}");
    }
}

#[test]
fn the_first_game_fills_its_window_at_the_usual_display_scales() {
    use quadrille::prelude::*;

    assert!(include_str!("../../examples/first_game.rs").contains("App::window("));
    let window = App::window("Hello");
    let size = ivec2(window.window_width, window.window_height).as_vec2();
    for dpi in [1.0, 1.25, 1.5, 2.0] {
        let mut camera = GameCamera::default();
        camera.set_window(size, dpi);
        assert_eq!(camera.viewport().view_to_window(camera.view.as_vec2()), size);
    }
    assert!(window.high_dpi);
}

#[test]
fn the_architecture_page_names_every_folder_of_the_engine() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = include_str!("../../docs/architecture.md");
    let folders = |path: &Path| {
        let paths = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.is_dir()).collect::<Vec<_>>()
    };
    let name = |path: &Path| path.file_name().unwrap().display().to_string();
    let mut in_tree = BTreeSet::new();
    for member in folders(root).iter().filter(|folder| folder.join("src/lib.rs").exists()) {
        if !["demos", "benches"].contains(&name(member).as_str()) {
            in_tree.extend(
                folders(&member.join("src"))
                    .iter()
                    .map(|room| format!("{}/src/{}/", name(member), name(room))),
            );
        }
    }
    let cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let in_page: BTreeSet<_> =
        cells.filter(|cell| cell.contains("/src/") && !cell.ends_with("/src/")).map(String::from).collect();
    assert_eq!(in_page, in_tree);
}

/// As GitHub makes an anchor of a heading.
fn anchors(page: &str) -> Vec<String> {
    let headings =
        page.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#').trim());
    let is_kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
    headings
        .map(|heading| heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect())
        .collect()
}

#[test]
fn every_link_of_the_manual_leads_somewhere_and_its_index_has_every_page() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let manual: Vec<_> = files.filter(|path| path.extension() == Some("md".as_ref())).collect();
    for page in manual.iter().chain(&[root.join("README.md"), root.join("CHANGELOG.md")]) {
        let text = fs::read_to_string(page).unwrap();
        let prose = text.split("```").step_by(2);
        let links =
            prose.flat_map(|part| part.split("](").skip(1)).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).contains(&anchor.into());
            assert!(target.exists() && (anchor.is_empty() || has_anchor()), "{}: {link}", page.display());
        }
    }
    let index = include_str!("../../docs/README.md");
    for name in manual.iter().map(|page| page.file_name().unwrap().display().to_string()) {
        assert!(name == "README.md" || index.contains(&format!("({name}")), "the index lacks {name}");
    }
}
