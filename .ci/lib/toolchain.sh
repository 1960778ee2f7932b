# Sourced by the steps that build for another system. It puts a Rust with the other targets in `$cross_rust`.
# That and the builds lie outside the checkout, so that a fresh clone reuses them.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/quadrille
cross_rust=$cache/rust

# From conda-forge, as rustup cannot download on a machine that reaches only package registries.
if [ ! -x "$cross_rust/bin/rustc" ]; then
    command -v micromamba >/dev/null || { echo "this step needs micromamba, to install Rust for other systems" >&2 && exit 1; }
    version=1.96.0
    micromamba create -q -y -p "$cross_rust" -c conda-forge rust=$version rust-src=$version \
        rust-std-wasm32-unknown-unknown=$version rust-std-aarch64-apple-darwin=$version
fi

# Options for cargo that keep a build short and small.
unoptimized=(--config profile.dev.opt-level=0 --config profile.dev.debug=false --config profile.dev.incremental=false)
