//! Our paths' lengths against Detour's, both as seen from above: its paths do not follow the floor.

use dramaturg_geometry::Point;
use dramaturg_navigation::{NavMesh, Path, Pathfinder};

use crate::detour::Query;

#[derive(Debug, Default)]
pub struct Lengths {
    /// The numbers of the queries that both sides complete.
    pub shared: Vec<usize>,
    pub only_ours: usize,
    pub only_theirs: usize,
    /// Of the ratio of our length to theirs.
    pub mean: f64,
    pub percentile_99: f64,
}

/// From the very ends that were asked for, so that putting them on our mesh can save us nothing.
fn length(query: &Query, path: &Path) -> f64 {
    let points: Vec<Point> = [&[query.from], &path.points[..], &[query.to]].concat();
    let leg = |[x, _, z]: Point, [u, _, w]: Point| ((u - x) * (u - x) + (w - z) * (w - z)).sqrt();
    points.windows(2).map(|ends| leg(ends[0], ends[1])).sum()
}

pub fn compare(mesh: &NavMesh, queries: &[Query]) -> Lengths {
    let (mut lengths, mut ratios, mut finder) =
        (Lengths::default(), Vec::new(), Pathfinder::default());
    for (number, query) in queries.iter().enumerate() {
        match (
            finder.walk(&mesh.floor(), query.from, query.to).ok().filter(Path::complete),
            query.length,
        ) {
            (Some(path), Some(theirs)) => {
                lengths.shared.push(number);
                ratios.push(length(query, &path) / theirs);
            }
            (Some(_), None) => lengths.only_ours += 1,
            (None, Some(_)) => lengths.only_theirs += 1,
            (None, None) => {}
        }
    }
    ratios.sort_by(f64::total_cmp);
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    Lengths { mean, percentile_99: ratios[ratios.len() * 99 / 100], ..lengths }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::detour::Program;
    use crate::scenes;

    #[test]
    fn paths_are_no_longer_than_detours() {
        let program = Program::build();
        for course in [
            scenes::building(2, 3),
            scenes::building(2, 3).turned(27.0),
            scenes::maze(10),
            scenes::hall(30),
        ] {
            let mesh = NavMesh::bake(course.model.triangles(), &course.walker).unwrap();
            let lengths = compare(&mesh, &program.bake(&course, crate::CELLS, 1000).queries);
            let Lengths { mean, percentile_99, only_theirs, .. } = lengths;
            assert!(lengths.shared.len() > 800 && only_theirs == 0, "{}: {lengths:?}", course.name);
            assert!(
                mean <= 1.0 && percentile_99 <= 1.03,
                "{}: {mean}, {percentile_99}",
                course.name
            );
        }
    }
}
