//! How the cost of loading and of drawing a level grows with its size.

use std::{env, error::Error, fs, path::Path, process::Command, time::Instant};

use quadrille::{DrawList, prelude::*};
use serde_json::{Value, json};

use crate::outcome::{markdown, median};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// LDtk's largest sample has 2.4 MB and 25,958 tiles. Each workload starts just above that.
const SAMPLE_TILES: usize = 32 * 1024;
const MULTIPLES: [usize; 4] = [1, 2, 5, 10];
const ROUNDS: usize = 7;

/// The `levels` command's flags.
#[derive(clap::Args, Clone, Debug)]
pub struct LevelsArgs {
    /// Only loads this file, and prints its tiles, the milliseconds, and the megabytes that the peak of memory rose by
    #[arg(long, value_name = "FILE")]
    load: Option<std::path::PathBuf>,
}

/// The tables of loading and of drawing, in Markdown.
///
/// # Errors
/// If a level cannot be written, or does not load or draw in full.
pub fn levels(args: &LevelsArgs) -> Result<String> {
    if let Some(file) = &args.load {
        let (before, start) = (peak_megabytes(), Instant::now());
        let project = Project::load(&Disk, file)?;
        let (millis, tiles) =
            (start.elapsed().as_secs_f64() * 1e3, project.levels().iter().map(Level::tile_count));
        return Ok(format!("{} {millis:.3} {:.3}", tiles.sum::<usize>(), peak_megabytes() - before));
    }
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("tiles.png"), Picture::from_rgba(256, 256, vec![255; 1 << 18])?.to_png())?;
    Ok(loading(folder.path())? + "\n" + &drawing(folder.path())?)
}

/// Only Linux says, and elsewhere it is NaN.
fn peak_megabytes() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
    kilobytes.unwrap_or(f64::NAN) * 1024.0 / 1e6
}

/// Each load has a process of its own, whose peak of memory is then that load's.
fn load_apart(file: &Path, tiles: usize) -> Result<[f64; 2]> {
    let output = Command::new(env::current_exe()?).args(["levels", "--load"]).arg(file).output()?;
    let numbers: Vec<f64> = str::from_utf8(&output.stdout)?.split_whitespace().flat_map(str::parse).collect();
    match numbers[..] {
        [found, millis, megabytes] if found == tiles as f64 => Ok([millis, megabytes]),
        _ => Err(format!("{} did not load in full: {output:?}", file.display()).into()),
    }
}

fn loading(folder: &Path) -> Result<String> {
    let mut cases = Vec::new();
    for format in ["ldtk", "tmx", "tmj"] {
        for multiple in MULTIPLES {
            let (file, tiles) = (folder.join(format!("{multiple}.{format}")), multiple * SAMPLE_TILES);
            let write = match format {
                "ldtk" => ldtk,
                "tmx" => tmx,
                _ => tmj,
            };
            fs::write(&file, write(256, tiles / 256))?;
            cases.push((format, file, tiles, Vec::new()));
        }
    }
    for _ in 0..ROUNDS {
        for (_, file, tiles, results) in &mut cases {
            results.push(load_apart(file, *tiles)?);
        }
    }
    let mut rows = vec![
        ["Loading", "Tiles", "File, MB", "ms", "ns a tile", "Peak MB", "Bytes a tile"]
            .map(String::from)
            .to_vec(),
    ];
    for (format, file, tiles, results) in cases {
        let [millis, peak] = [0, 1].map(|at| median(results.iter().map(|result| result[at])));
        let each = |millions: f64| format!("{:.0}", millions * 1e6 / tiles as f64);
        let size = format!("{:.1}", fs::metadata(file)?.len() as f64 / 1e6);
        rows.push(vec![
            format!("`.{format}`"),
            tiles.to_string(),
            size,
            format!("{millis:.1}"),
            each(millis),
            format!("{peak:.1}"),
            each(peak),
        ]);
    }
    Ok(markdown(&rows))
}

/// Builds each frame's quads, with the camera somewhere else each time.
fn drawing(folder: &Path) -> Result<String> {
    const FRAMES: u32 = 200;
    let mut cases = Vec::new();
    for side in [64, 512, 4096] {
        let file = folder.join("drawn.tmx");
        fs::write(&file, tmx(side, side))?;
        let loaded = load_apart(&file, side * side)?;
        let game = Game::new(Levels::new(Project::load(&Disk, &file)?));
        game.cosmetics().get_mut::<GameCamera>().view = uvec2(640, 360);
        cases.push((side, loaded, game, DrawList::default(), Vec::new()));
    }
    for _ in 0..3 * ROUNDS {
        for (side, _, game, list, times) in &mut cases {
            let start = Instant::now();
            for frame in 0..FRAMES {
                let corner = (frame as usize * 37 % (*side - 44)) as f32;
                game.cosmetics().get_mut::<GameCamera>().look_at(Vec2::splat(corner + 22.3));
                list.build(game);
            }
            times.push(start.elapsed().as_secs_f64() * 1e6 / f64::from(FRAMES));
        }
    }
    let mut rows = vec![
        ["Drawing 640 x 360", "Load, ms", "Peak MB", "Quads", "us a frame", "Ratio"]
            .map(String::from)
            .to_vec(),
    ];
    for (side, [millis, peak], _, list, times) in &cases {
        let quads = list.quads().count();
        if quads < 40 * 23 {
            return Err(format!("only {quads} quads fill the view of the level of {side} x {side}").into());
        }
        let ratio = median(times.iter().zip(&cases[0].4).map(|(own, smallest)| own / smallest));
        let micros = format!("{:.1}", median(times.iter().copied()));
        rows.push(vec![
            format!("{side} x {side}"),
            format!("{millis:.0}"),
            format!("{peak:.0}"),
            quads.to_string(),
            micros,
            format!("{ratio:.2}x"),
        ]);
    }
    Ok(markdown(&rows))
}

fn tile_at(index: usize) -> usize {
    index * 31 % 251
}

fn csv(cells: usize) -> String {
    let mut csv: String = (0..cells).map(|at| format!("{},", tile_at(at) + 1)).collect();
    csv.pop();
    csv
}

fn tmx(width: usize, height: usize) -> String {
    let (size, cells) = (format!(r#"width="{width}" height="{height}""#), csv(width * height));
    format!(
        r#"<map orientation="orthogonal" {size} tilewidth="16" tileheight="16">
        <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>
        <layer name="Ground" {size}><data encoding="csv">{cells}</data></layer></map>"#
    )
}

fn tmj(width: usize, height: usize) -> String {
    let (size, cells) = (format!(r#""width": {width}, "height": {height}"#), csv(width * height));
    format!(
        r#"{{"orientation": "orthogonal", {size}, "tilewidth": 16, "tileheight": 16,
        "tilesets": [{{"firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "tiles.png"}}],
        "layers": [{{"type": "tilelayer", "name": "Ground", {size}, "data": [{cells}]}}]}}"#
    )
}

/// As many tiles as that, in levels of 32 x 32 with an auto-layer each.
fn ldtk(width: usize, height: usize) -> String {
    let tile = |at: usize| {
        let id = tile_at(at);
        json!({"px": [at % 32 * 16, at / 32 * 16], "src": [id % 16 * 16, id / 16 * 16], "f": 0, "t": id, "d": [14, at], "a": 1})
    };
    let layer = json!({"__identifier": "Collisions", "__type": "IntGrid", "__cWid": 32, "__cHei": 32, "__gridSize": 16,
        "__opacity": 1, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "__tilesetDefUid": 2, "layerDefUid": 1,
        "intGridCsv": vec![1; 1024], "autoLayerTiles": Value::from_iter((0..1024).map(tile)), "gridTiles": [], "entityInstances": []});
    let levels = (0..width * height / 1024).map(|at| {
        json!({"identifier": format!("Level_{at}"), "uid": at, "worldX": at * 512, "worldY": 0, "pxWid": 512, "pxHei": 512,
            "fieldInstances": [], "__neighbours": [], "layerInstances": [layer]})
    });
    let tileset = json!({"uid": 2, "identifier": "Tiles", "relPath": "tiles.png", "pxWid": 256, "pxHei": 256, "tileGridSize": 16});
    let defs = json!({"layers": [{"uid": 1, "intGridValues": [{"value": 1, "color": "#000000"}]}], "tilesets": [tileset], "entities": []});
    json!({"jsonVersion": "1.5.3", "defs": defs, "levels": Value::from_iter(levels)})
        .to_string()
        .replace(',', ", ")
}
