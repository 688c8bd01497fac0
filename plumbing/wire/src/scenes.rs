//! Where on the bus scenes and their navigation meshes are kept.

use std::sync::Arc;
use std::time::Duration;

use dramaturg_bus::{BlobStore, Bus, Result, Retention};

/// Whatever ages out is put back by whoever next needs it.
const RETENTION: Retention =
    Retention { max_bytes: 1 << 30, max_age: Some(Duration::from_secs(86_400)), replicas: 1 };

/// A scene's key is its hash. It is opened for each use, since a restarted broker may have lost it.
pub async fn scene_store(bus: &Bus) -> Result<Arc<dyn BlobStore>> {
    bus.blobs("scenes", RETENTION).await
}
