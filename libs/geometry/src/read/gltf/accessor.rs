//! Lists of numbers, from a glTF file's buffers.

use super::buffers::Buffers;
use super::document::{Accessor, Document, item};
use crate::model::{MAX_TRIANGLES, ModelError};

/// Enough for an index and a vertex at every corner of every triangle. It is counted over all the
/// reads, because a small file can refer to one large accessor again and again.
const MAX_ELEMENTS: usize = 6 * MAX_TRIANGLES;

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: u32) -> Result<Self, String> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(format!("{code} is not a component type")),
        })
    }

    fn of_index(code: u32) -> Result<Self, String> {
        match Self::of(code)? {
            unsigned @ (Self::U8 | Self::U16 | Self::U32) => Ok(unsigned),
            _ => Err("indices must be unsigned integers".into()),
        }
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn read(self, at: &[u8]) -> f64 {
        match self {
            Self::I8 => at[0].cast_signed().into(),
            Self::U8 => at[0].into(),
            Self::I16 => i16::from_le_bytes([at[0], at[1]]).into(),
            Self::U16 => u16::from_le_bytes([at[0], at[1]]).into(),
            Self::U32 => u32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
            Self::F32 => f32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
        }
    }

    fn normalize(self, value: f64) -> f64 {
        match self {
            Self::I8 => (value / 127.0).max(-1.0),
            Self::U8 => value / 255.0,
            Self::I16 => (value / 32767.0).max(-1.0),
            Self::U16 => value / 65535.0,
            Self::U32 | Self::F32 => value,
        }
    }
}

pub(super) struct Accessors<'a> {
    document: &'a Document,
    buffers: Buffers<'a>,
    elements: usize,
}

impl<'a> Accessors<'a> {
    pub fn new(document: &'a Document, buffers: Buffers<'a>) -> Self {
        Self { document, buffers, elements: 0 }
    }

    pub fn indices(&mut self, index: usize) -> Result<Vec<u32>, String> {
        Component::of_index(item(&self.document.accessors, index, "accessor")?.component_type)?;
        Ok(self.read(index)?.into_iter().map(|[value]| value as u32).collect())
    }

    /// The indices of a primitive that gives none.
    pub fn in_order(&mut self, count: usize) -> Result<Vec<u32>, String> {
        self.count(count).map(|()| (0..count as u32).collect())
    }

    /// Counts work against the limit.
    pub fn count(&mut self, elements: usize) -> Result<(), String> {
        self.elements = self.elements.saturating_add(elements);
        if self.elements > MAX_ELEMENTS {
            return Err(ModelError::TooManyTriangles.to_string());
        }
        Ok(())
    }

    /// An accessor whose elements have `N` components.
    pub fn read<const N: usize>(&mut self, index: usize) -> Result<Vec<[f64; N]>, String> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        self.count(accessor.count.saturating_mul(N.div_ceil(4)))?;
        self.values(accessor).map_err(|cause| format!("accessor {index}: {cause}"))
    }

    fn values<const N: usize>(&mut self, accessor: &Accessor) -> Result<Vec<[f64; N]>, String> {
        let &Accessor { byte_offset, count, .. } = accessor;
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        if accessor.kind != kind {
            return Err(format!("it is {}, where {kind} is needed", accessor.kind));
        }
        let component = Component::of(accessor.component_type)?;
        let mut values = match accessor.buffer_view {
            Some(view) => self.elements(view, byte_offset, count, component)?,
            None => vec![[0.0; N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            if sparse.count > count {
                return Err("it has more sparse values than elements".into());
            }
            let (at, new) = (&sparse.indices, &sparse.values);
            let kind = Component::of_index(at.component_type)?;
            let at = self.elements(at.buffer_view, at.byte_offset, sparse.count, kind)?;
            let new = self.elements(new.buffer_view, new.byte_offset, sparse.count, component)?;
            for ([at], new) in at.into_iter().zip(new) {
                *values.get_mut(at as usize).ok_or("a sparse index is past its end")? = new;
            }
        }
        if accessor.normalized {
            values.as_flattened_mut().iter_mut().for_each(|raw| *raw = component.normalize(*raw));
        }
        match values.as_flattened().iter().position(|number| !number.is_finite()) {
            Some(at) => Err(format!("element {} is not a finite number", at / N)),
            None => Ok(values),
        }
    }

    fn elements<const N: usize>(
        &mut self,
        view: usize,
        offset: usize,
        count: usize,
        component: Component,
    ) -> Result<Vec<[f64; N]>, String> {
        let (bytes, stride) = self.buffers.view(view)?;
        let size = N * component.size();
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(size);
        if stride < size {
            return Err(format!("the stride of buffer view {view} is less than an element"));
        }
        let Some(last) = count.checked_sub(1) else { return Ok(Vec::new()) };
        let end = last.saturating_mul(stride).saturating_add(size).saturating_add(offset);
        let bytes = bytes.get(offset..end);
        let bytes = bytes.ok_or_else(|| format!("it goes past the end of buffer view {view}"))?;
        let element = |bytes: &[u8]| {
            std::array::from_fn(|at| component.read(&bytes[at * component.size()..]))
        };
        Ok(bytes.chunks(stride).map(element).collect())
    }
}
