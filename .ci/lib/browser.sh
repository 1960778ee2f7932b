# Sourced by the steps that need a browser. It defines `in_browser TEST_FILE`.
# Builds the tool with the features that `cargo test` used, so it is usually there already.
cargo test -q --no-run --test tool
export QUADRILLE_WEB=$PWD/target/debug/quadrille-web
[ -d web/tests/node_modules ] || (cd web/tests && npm install --no-audit --no-fund --silent)

# A Rust of its own, unless the usual one has the target.
wasm_path=$PATH
if [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]; then
    source .ci/lib/toolchain.sh
    wasm_path=$cross_rust/bin:$PATH
fi

in_browser() {
    # A folder of its own, as a second compiler would otherwise rebuild the first one's macros.
    PATH=$wasm_path CARGO_TARGET_DIR=$PWD/target/web/build xvfb-run -a node --test-reporter=spec "$1"
}
