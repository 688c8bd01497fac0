//! `dramaturg ape`: an APE's questions, asked of a file.

mod los;
mod path;
mod queries;
mod ray;

use std::path::PathBuf;

use dramaturg_geometry::{Model, Point};

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    question: Question,
}

#[derive(clap::Subcommand)]
enum Question {
    /// What a ray, a ball or a throw hits, nearest first
    Ray(ray::Args),
    /// Whether one point can be seen from another, and what is in the way
    Los(los::Args),
    /// The shortest way from one point to another, on foot or flying
    Path(path::Args),
}

pub fn run(args: &Args) -> Result<(), Failure> {
    match &args.question {
        Question::Ray(args) => ray::run(args),
        Question::Los(args) => los::run(args),
        Question::Path(args) => path::run(args),
    }
}

/// What every question takes.
#[derive(clap::Args)]
struct Common {
    /// A .gltf, .glb or .obj file. Coordinates and lengths are in its own units
    #[arg(long, env = "DRAMATURG_SCENE", value_name = "FILE")]
    scene: PathBuf,
    /// Where to start
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    #[arg(required_unless_present = "queries")]
    from: Option<Point>,
    /// Where to end
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    to: Option<Point>,
    /// A file of JSON lines such as {"from":[0,1,0],"to":[5,1,0]}, or - for stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    queries: Option<PathBuf>,
    /// Print each answer as a line of JSON
    #[arg(long, env = "DRAMATURG_JSON")]
    json: bool,
}

/// The objects to leave out of a question.
#[derive(clap::Args)]
struct Ignored {
    /// An object to pass through; may be repeated
    #[arg(long, env = "DRAMATURG_IGNORE", value_name = "OBJECT")]
    ignore: Vec<String>,
}

impl Ignored {
    fn among(&self, model: &Model) -> Result<Vec<&str>, Failure> {
        match self.ignore.iter().find(|name| !model.names().any(|known| known == *name)) {
            Some(name) => Err(Failure::bad_input(format!("the scene has no object named {name}"))),
            None => Ok(self.ignore.iter().map(String::as_str).collect()),
        }
    }
}

fn point(text: &str) -> Result<Point, &'static str> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    let point = numbers.ok().and_then(|numbers| Point::try_from(numbers).ok());
    let finite = point.filter(|point| point.iter().all(|number| number.is_finite()));
    finite.ok_or("it must be three finite numbers, such as 0,1.5,-2")
}

/// A number for people to read, without the digits that rounding leaves.
fn brief(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

fn brief_point(point: Point) -> String {
    let [x, y, z] = point.map(brief);
    format!("{x},{y},{z}")
}
