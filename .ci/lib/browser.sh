# Sourced by the steps that need a browser. It defines `in_browser TEST_FILE`.
# Builds the tool with the features that `cargo test` used, so it is usually there already.
cargo test -q --no-run --test tool
export QUADRILLE_WEB=$PWD/target/debug/quadrille-web
[ -d web/tests/node_modules ] || (cd web/tests && npm install --no-audit --no-fund --silent)

# rustup cannot download on a machine that reaches only package registries. conda-forge has a matching pair.
wasm_rust=${WASM_RUST:-$PWD/target/web/rust}
if [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ] && [ ! -x "$wasm_rust/bin/rustc" ]; then
    if command -v micromamba >/dev/null; then
        micromamba create -q -y -p "$wasm_rust" -c conda-forge rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
    else
        rustup target add wasm32-unknown-unknown
    fi
fi

in_browser() {
    # A folder of its own, as a second compiler would otherwise rebuild the first one's macros.
    PATH=$wasm_rust/bin:$PATH CARGO_TARGET_DIR=$PWD/target/web/build node --test-reporter=spec "$1"
}
