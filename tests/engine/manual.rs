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
