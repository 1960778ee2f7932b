//! Players, pets and a lift at random speeds in random worlds.

use quadrille::{LevelTransition, Rng};

use super::*;

/// Three by three rooms, with walls strewn so thickly that many pockets are sealed.
struct Maze {
    side: IVec2,
    walls: Vec<bool>,
    /// The cells that can be reached from the start.
    open: Vec<bool>,
}

impl Maze {
    fn new(rng: &mut Rng) -> Self {
        let side = ivec2(rng.int(5..10), rng.int(5..10));
        let cells = (9 * side.x * side.y) as usize;
        let mut maze =
            Self { side, walls: (0..cells).map(|_| rng.chance(0.25)).collect(), open: vec![false; cells] };
        let start = side + 2;
        for cell in Bounds::new(start.as_vec2().into(), vec2(2.0, 2.0)).cells() {
            let index = maze.index(cell).unwrap();
            maze.walls[index] = false;
        }
        let mut queue = vec![start];
        while let Some(cell) = queue.pop() {
            if let Some(index) = maze.index(cell).filter(|index| !maze.walls[*index] && !maze.open[*index]) {
                maze.open[index] = true;
                queue.extend([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell + step));
            }
        }
        maze
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(3 * self.side).all();
        is_inside.then_some((cell.y * 3 * self.side.x + cell.x) as usize)
    }

    fn project(&self) -> Project {
        let rooms = [4, 0, 1, 2, 3, 5, 6, 7, 8].map(|number| {
            let corner = ivec2(number % 3, number / 3) * self.side;
            let letter = |x, y| if self.walls[self.index(corner + ivec2(x, y)).unwrap()] { '#' } else { '.' };
            let row = |y| (0..self.side.x).map(|x| letter(x, y)).chain([' ']).collect::<String>();
            (number.to_string(), corner, (0..self.side.y).map(row).collect::<String>())
        });
        world(&rooms.each_ref().map(|(name, corner, rows)| (&**name, corner.to_array(), &**rows)))
    }
}

#[test]
fn in_random_worlds_nobody_passes_a_wall_or_is_left_outside_and_no_crossing_flickers() {
    let mut crossings = 0;
    for seed in 0..20 {
        let mut rng = Rng::new(seed);
        let maze = Maze::new(&mut rng);
        let rate = TickRate::new(*rng.pick(&[20, 30, 60, 144]).unwrap()).unwrap();
        let fade = LevelTransition::fade(if rng.chance(0.3) { 0.1 } else { 0.0 });
        let mut game = Game::builder()
            .rate(rate)
            .build(Levels::new(maze.project()).walk_into_neighbors().transition(fade));
        let mut bodies = Vec::new();
        let players = rng.int(1..5) as usize;
        for number in 0..players + 2 {
            let size = [rng.float(0.3..0.95), rng.float(0.3..0.95)];
            let body = at(3.0, 3.0).sized(size[0], size[1]);
            bodies.push(if number < players {
                player(&mut game, number, body)
            } else {
                game.spawn((body, Carried::default()))
            });
        }
        let lift = game.spawn((at(3.0, 3.5).sized(0.9, 0.5), Solid::ONE_WAY, Carried::default()));
        bodies.push(lift);

        // Each keeps to one direction for a third of a second, so that only a fault can take a room back within it.
        let mut speeds = vec![Vec2::ZERO; bodies.len()];
        let mut entered = Vec::new();
        for tick in 0..rate.ticks(4.0) {
            if tick % rate.ticks(0.33) == 0 {
                let top = *rng.pick(&[8.0, 40.0, 300.0]).unwrap();
                speeds.fill_with(|| vec2(rng.float(-top..top), rng.float(-top..top)));
                speeds[bodies.len() - 1] = vec2(0.0, rng.float(-6.0..0.0));
                entered = vec![room(&game)];
            }
            game.edit(|tick| {
                for (entity, speed) in bodies.iter().zip(&speeds) {
                    tick.world.get::<&mut Body>(*entity).unwrap().set_speed(*speed);
                }
            });
            game.tick();

            let corner = game.resources().get::<CurrentLevel>().level().world_position() / 16;
            for entity in &bodies {
                let is_fine = |cell: IVec2| {
                    cell.cmpge(IVec2::ZERO).all()
                        && cell.cmplt(maze.side).all()
                        && maze.open[maze.index(corner + cell).unwrap()]
                };
                let body = body(&game, *entity);
                assert!(
                    body.bounds().cells().all(is_fine),
                    "seed {seed}, tick {tick}: {body:?} in {}",
                    room(&game)
                );
            }
            if entered.last() != Some(&room(&game)) {
                entered.push(room(&game));
                crossings += 1;
                let flickers = matches!(&entered[..], [.., a, b, c, d] if a == c && b == d);
                assert!(!flickers, "seed {seed}, tick {tick}: {entered:?}");
            }
        }
    }
    assert!(crossings > 50, "only {crossings} crossings");
}
