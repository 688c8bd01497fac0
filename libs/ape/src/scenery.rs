//! A scene in the form that travels.

use std::sync::Arc;

use dramaturg_geometry::Model;

/// A model's bytes, and the hash that they are asked for by. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Scenery {
    hash: Arc<str>,
    bytes: Arc<[u8]>,
}

impl Scenery {
    pub fn of(model: &Model) -> Self {
        Self::from_bytes(model.to_bytes().into())
    }

    pub fn from_bytes(bytes: Arc<[u8]>) -> Self {
        Scenery { hash: format!("{:032x}", xxhash_rust::xxh3::xxh3_128(&bytes)).into(), bytes }
    }

    pub fn hash(&self) -> &str {
        &self.hash
    }

    pub fn bytes(&self) -> &Arc<[u8]> {
        &self.bytes
    }
}
