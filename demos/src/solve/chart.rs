//! A search's result as a plain map, which needs no window: the way that it found, or else the cells that it reached.

use quadrille::{Collider, Picture, Solid, SolverReport, prelude::*};

use crate::{Failure, platformer};

/// Red, green and blue.
type Paint = u32;

const AIR: Paint = 0x14_1b_2d;
const REACHED: Paint = 0x1f_5f_8b;
const WALL: Paint = 0x8b_93_a7;
const LADDER: Paint = 0xa1_6d_3a;
const DANGER: Paint = 0xef_44_44;
const LIFT: Paint = 0xc0_84_fc;
const COIN: Paint = 0xfd_e0_47;
const DOOR: Paint = 0x4a_de_80;
const HERO: Paint = 0xff_ff_ff;

const MAX_PIXELS_A_CELL: i32 = 16;
/// Cells are drawn smaller to fit this, down to a pixel each.
const MAX_SIDE: i32 = 4096;

/// A level that a player was in.
struct Visit {
    /// A game that has just begun that level.
    game: Game,
    /// The hero's middle in each tick of the way.
    trail: Vec<Vec2>,
}

impl Visit {
    fn size(&self) -> IVec2 {
        self.game.resources().get::<TileMap>().size()
    }
}

/// The levels stand one below another, a cell apart.
pub(super) fn draw(report: &SolverReport, build: impl Fn() -> Game) -> Result<Picture, Failure> {
    let visits = list_visits(report, build);
    let cells = visits
        .iter()
        .fold(ivec2(1, -1), |all, visit| ivec2(all.x.max(visit.size().x), all.y + 1 + visit.size().y));
    let scale = (MAX_SIDE / cells.max_element()).clamp(1, MAX_PIXELS_A_CELL);
    let size = (cells * scale).min(IVec2::splat(Picture::MAX_SIDE as i32));
    let mut sheet = Sheet {
        size,
        scale: scale as f32,
        top: 0.0,
        rgba: vec![[0, 0, 0, 255]; size.element_product() as usize],
    };
    for visit in &visits {
        draw_tiles(&mut sheet, report, &visit.game);
        draw_bodies(&mut sheet, &visit.game);
        visit.trail.iter().for_each(|point| sheet.fill(*point - 0.1, Vec2::splat(0.2), HERO));
        sheet.top += visit.size().y as f32 + 1.0;
    }
    Ok(Picture::from_rgba(size.x as u32, size.y as u32, sheet.rgba.into_flattened())?)
}

fn list_visits(report: &SolverReport, build: impl Fn() -> Game) -> Vec<Visit> {
    let level_id = |game: &Game| game.resources().get::<CurrentLevel>().level().id().to_owned();
    let mut played = build();
    let (first, project) = (level_id(&played), played.resources().get::<CurrentLevel>().project().clone());
    let mut way = Vec::new();
    for inputs in report.solution().into_iter().flat_map(|solution| solution.steps()) {
        played.step(inputs);
        let mut heroes = played.world().query::<&Body>().with::<&platformer::Hero>();
        way.extend(heroes.iter().map(|hero| (level_id(&played), hero.center().to_vec2())));
    }
    let visit = |level: &Level| {
        let mut game = build();
        if level.id() != first {
            game.edit(|tick| _ = tick.resources.get_mut::<CurrentLevel>().go_to(level.id()));
            game.step(&[]);
        }
        let trail: Vec<_> = way.iter().filter(|(id, _)| id == level.id()).map(|(_, point)| *point).collect();
        let was_visited = match report.solution() {
            Some(_) => !trail.is_empty(),
            None => all_cells(level.size().as_ivec2()).any(|cell| report.has_reached(&game, cell)),
        };
        (was_visited || level.id() == first).then_some(Visit { game, trail })
    };
    project.levels().iter().filter_map(visit).collect()
}

fn all_cells(size: IVec2) -> impl Iterator<Item = IVec2> {
    Bounds::new(Position::default(), size.as_vec2()).cells()
}

fn draw_tiles(sheet: &mut Sheet, report: &SolverReport, game: &Game) {
    let map = game.resources().get::<TileMap>();
    for cell in all_cells(map.size()) {
        let (corner, tile) = (cell.as_vec2(), map.get(cell));
        let is_marked = report.solution().is_none() && report.has_reached(game, cell);
        sheet.fill(corner, Vec2::ONE, if is_marked { REACHED } else { AIR });
        match tile.shape() {
            Shape::Solid => sheet.fill(corner, Vec2::ONE, WALL),
            Shape::OneWay => sheet.fill(corner, vec2(1.0, 0.25), WALL),
            Shape::Ladder => sheet.fill(corner + vec2(0.375, 0.0), vec2(0.25, 1.0), LADDER),
            Shape::Slope(slope) => {
                let [left, right] = slope.heights();
                for x in (0..8).map(|step| step as f32 / 8.0) {
                    let height = left + (right - left) * (x + 1.0 / 16.0);
                    sheet.fill(corner + vec2(x, 1.0 - height), vec2(0.125, height), WALL);
                }
            }
            _ => {}
        }
        if platformer::is_harmful(tile) {
            sheet.fill(corner + vec2(0.125, 0.625), vec2(0.75, 0.375), DANGER);
        }
    }
}

fn draw_bodies(sheet: &mut Sheet, game: &Game) {
    let mut paint = |body: &Body, paint| sheet.fill(body.bounds().min().to_vec2(), body.size(), paint);
    let world = game.world();
    world.query::<&Body>().with::<&Solid>().iter().for_each(|body| paint(body, LIFT));
    // Whatever else the hero can meet is a danger. The next lines paint over the rest.
    world.query::<&Body>().with::<&Collider>().iter().for_each(|body| paint(body, DANGER));
    world.query::<&Body>().with::<&platformer::Coin>().iter().for_each(|body| paint(body, COIN));
    world.query::<&Body>().with::<&platformer::Door>().iter().for_each(|body| paint(body, DOOR));
    world.query::<&Body>().with::<&platformer::Hero>().iter().for_each(|body| paint(body, HERO));
}

struct Sheet {
    size: IVec2,
    /// Pixels to a cell.
    scale: f32,
    /// Where the level being drawn begins, in cells.
    top: f32,
    rgba: Vec<[u8; 4]>,
}

impl Sheet {
    /// Fills a rectangle that is given in cells, with at least a pixel.
    fn fill(&mut self, corner: Vec2, size: Vec2, paint: Paint) {
        let pixel = |point: Vec2| ((point + Vec2::Y * self.top) * self.scale).round().as_ivec2();
        let min = pixel(corner);
        let max = pixel(corner + size).max(min + 1).min(self.size);
        for y in min.y.max(0)..max.y {
            for x in min.x.max(0)..max.x {
                self.rgba[(y * self.size.x + x) as usize] = (paint << 8 | 0xff).to_be_bytes();
            }
        }
    }
}
