//! Builds the twin, and talks to it.

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use dramaturg_geometry::Point;
use dramaturg_navigation::Walker;
use tempfile::TempDir;

use crate::scenes::Course;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/detour.cpp");

pub struct Program(TempDir);

pub struct Query {
    pub from: Point,
    pub to: Point,
    /// Of Detour's path as seen from above, if that is complete.
    pub length: Option<f64>,
}

pub struct Detour {
    pub polygons: f64,
    pub baking: f64,
    pub queries: Vec<Query>,
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Program {
    pub fn build() -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        let built = Command::new("c++")
            .args([
                "-std=c++17",
                "-O2",
                "-I/usr/include/recastnavigation",
                SOURCE,
                "-lRecast",
                "-lDetour",
                "-o",
            ])
            .arg(folder.path().join("detour"))
            .status();
        assert!(
            built.is_ok_and(|status| status.success()),
            "the twin needs Debian's g++ and librecast-dev"
        );
        Self(folder)
    }

    /// Has Recast bake a course with so many `cells` to the walker's radius, and Detour choose the queries.
    pub fn bake(&self, course: &Course, cells: f64, queries: usize) -> Detour {
        let mut command = Command::new(self.0.path().join("detour"));
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the twin starts");
        let output = BufReader::new(child.stdout.take().expect("piped"));
        let mut detour = Detour { polygons: 0.0, baking: 0.0, queries: Vec::new(), child, output };

        let Walker { radius, height, climb, slope } = course.walker;
        let head = [
            radius,
            height,
            climb,
            slope,
            cells,
            queries as f64,
            course.model.triangle_count() as f64,
        ];
        detour.send(head.into_iter().chain(course.model.triangles().flatten().flatten()));
        [detour.polygons, detour.baking] = detour.receive();
        for _ in 0..queries {
            let [x, y, z, u, v, w, complete, length] = detour.receive();
            detour.queries.push(Query {
                from: [x, y, z],
                to: [u, v, w],
                length: (complete == 1.0).then_some(length),
            });
        }
        detour
    }
}

impl Detour {
    /// The processor time of some of the queries.
    pub fn seconds(&mut self, chosen: &[usize]) -> f64 {
        self.send([chosen.len()].iter().chain(chosen).map(|&number| number as f64));
        self.receive::<1>()[0]
    }

    fn send(&mut self, numbers: impl Iterator<Item = f64>) {
        let mut text = String::new();
        numbers.for_each(|number| _ = writeln!(text, "{number}"));
        self.child
            .stdin
            .as_mut()
            .expect("piped")
            .write_all(text.as_bytes())
            .expect("the twin listens");
    }

    fn receive<const N: usize>(&mut self) -> [f64; N] {
        let mut line = String::new();
        self.output.read_line(&mut line).expect("the twin answers");
        let numbers: Vec<f64> = line.split_whitespace().flat_map(str::parse).collect();
        numbers.try_into().unwrap_or_else(|_| panic!("the twin said {line:?}"))
    }
}

impl Drop for Detour {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}
