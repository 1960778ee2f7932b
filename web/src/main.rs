//! Builds a Quadrille or macroquad game into a folder that is ready to host.

mod cargo;
mod serve;
mod shrink;
mod site;

use std::{path::PathBuf, process::ExitCode};

use clap::Parser;

use crate::site::Site;

/// Builds the game in this folder for the web, into a folder that any static host can serve.
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// Where to put it
    #[arg(long, value_name = "FOLDER", default_value = "dist")]
    out: PathBuf,
    /// Then serve it on 127.0.0.1, until Ctrl+C. Port 0 takes any free one
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "8000")]
    serve: Option<u16>,
    #[command(flatten, next_help_heading = "What to build, as for cargo")]
    build: cargo::Build,
}

fn run(cli: &Cli) -> anyhow::Result<()> {
    // What can be refused at once is, before a build that may take minutes.
    site::check_replaceable(&cli.out)?;
    let server = cli.serve.map(serve::listen).transpose()?;
    let program = cli.build.find_program()?;
    let mut site = Site::around(&program)?;
    site.add_game(cli.build.compile(&program)?)?;
    site.write(&cli.out)?;
    eprintln!("Wrote {} to {} ({} kB)", program.name, cli.out.display(), site.bytes() / 1000);
    server.map_or(Ok(()), |server| serve::run(&server, &site))
}

fn main() -> ExitCode {
    match run(&Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
