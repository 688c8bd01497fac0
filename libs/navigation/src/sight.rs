//! What can be walked to in a straight line. A cone of headings is narrowed at each edge that it passes
//! through, so it stays on its own storey, and reads only the polygons that it reaches.

use crate::NONE;
use crate::plan::Xz;
use crate::surface::Surface;

/// In radians. A heading exactly along a wall, as most are in a building, must not be lost to rounding.
const SLACK: f64 = 1e-6;
/// In radians. A corner this near to a cone is in it. Being less than the slack, it is then also found by
/// the cone that is aimed at it.
const GRAZE: f64 = 1e-9;
/// In steps of the lattice: how far rounding may have moved a vertex that a cut made.
const ROUNDING: f64 = 1e-7;
/// A look ends at 200 MB of them, whatever mesh it is given.
const MAX_WINDOWS: usize = 5_000_000;

/// The headings from one round to the other, which is less than a half turn.
#[derive(Clone, Copy)]
pub(crate) struct Cone {
    pub right: Xz,
    pub left: Xz,
}

impl Cone {
    pub fn along(heading: Xz) -> Self {
        Self { right: heading, left: heading }.widened()
    }

    pub fn widened(self) -> Self {
        Self {
            right: self.right - self.right.left() * SLACK,
            left: self.left + self.left.left() * SLACK,
        }
    }

    pub fn holds(self, heading: Xz) -> bool {
        (self.right.cross(heading) >= 0.0) & (heading.cross(self.left) >= 0.0)
    }

    fn overlap(self, other: Self) -> Option<Self> {
        let inner = |own: Xz, others: Xz| {
            if other.holds(own) { Some(own) } else { self.holds(others).then_some(others) }
        };
        Some(Self { right: inner(self.right, other.right)?, left: inner(self.left, other.left)? })
    }

    fn is_open(self) -> bool {
        self.right.cross(self.left) > 0.0
    }

    /// For the cone of an edge: that the eye is not in line with it, where rounding could lead a look backwards.
    fn is_faced(self) -> bool {
        self.right.cross(self.left) > ROUNDING * (self.right.size() + self.left.size())
    }
}

/// Whether `heading` is to the left of `bound`, or all but.
fn grazes(bound: Xz, heading: Xz) -> bool {
    let side = bound.cross(heading);
    side >= 0.0 || side >= -GRAZE * bound.size() * heading.size()
}

/// A point strictly inside a polygon, or a corner.
#[derive(Clone, Copy)]
pub(crate) struct Eye {
    pub at: Xz,
    pub on: Mark,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mark {
    Polygon(u32),
    Corner(u32),
}

impl Eye {
    pub fn corner(surface: &Surface, id: u32) -> Self {
        Self { at: surface.corner(id).at, on: Mark::Corner(id) }
    }

    /// A point in a piece of a polygon, as a point in the whole.
    pub fn uncut(self, surface: &Surface) -> Self {
        let Mark::Polygon(piece) = self.on else { return self };
        Self { on: Mark::Polygon(surface.polygon(piece).whole), ..self }
    }
}

/// A cone as it enters a polygon.
#[derive(Clone, Copy)]
struct Window {
    cone: Cone,
    /// Of the polygon that it enters.
    edge: u32,
    /// The window that it came through before.
    before: u32,
}

/// Where a look was stopped.
#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub polygon: u32,
    window: u32,
}

#[derive(Default)]
pub(crate) struct Sight {
    windows: Vec<Window>,
    /// The polygons entered so far, which is what budgets count.
    pub steps: u64,
}

impl Sight {
    /// Shows `stop` each polygon and corner in view, some more than once, until it says so. With no cone,
    /// it looks all round.
    pub fn look(
        &mut self,
        surface: &Surface,
        eye: Eye,
        cone: Option<Cone>,
        mut stop: impl FnMut(Mark) -> bool,
    ) -> Option<Sighting> {
        if let Some(polygon) = self.begin(surface, eye, cone, &mut stop) {
            return Some(Sighting { polygon, window: NONE });
        }
        let mut window = 0;
        while let Some(Window { edge, .. }) = self.window(window) {
            self.steps += 1;
            let polygon = surface.edge(edge).polygon;
            if stop(Mark::Polygon(polygon)) || self.look_through(surface, eye.at, window, &mut stop)
            {
                return Some(Sighting { polygon, window });
            }
            window += 1;
        }
        None
    }

    /// Finds the corners in view, some more than once.
    pub fn corners(
        &mut self,
        surface: &Surface,
        eye: Eye,
        cone: Option<Cone>,
        corners: &mut Vec<u32>,
    ) {
        corners.clear();
        self.look(surface, eye, cone, |mark| {
            if let Mark::Corner(corner) = mark {
                corners.push(corner);
            }
            false
        });
    }

    /// Looks straight from one point at another.
    pub fn aim(&mut self, surface: &Surface, from: Eye, to: Eye) -> Option<Sighting> {
        self.look(surface, from, Some(Cone::along(to.at - from.at)), |mark| mark == to.on)
    }

    /// The edges by which the last look entered polygons on its way to a sighting, last first.
    pub fn trail(&self, sighting: Sighting) -> impl Iterator<Item = u32> {
        let window = |id: u32| self.windows.get(id as usize);
        std::iter::successors(window(sighting.window), move |last| window(last.before))
            .map(|window| window.edge)
    }

    /// Each polygon that the last look passed into, with the headings in which it did.
    pub fn entered<'a>(&'a self, surface: &'a Surface) -> impl Iterator<Item = (u32, Cone)> + 'a {
        self.windows.iter().map(|window| (surface.edge(window.edge).polygon, window.cone))
    }

    fn window(&self, id: u32) -> Option<Window> {
        self.windows.get(id as usize).copied().filter(|_| self.windows.len() < MAX_WINDOWS)
    }

    /// Looks at the polygons that the eye is in or on, and gives the one that it was stopped at.
    fn begin(
        &mut self,
        surface: &Surface,
        eye: Eye,
        cone: Option<Cone>,
        stop: &mut impl FnMut(Mark) -> bool,
    ) -> Option<u32> {
        self.windows.clear();
        match eye.on {
            Mark::Polygon(polygon) => {
                self.look_out(surface, eye, polygon, cone, stop).then_some(polygon)
            }
            Mark::Corner(corner) => {
                let mut polygons =
                    surface.fan(surface.corner(corner).edge).map(|edge| surface.edge(edge).polygon);
                polygons.find(|&polygon| self.look_out(surface, eye, polygon, cone, stop))
            }
        }
    }

    /// Looks at the sides of a polygon that the eye is in or on.
    fn look_out(
        &mut self,
        surface: &Surface,
        eye: Eye,
        polygon: u32,
        cone: Option<Cone>,
        stop: &mut impl FnMut(Mark) -> bool,
    ) -> bool {
        self.steps += 1;
        stop(Mark::Polygon(polygon))
            || surface.ring(polygon).any(|id| {
                let edge = surface.edge(id);
                let side =
                    Cone { right: edge.at - eye.at, left: surface.edge(edge.next).at - eye.at };
                if edge.twin != NONE
                    && side.is_faced()
                    && let Some(cone) = cone.map_or(Some(side), |cone| cone.overlap(side))
                    && cone.is_open()
                {
                    self.windows.push(Window { cone, edge: edge.twin, before: NONE });
                }
                let corner = Mark::Corner(edge.corner);
                edge.corner != NONE
                    && corner != eye.on
                    && cone.is_none_or(|cone| cone.holds(side.right))
                    && stop(corner)
            })
    }

    /// Looks at the far sides of the polygon behind a window, from right to left.
    fn look_through(
        &mut self,
        surface: &Surface,
        eye: Xz,
        window: u32,
        stop: &mut impl FnMut(Mark) -> bool,
    ) -> bool {
        let Window { cone, edge: entry, .. } = self.windows[window as usize];
        let mut edge = surface.edge(surface.edge(entry).next);
        let mut right = cone.right;
        loop {
            let next = surface.edge(edge.next);
            let end = next.at - eye;
            if grazes(cone.right, end) {
                let rest =
                    Cone { right, left: if end.cross(cone.left) > 0.0 { end } else { cone.left } };
                if rest.is_open() {
                    if edge.twin != NONE && (Cone { right: edge.at - eye, left: end }).is_faced() {
                        self.windows.push(Window { cone: rest, edge: edge.twin, before: window });
                    }
                    right = rest.left;
                }
                if !grazes(end, cone.left) {
                    return false;
                }
                if next.corner != NONE && edge.next != entry && stop(Mark::Corner(next.corner)) {
                    return true;
                }
            }
            if edge.next == entry {
                return false;
            }
            edge = next;
        }
    }
}
