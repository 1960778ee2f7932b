//! The programs in the README and the tutorial are the examples that cargo compiles.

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
