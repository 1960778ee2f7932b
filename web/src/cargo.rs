//! Asking cargo which program is meant and where its scripts are, and having it compiled.

use std::{
    collections::BTreeSet,
    env, fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{DependencyKind, Message, Metadata, MetadataCommand, Package, Target};
use serde::Deserialize;

use crate::shrink::shrink;

const TARGET: &str = "wasm32-unknown-unknown";
/// The profile for a small download, given here so that no game has to declare it.
const SMALL: [&str; 7] = [
    "--profile=small-web",
    "--config=profile.small-web.inherits='release'",
    "--config=profile.small-web.opt-level='s'",
    // Its loops over groups of bodies are slow unless they are unrolled.
    "--config=profile.small-web.package.quadrille-physics.opt-level=3",
    "--config=profile.small-web.lto=true",
    "--config=profile.small-web.codegen-units=1",
    // `shrink` needs the functions' names, and then drops them.
    "--config=profile.small-web.strip='debuginfo'",
];
/// They come after [`SMALL`], and so take the place of its levels.
const SMALLEST: [&str; 2] = [
    "--config=profile.small-web.opt-level='z'",
    "--config=profile.small-web.package.quadrille-physics.opt-level='s'",
];
/// macroquad's audio, and older plugins, declare the page's functions in a way that stopped linking in Rust 1.96.
const IMPORT_FROM_THE_PAGE: &str = "-Clink-arg=--import-undefined";
/// Every current browser has it. As `build.rustflags` it adds to a game's own, and never hides them.
const SIMD: &str = "--config=build.rustflags=['-Ctarget-feature=+simd128']";
/// The JavaScript halves of macroquad's crates. Each must be of the very version that was linked.
const SCRIPTS: [(&str, &str); 2] = [("miniquad", "js/gl.js"), ("quad-snd", "js/audio.js")];

#[derive(clap::Args)]
pub(crate) struct Build {
    /// The package, in a workspace
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// The binary, if there are several
    #[arg(long, value_name = "NAME", conflicts_with = "example")]
    bin: Option<String>,
    /// An example, in place of a binary
    #[arg(long, value_name = "NAME")]
    example: Option<String>,
    /// Features to turn on
    #[arg(short = 'F', long, value_name = "LIST")]
    features: Vec<String>,
    /// Leave the default features off
    #[arg(long)]
    no_default_features: bool,
    /// A cargo profile: `dev` builds sooner and `release` runs faster [default: the smallest download]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
}

/// `[package.metadata.web]`. Paths start from the package's folder.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub(crate) title: Option<String>,
    pub(crate) page: Option<PathBuf>,
    pub(crate) assets: Vec<PathBuf>,
    smallest: bool,
}

/// A binary or an example, and what goes with it.
pub(crate) struct Program {
    pub(crate) name: String,
    pub(crate) package: String,
    pub(crate) folder: PathBuf,
    pub(crate) settings: Settings,
    pub(crate) scripts: Vec<PathBuf>,
}

impl Build {
    pub(crate) fn find_program(&self) -> Result<Program> {
        let metadata = MetadataCommand::parse(self.cargo(&[
            "metadata",
            "--format-version=1",
            "--filter-platform",
            TARGET,
        ])?)?;
        let package = self.package(&metadata)?;
        let settings = Option::<Settings>::deserialize(&package.metadata["web"])
            .with_context(|| format!("[package.metadata.web] in {}", package.manifest_path))?;
        Ok(Program {
            name: self.target(package)?.name.clone(),
            package: package.name.to_string(),
            folder: package.manifest_path.with_file_name("").into(),
            settings: settings.unwrap_or_default(),
            scripts: scripts(&metadata, package)?,
        })
    }

    /// Returns the WebAssembly module.
    pub(crate) fn compile(&self, program: &Program) -> Result<Vec<u8>> {
        let kind = if self.example.is_some() { "--example" } else { "--bin" };
        let mut arguments = vec!["rustc", "--package", &program.package, kind, &program.name];
        arguments.extend(self.profile.as_ref().map_or(SMALL.to_vec(), |name| vec!["--profile", name]));
        let is_small = self.profile.is_none();
        if is_small && program.settings.smallest {
            arguments.extend(SMALLEST);
        }
        arguments.extend([SIMD, "--message-format=json-render-diagnostics", "--target", TARGET]);
        arguments.extend(["--", IMPORT_FROM_THE_PAGE]);
        let messages = self.cargo(&arguments)?;
        let mut built = Message::parse_stream(messages.as_bytes()).filter_map(|message| match message {
            Ok(Message::CompilerArtifact(artifact)) => artifact.executable,
            _ => None,
        });
        let path =
            built.find(|path| path.extension() == Some("wasm")).context("cargo built no .wasm file")?;
        let wasm = fs::read(&path).context(path.clone())?;
        if is_small { shrink(&wasm).context(path) } else { Ok(wasm) }
    }

    /// Runs cargo with these arguments and the features, and returns its stdout.
    fn cargo(&self, arguments: &[&str]) -> Result<String> {
        let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        command.arg(arguments[0]).stderr(Stdio::inherit());
        command.args(self.features.iter().map(|list| format!("--features={list}")));
        command.args(self.no_default_features.then_some("--no-default-features"));
        // Last, as they may end with those for rustc.
        command.args(&arguments[1..]);
        let output = command.output().context("cargo could not be run")?;
        ensure!(output.status.success(), "`cargo {}` failed", arguments[0]);
        Ok(String::from_utf8(output.stdout)?)
    }

    fn package<'a>(&self, metadata: &'a Metadata) -> Result<&'a Package> {
        let members = metadata.workspace_packages();
        let found = match (&self.package, &members[..]) {
            (Some(name), _) => members.iter().copied().find(|package| package.name == name),
            (None, [only]) => Some(*only),
            (None, _) => metadata.root_package(),
        };
        let names: Vec<_> = members.iter().map(|package| package.name.as_str()).collect();
        found.with_context(|| format!("--package must name one of: {}", names.join(", ")))
    }

    fn target<'a>(&self, package: &'a Package) -> Result<&'a Target> {
        let of_kind =
            |target: &&Target| if self.example.is_some() { target.is_example() } else { target.is_bin() };
        let wanted = self.example.as_ref().or(self.bin.as_ref()).or(package.default_run.as_ref());
        let named = |target: &&Target| wanted.is_none_or(|name| *name == target.name);
        if let [only] = package.targets.iter().filter(of_kind).filter(named).collect::<Vec<_>>()[..] {
            return Ok(only);
        }
        let runnable = package.targets.iter().filter(|target| target.is_bin() || target.is_example());
        let choices: Vec<_> =
            runnable.map(|target| format!("--{} {}", target.kind[0], target.name)).collect();
        ensure!(!choices.is_empty(), "{} has no binary and no example", package.name);
        bail!("choose what to build of {}: {}", package.name, choices.join(", "))
    }
}

/// The [`SCRIPTS`] of the crates that a package depends on.
fn scripts(metadata: &Metadata, package: &Package) -> Result<Vec<PathBuf>> {
    let graph = metadata.resolve.as_ref().context("cargo listed no dependencies")?;
    let (mut used, mut unvisited) = (BTreeSet::new(), vec![&package.id]);
    while let Some(id) = unvisited.pop() {
        let linked = graph[id].deps.iter().filter(|dependency| {
            dependency.dep_kinds.iter().any(|used_as| used_as.kind != DependencyKind::Build)
        });
        unvisited.extend(linked.map(|dependency| &dependency.pkg).filter(|id| used.insert(*id)));
    }
    let found = SCRIPTS.map(|(name, script)| {
        let owner = used.iter().map(|id| &metadata[id]).find(|package| package.name == name)?;
        Some(owner.manifest_path.with_file_name(script).into())
    });
    ensure!(found[0].is_some(), "{} does not depend on macroquad, so it has no window to show", package.name);
    Ok(found.into_iter().flatten().collect())
}
