//! Quadrille's demos. `--help` lists them.

fn main() -> std::process::ExitCode {
    quadrille_demos::main()
}
