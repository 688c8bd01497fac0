//! What can be seen along the tangents of each corner, worked out once for a baked mesh. That is all that a
//! tight path can go straight to, so a search has no looking to do.

use crate::landmarks::Landmarks;
use crate::plan::Xz;
use crate::sight::{Cone, Eye, Sight};
use crate::surface::{Hand, Surface};

/// Past this many steps of looking there is no graph, and each search looks about it as it goes. It holds
/// the time to load a mesh to a few seconds, and the memory to about 500 MB.
const MAX_STEPS: u64 = 8_000_000;

/// A straight way to a corner, which it touches.
#[derive(Clone, Copy, Default)]
pub(crate) struct Link {
    pub to: u32,
    pub length: f32,
    pub hand: Hand,
    /// How far it has yet to turn to go along the wall, as it leaves a corner and as it arrives.
    leaves: u16,
    arrives: u16,
}

impl Link {
    pub fn new(surface: &Surface, from: Eye, to: u32) -> Option<Self> {
        let corner = surface.corner(to);
        let heading = corner.at - from.at;
        let hand = corner.hand(heading)?;
        let length = heading.length();
        // Rounding must err towards a path's being tight.
        let arrives = corner.yet_to_turn(hand, heading * (1.0 / length)).saturating_add(2);
        Some(Self { to, length: length as f32, hand, leaves: 0, arrives })
    }
}

/// The corners that a path can go on to from a corner, and how far they are.
pub(crate) type View = Vec<(u32, f32)>;

/// A cone from a corner, of which all that is within some polygon is in view.
#[derive(Clone, Copy)]
struct Beam {
    corner: u32,
    /// The corner's place, and the cone's sides. Single precision holds all of the lattice.
    vectors: [[f32; 2]; 3],
}

impl Beam {
    fn new(corner: u32, at: Xz, cone: Cone) -> Self {
        Self {
            corner,
            vectors: [at, cone.right, cone.left].map(|Xz { x, z }| [x as f32, z as f32]),
        }
    }

    fn holds(&self, place: Xz) -> bool {
        let vector = |i: usize| Xz::new(self.vectors[i][0].into(), self.vectors[i][1].into());
        Cone { right: vector(1), left: vector(2) }.holds(place - vector(0))
    }
}

pub(crate) struct Graph {
    /// Where the links of each corner begin: those that leave with the wall on the right, and then the rest.
    starts: Vec<u32>,
    /// Those nearest to the wall first.
    links: Vec<Link>,
    /// For each polygon.
    beams: Vec<Vec<Beam>>,
    pub landmarks: Landmarks,
}

impl Graph {
    pub fn new(surface: &Surface) -> Option<Self> {
        let (mut starts, mut links, mut views) = (vec![0], Vec::new(), Vec::new());
        let mut beams = vec![Vec::new(); surface.polygons.len()];
        let (mut sight, mut seen) = (Sight::default(), Vec::new());
        for (id, corner) in (0..).zip(&surface.corners) {
            let (eye, mut view) = (Eye::corner(surface, id), View::new());
            for hand in [Hand::Right, Hand::Left] {
                let headings = corner.headings(hand);
                sight.corners(surface, eye, Some(headings), &mut seen);
                let beside =
                    surface.fan(corner.edge).map(|edge| (surface.edge(edge).polygon, headings));
                for (polygon, cone) in beside.chain(sight.entered(surface)) {
                    beams[polygon as usize].push(Beam::new(id, corner.at, cone));
                }
                seen.sort_unstable();
                seen.dedup();
                view.extend(
                    seen.iter().map(|&to| (to, (surface.corner(to).at - eye.at).length() as f32)),
                );
                let first = links.len();
                links.extend(seen.iter().filter_map(|&to| {
                    let heading = (surface.corner(to).at - eye.at).unit();
                    Some(Link {
                        leaves: corner.yet_to_turn(hand, heading),
                        ..Link::new(surface, eye, to)?
                    })
                }));
                links[first..].sort_by_key(|link| link.leaves);
                starts.push(links.len() as u32);
            }

            views.push(view);
            if sight.steps > MAX_STEPS {
                return None;
            }
        }
        Some(Self { starts, links, beams, landmarks: Landmarks::place(surface, &views) })
    }

    /// Finds the corners that a path from a place in a polygon could first turn at.
    pub fn first_turns(&self, polygon: u32, place: Xz, corners: &mut Vec<u32>) {
        let beams = &self.beams[polygon as usize];
        corners.resize(beams.len(), 0);
        // No branch predictor could guess which beams hold it.
        let mut count = 0;
        for beam in beams {
            corners[count] = beam.corner;
            count += usize::from(beam.holds(place));
        }
        corners.truncate(count);
    }

    /// The links that keep a path tight, after the one that it came by.
    pub fn onward(&self, arrival: &Link) -> impl Iterator<Item = Link> {
        let list = 2 * arrival.to as usize + arrival.hand as usize;
        let links = &self.links[self.starts[list] as usize..self.starts[list + 1] as usize];
        links.iter().copied().take_while(|link| link.leaves <= arrival.arrives)
    }
}
