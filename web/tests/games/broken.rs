//! Loads an asset, and panics with its text.

// Linked for its panic hook.
use quadrille as _;

#[macroquad::main("Broken")]
async fn main() {
    panic!("{}", macroquad::file::load_string("assets/last words.txt").await.unwrap());
}
