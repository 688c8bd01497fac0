//! A model as bytes, which is how it travels to an APE.
//!
//! After the magic number and the version come the count of skipped triangles, the meshes, the
//! objects and the spare meshes. Integers are LEB128, and a list starts with its length. An index
//! is the zigzag of its difference from the one before. A list of numbers is little-endian, in
//! single precision if that loses nothing.

use super::{MeshId, Model, ModelError, Placement, Role};
use crate::transform::Transform;
use crate::vector::Vector;

const MAGIC: &[u8] = b"dramaturg scene\n";
const VERSION: u32 = 1;

impl Model {
    /// The same model always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer(MAGIC.to_vec());
        out.integer(VERSION as usize);
        out.integer(self.skipped.min(u32::MAX as usize));
        out.integer(self.meshes.len());
        for mesh in &self.meshes {
            out.vectors(&mesh.vertices);
            out.integer(mesh.triangles.len());
            let mut last = 0;
            for &index in mesh.triangles.as_flattened() {
                let step = index.wrapping_sub(last).cast_signed();
                out.integer(((step << 1) ^ (step >> 31)).cast_unsigned() as usize);
                last = index;
            }
        }
        for named in [&self.objects, &self.spares] {
            out.integer(named.len());
            for (name, placements) in named {
                out.integer(name.len());
                out.0.extend(name.as_bytes());
                out.integer(placements.len());
                for &Placement { mesh, transform: Transform { axes: [x, y, z], origin } } in
                    placements
                {
                    out.integer(mesh.0);
                    out.vectors(&[x, y, z, origin]);
                }
            }
        }
        out.0
    }

    /// Reads [`Self::to_bytes`], and checks everything that a model from a file is checked for.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(ModelError::Damaged("they are not a scene"))?;
        let mut from = Reader(rest);
        match from.integer()? {
            VERSION => {}
            other => return Err(ModelError::Version(other)),
        }
        let mut model = Self { skipped: from.integer()? as usize, ..Self::default() };
        for _ in 0..from.integer()? {
            let (vertices, triangles) = (from.points()?, from.triangles()?);
            model.add_mesh(&vertices, &triangles)?.ok_or(ModelError::Damaged("a mesh is empty"))?;
        }
        for role in [Role::Object, Role::Spare] {
            for _ in 0..from.integer()? {
                let name = from.text()?;
                for _ in 0..from.integer()? {
                    model.insert(role, name, from.placement(model.meshes.len())?)?;
                }
            }
        }
        from.0.is_empty().then_some(model).ok_or(ModelError::Damaged("they go on after the end"))
    }
}

struct Writer(Vec<u8>);

impl Writer {
    fn integer(&mut self, mut value: usize) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    fn vectors(&mut self, vectors: &[Vector]) {
        let numbers = || vectors.iter().flat_map(|vector| vector.0);
        let single = numbers().all(|number| f64::from(number as f32) == number);
        self.integer(vectors.len());
        self.integer(if single { 4 } else { 8 });
        if single {
            self.0.extend(numbers().flat_map(|number| (number as f32).to_le_bytes()));
        } else {
            self.0.extend(numbers().flat_map(f64::to_le_bytes));
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], ModelError> {
        self.0.split_off(..count).ok_or(ModelError::Damaged("they end too soon"))
    }

    fn integer(&mut self) -> Result<u32, ModelError> {
        let too_large = || ModelError::Damaged("a count is too large");
        let mut value = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.take(1)?[0];
            value |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return u32::try_from(value).map_err(|_| too_large());
            }
        }
        Err(too_large())
    }

    fn text(&mut self) -> Result<&'a str, ModelError> {
        let length = self.integer()? as usize;
        str::from_utf8(self.take(length)?).map_err(|_| ModelError::Damaged("a name is not UTF-8"))
    }

    fn points(&mut self) -> Result<Vec<[f64; 3]>, ModelError> {
        let (count, width) = (self.integer()? as usize, self.integer()? as usize);
        let bytes = self.take(count.saturating_mul(width).saturating_mul(3))?;
        let numbers: Vec<f64> = match width {
            4 => bytes.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four).into()).collect(),
            8 => bytes.as_chunks().0.iter().map(|&eight| f64::from_le_bytes(eight)).collect(),
            _ => return Err(ModelError::Damaged("numbers have an unknown size")),
        };
        Ok(numbers.as_chunks().0.to_vec())
    }

    fn triangles(&mut self) -> Result<Vec<[u32; 3]>, ModelError> {
        let count = self.integer()?;
        let mut last = 0_u32;
        let mut index = || {
            let zigzag = self.integer()?;
            last = last.wrapping_add((zigzag >> 1) ^ (zigzag & 1).wrapping_neg());
            Ok(last)
        };
        (0..count).map(|_| Ok([index()?, index()?, index()?])).collect()
    }

    fn placement(&mut self, meshes: usize) -> Result<Placement, ModelError> {
        let mesh = self.integer()? as usize;
        match self.points()?[..] {
            [x, y, z, origin] if mesh < meshes => Ok(Placement {
                mesh: MeshId(mesh),
                transform: Transform { axes: [x, y, z].map(Vector), origin: Vector(origin) },
            }),
            _ => Err(ModelError::Damaged("an object has no mesh or no transform")),
        }
    }
}
