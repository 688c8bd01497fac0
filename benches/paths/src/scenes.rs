//! Generated places to walk in, in metres.

use dramaturg_geometry::{Model, Point};
use dramaturg_navigation::Walker;
use fastrand::Rng;

const PERSON: Walker = Walker { radius: 0.3, height: 1.8, climb: 0.4, slope: 45.0 };
const STOREY: f64 = 3.0;
const THICK: f64 = 0.2;

pub struct Course {
    pub name: String,
    pub model: Model,
    pub walker: Walker,
}

impl Course {
    fn new(name: String) -> Self {
        Self { name, model: Model::default(), walker: PERSON }
    }

    fn block(&mut self, min: Point, max: Point) {
        self.model.add_box("block", min, max).expect("a box");
    }

    fn slab(&mut self, [x, z]: [f64; 2], [far_x, far_z]: [f64; 2], level: f64) {
        self.block([x, level - THICK, z], [far_x, level, far_z]);
    }

    /// A wall along Z at `at` on X, or the other way about.
    fn wall(&mut self, along_z: bool, at: f64, [from, to]: [f64; 2], level: f64) {
        let point = |across: f64, height: f64, along: f64| {
            if along_z { [across, height, along] } else { [along, height, across] }
        };
        self.block(
            point(at - THICK / 2.0, level, from),
            point(at + THICK / 2.0, level + STOREY - THICK, to),
        );
    }

    /// So that walls do not lie along either side's cells.
    pub fn turned(mut self, degrees: f64) -> Self {
        self.model.place(1.0, [degrees, 0.0, 0.0], [0.0; 3]).expect("a turn");
        Self { name: format!("{}, turned", self.name), ..self }
    }
}

/// Square storeys of furnished rooms with doors between most, and a flight of stairs along one side.
pub fn building(storeys: u32, rooms: u32) -> Course {
    const ROOM: f64 = 6.0;
    const DOOR: f64 = 1.4;
    const STEPS: u32 = 16;
    let mut course = Course::new(format!("building, {storeys} storeys of {} rooms", rooms * rooms));
    let mut random = Rng::with_seed(rooms.into());
    let side = f64::from(rooms) * ROOM;
    for storey in 0..storeys {
        let level = f64::from(storey) * STOREY;
        // A gallery runs along the side, with the stairs outside it between two landings.
        course.slab([0.0, -2.0], [side, side], level);
        course.slab([0.0, -4.0], [2.0, -2.0], level);
        course.slab([2.0 + 0.3 * f64::from(STEPS), -4.0], [9.0, -2.0], level);
        for step in (0..STEPS).filter(|_| storey + 1 < storeys).map(f64::from) {
            let tread = level + STOREY * (step + 1.0) / f64::from(STEPS);
            course.slab([2.0 + 0.3 * step, -4.0], [2.3 + 0.3 * step, -2.0], tread);
        }
        for (line, room) in (0..=rooms).flat_map(|line| (0..rooms).map(move |room| (line, room))) {
            let (at, from) = (f64::from(line) * ROOM, f64::from(room) * ROOM);
            for along_z in [false, true] {
                let outer = line == rooms || (line == 0 && along_z);
                if outer || (line > 0 && random.f64() < 0.25) {
                    course.wall(along_z, at, [from, from + ROOM], level);
                } else {
                    let door = from + 0.5 + random.f64() * (ROOM - DOOR - 1.0);
                    course.wall(along_z, at, [from, door], level);
                    course.wall(along_z, at, [door + DOOR, from + ROOM], level);
                }
            }
            if line < rooms {
                let [x, z] = [at, from].map(|wall| wall + 1.5 + random.f64() * 1.5);
                course.block(
                    [x, level, z],
                    [x + 0.5 + random.f64(), level + 0.9, z + 0.5 + random.f64()],
                );
            }
        }
    }
    course
}

/// A maze with one way between any two cells, in which a twentieth of the walls have then been taken down.
pub fn maze(cells: usize) -> Course {
    const CELL: f64 = 2.0;
    let mut course = Course::new(format!("maze, {cells} by {cells}"));
    let mut random = Rng::with_seed(cells as u64);
    course.slab([0.0; 2], [cells as f64 * CELL; 2], 0.0);
    let mut walls: Vec<_> = (1..cells)
        .flat_map(|line| (0..cells).flat_map(move |cell| [(false, line, cell), (true, line, cell)]))
        .collect();
    random.shuffle(&mut walls);
    let mut regions: Vec<usize> = (0..cells * cells).collect();
    for (along_z, line, cell) in walls {
        let [a, b] = [line - 1, line]
            .map(|line| regions[if along_z { cell * cells + line } else { line * cells + cell }]);
        if a != b {
            regions.iter_mut().filter(|region| **region == a).for_each(|region| *region = b);
        } else if random.f64() >= 0.05 {
            let from = cell as f64 * CELL;
            course.wall(
                along_z,
                line as f64 * CELL,
                [from - THICK / 2.0, from + CELL + THICK / 2.0],
                0.0,
            );
        }
    }
    course
}

/// An open hall with pillars at random, in which each corner sees a great many others.
pub fn hall(pillars: u32) -> Course {
    let mut course = Course::new(format!("hall, {pillars} pillars"));
    let mut random = Rng::with_seed(pillars.into());
    let side = f64::from(pillars).sqrt() * 5.0;
    course.slab([0.0; 2], [side; 2], 0.0);
    for _ in 0..pillars {
        let [x, z] = [(); 2].map(|()| random.f64() * (side - 1.0));
        course.block(
            [x, 0.0, z],
            [x + 0.4 + random.f64() * 0.6, STOREY, z + 0.4 + random.f64() * 0.6],
        );
    }
    course
}
