//! Making a module's download smaller, without changing what it does.

mod constants;
mod functions;

/// It also drops the functions' names, and writes each number at its shortest.
pub(crate) fn shrink(wasm: &[u8]) -> anyhow::Result<Vec<u8>> {
    constants::share(&functions::merge(functions::sort(wasm)?)?)
}
