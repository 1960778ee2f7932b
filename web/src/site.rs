//! The files that make a game's page.

use std::{
    collections::BTreeMap,
    fs,
    path::{Component, Path},
};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::cargo::Program;

pub(crate) const PAGE: &str = "index.html";
const LOADER: &str = "loader.js";
const GAME: &str = "game.wasm";
const OWN_SCRIPTS: &str = concat!(include_str!("../page/sound.js"), include_str!("../page/start.js"));
/// The loader's first line, by which a folder is known to be an earlier build.
const MARK: &str =
    "// Made by quadrille-web. It includes scripts from miniquad's crates (MIT or Apache-2.0).\n";

/// Each file's bytes, by its path with forward slashes.
pub(crate) struct Site(BTreeMap<String, Vec<u8>>);

impl Site {
    /// Everything but the game itself.
    pub(crate) fn around(program: &Program) -> Result<Self> {
        let page = match &program.settings.page {
            Some(path) => read_text(&program.folder.join(path))?,
            None => include_str!("../page/index.html").into(),
        };
        let title = program.settings.title.as_ref().unwrap_or(&program.name);
        let page = page.replace("{{title}}", &title.replace('&', "&amp;").replace('<', "&lt;"));
        let scripts = program.scripts.iter().map(|path| read_text(path)).collect::<Result<Vec<_>>>()?;
        let loader = format!("{MARK}{}\n;\n{OWN_SCRIPTS}", scripts.join("\n;\n"));
        let mut site = Self([(PAGE.into(), page.into()), (LOADER.into(), loader.into())].into());
        for path in &program.settings.assets {
            site.add_assets(&program.folder, path).with_context(|| format!("assets {path:?}"))?;
        }
        Ok(site)
    }

    /// They keep their paths, so that the game loads them by the same names as on the desktop.
    fn add_assets(&mut self, folder: &Path, path: &Path) -> Result<()> {
        let parts: Vec<_> = path.components().filter(|part| *part != Component::CurDir).collect();
        let inside = !parts.is_empty() && parts.iter().all(|part| matches!(part, Component::Normal(_)));
        ensure!(inside, "it must be a file or a folder inside the package");
        let entries = WalkDir::new(folder.join(path)).follow_links(true).into_iter();
        for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let parts = entry.path().strip_prefix(folder)?.iter().map(|part| part.to_string_lossy());
                let name = parts.collect::<Vec<_>>().join("/");
                ensure!(![PAGE, LOADER, GAME].contains(&&*name), "the build has its own {name}");
                let bytes = fs::read(entry.path()).context(name.clone())?;
                self.0.insert(name, bytes);
            }
        }
        Ok(())
    }

    pub(crate) fn add_game(&mut self, wasm: Vec<u8>) -> Result<()> {
        const BINDGEN: &[u8] = b"__wbindgen_placeholder__";
        ensure!(
            !wasm.windows(BINDGEN.len()).any(|bytes| bytes == BINDGEN),
            "the game uses wasm-bindgen, which macroquad's loader cannot run. To see what brings it in: \
             cargo tree --target wasm32-unknown-unknown --invert wasm-bindgen"
        );
        // For the progress bar: a host that compresses does not tell how long the file is.
        let length = format!("quadrille.bytes = {};\n", wasm.len());
        self.0.entry(LOADER.into()).or_default().extend(length.bytes());
        self.0.insert(GAME.into(), wasm);
        Ok(())
    }

    pub(crate) fn file(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(Vec::as_slice)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    /// Other files in the folder stay. The loader goes first, so that an interrupted build can be replaced.
    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        let (loader, rest): (Vec<_>, Vec<_>) = self.0.iter().partition(|(name, _)| *name == LOADER);
        loader.into_iter().chain(rest).try_for_each(|(name, bytes)| {
            let path = folder.join(name);
            let written = fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, bytes));
            written.with_context(|| path.display().to_string())
        })
    }
}

/// Refuses a folder with someone else's files in it, which a build might overwrite.
pub(crate) fn check_replaceable(folder: &Path) -> Result<()> {
    if !folder.exists() || fs::read(folder.join(LOADER)).is_ok_and(|bytes| bytes.starts_with(MARK.as_bytes()))
    {
        return Ok(());
    }
    let entries = fs::read_dir(folder).with_context(|| folder.display().to_string())?;
    ensure!(
        entries.flatten().all(|entry| is_hidden(&entry.path())),
        "{} has files in it and is not an earlier build: choose another folder with --out",
        folder.display()
    );
    Ok(())
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| path.display().to_string())
}
