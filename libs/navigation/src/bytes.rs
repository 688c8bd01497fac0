//! A mesh as bytes. Only the polygons and their heights are kept, and the rest is worked out again.
//!
//! After the header come the walker, the frame, and each polygon: its number of sides; for each, the step
//! from the last vertex and how many edges back its twin is, or 0; and its patches in preorder. Whole
//! numbers are LEB128, and others little-endian.

use crate::plan::{self, Frame, Xz};
use crate::relief::{Patch, Relief};
use crate::surface::{MAX_SIDES, Surface};
use crate::{NONE, NavMesh, Walker};

const MAGIC: &[u8] = b"DNAV";
const VERSION: u8 = 1;
/// Far more than the largest scene that can be baked, and little enough that edges can be counted in 32 bits.
const MAX_BYTES: usize = 256 << 20;
/// A split halves the longer side of a patch, and neither has more than 2¹⁶ cells.
const MAX_DEPTH: u32 = 40;
/// Far beyond any scene, and small enough that the squares of distances do not overflow.
const LARGEST: f64 = 1e30;
const LATTICE: std::ops::Range<f64> = 0.0..16_777_216.0;

const LEVEL: u8 = 0;
const SLOPE: u8 = 1;
const SPLIT_X: u8 = 2;
const SPLIT_Z: u8 = 3;

/// Why some bytes are not a navigation mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("this is not a navigation mesh")]
    NotAMesh,
    #[error("the navigation mesh is of version {0}, and only version {VERSION} can be read")]
    Version(u8),
    #[error("the navigation mesh is damaged: {0}")]
    Damaged(&'static str),
}

impl NavMesh {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, &[VERSION]].concat();
        let (Walker { radius, height, climb, slope }, Frame { origin, step }) =
            (self.walker, self.frame);
        bytes.extend(
            [radius, height, climb, slope, origin.x, origin.z, step]
                .into_iter()
                .flat_map(f64::to_le_bytes),
        );
        put(&mut bytes, self.surface.polygons.len() as u32);
        let mut last = Xz::default();
        for (id, polygon) in (0..).zip(&self.surface.polygons) {
            put(&mut bytes, self.surface.ring(id).count() as u32);
            for id in self.surface.ring(id) {
                let edge = self.surface.edge(id);
                for step in <[f64; 2]>::from(edge.at - last).map(|step| step as i32) {
                    put(&mut bytes, (step << 1 ^ step >> 31) as u32);
                }
                put(&mut bytes, id.saturating_sub(edge.twin));
                last = edge.at;
            }
            put_patch(&mut bytes, &self.relief, polygon.patch);
        }
        bytes
    }

    /// Checks all that queries rely on, so bytes from anywhere are safe to read.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut reader = Reader(bytes.strip_prefix(MAGIC).ok_or(DecodeError::NotAMesh)?);
        match reader.take()? {
            [VERSION] => require(bytes.len() <= MAX_BYTES, "it is too long")?,
            [other] => return Err(DecodeError::Version(other)),
        }
        let walker = Walker {
            radius: reader.real()?,
            height: reader.real()?,
            climb: reader.real()?,
            slope: reader.real()?,
        };
        let frame = Frame { origin: Xz::new(reader.real()?, reader.real()?), step: reader.real()? };
        require(walker.check().is_ok(), "its walker is impossible")?;
        require(frame.step >= 1.0 / LARGEST, "its cells have no size")?;

        let (mut surface, mut relief) = (Surface::default(), Relief::default());
        let mut last = Xz::default();
        for _ in 0..reader.whole()? {
            reader.polygon(&mut last, &mut surface, &mut relief)?;
        }
        require(!surface.polygons.is_empty(), "it has no polygons")?;
        require(reader.0.is_empty(), "it goes on after its end")?;
        Ok(Self::new(walker, frame, surface, relief))
    }
}

fn put(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn put_patch(bytes: &mut Vec<u8>, relief: &Relief, patch: u32) {
    match relief.patches[patch as usize] {
        Patch::Level(height) => {
            bytes.push(LEVEL);
            bytes.extend(height.to_le_bytes());
        }
        Patch::Slope { base, rise } => {
            bytes.push(SLOPE);
            bytes.extend(base.to_le_bytes());
            bytes.extend(rise.into_iter().flat_map(f32::to_le_bytes));
        }
        Patch::Split { along_z, at, beyond } => {
            bytes.push(if along_z { SPLIT_Z } else { SPLIT_X });
            put(bytes, at);
            put_patch(bytes, relief, patch + 1);
            put_patch(bytes, relief, beyond);
        }
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), DecodeError> {
    if holds { Ok(()) } else { Err(DecodeError::Damaged(otherwise)) }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], DecodeError> {
        let (taken, rest) =
            self.0.split_first_chunk().ok_or(DecodeError::Damaged("it ends too soon"))?;
        self.0 = rest;
        Ok(*taken)
    }

    fn real(&mut self) -> Result<f64, DecodeError> {
        let number = f64::from_le_bytes(self.take()?);
        require(number.abs() <= LARGEST, "a number is out of range").map(|()| number)
    }

    fn whole(&mut self) -> Result<u32, DecodeError> {
        let mut number = 0;
        for shift in [0, 7, 14, 21] {
            let [byte] = self.take()?;
            number |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(DecodeError::Damaged("a number is out of range"))
    }

    fn signed(&mut self) -> Result<f64, DecodeError> {
        self.whole().map(|zigzag| f64::from((zigzag >> 1) as i32 ^ -((zigzag & 1) as i32)))
    }

    fn polygon(
        &mut self,
        last: &mut Xz,
        surface: &mut Surface,
        relief: &mut Relief,
    ) -> Result<(), DecodeError> {
        let sides = self.whole()? as usize;
        require((3..=MAX_SIDES).contains(&sides), "a polygon has too few or too many sides")?;
        let (mut outline, mut twins) = (Vec::new(), Vec::new());
        for _ in 0..sides {
            *last = *last + Xz::new(self.signed()?, self.signed()?);
            require(
                LATTICE.contains(&last.x) && LATTICE.contains(&last.z),
                "a vertex is out of range",
            )?;
            outline.push(*last);
            twins.push(self.whole()?);
        }
        let has_the_rest_on_its_left = |[a, b]: [Xz; 2]| {
            outline.iter().filter(|&&at| (b - a).cross(at - a) > 0.0).count() == sides - 2
        };
        require(plan::sides(&outline).all(has_the_rest_on_its_left), "a polygon is not convex")?;

        let first = surface.edges.len() as u32;
        surface.add(&outline, self.patch(relief, 0)?);
        for (edge, back) in (first..).zip(twins).filter(|&(_, back)| back > 0) {
            let ([from, to], twin) = (surface.ends(edge), edge.wrapping_sub(back));
            let matched =
                twin < first && surface.edge(twin).twin == NONE && surface.ends(twin) == [to, from];
            require(matched, "two neighbours have no side in common")?;
            surface.edges[edge as usize].twin = twin;
            surface.edges[twin as usize].twin = edge;
        }
        Ok(())
    }

    fn patch(&mut self, relief: &mut Relief, depth: u32) -> Result<u32, DecodeError> {
        require(depth <= MAX_DEPTH, "its heights are nested too deeply")?;
        let id = relief.patches.len();
        relief.patches.push(Patch::Level(0.0));
        relief.patches[id] = match self.take()? {
            [LEVEL] => Patch::Level(self.real()?),
            [SLOPE] => {
                let (base, rise) =
                    (self.real()?, [self.take()?, self.take()?].map(f32::from_le_bytes));
                require(rise.iter().all(|rise| rise.is_finite()), "a number is out of range")?;
                Patch::Slope { base, rise }
            }
            [kind @ (SPLIT_X | SPLIT_Z)] => {
                let at = self.whole()?;
                self.patch(relief, depth + 1)?;
                Patch::Split {
                    along_z: kind == SPLIT_Z,
                    at,
                    beyond: self.patch(relief, depth + 1)?,
                }
            }
            _ => return Err(DecodeError::Damaged("a patch is of no known kind")),
        };
        Ok(id as u32)
    }
}
