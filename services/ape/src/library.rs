//! The scenes and navigation meshes that a replica has ready, and where it gets the others.

use std::sync::{Arc, LazyLock};

use dramaturg_ape::{NavMesh, Scenery, Setting, Walker};
use dramaturg_bus::{Bus, Bytes};
use dramaturg_service::Threads;
use dramaturg_service::metrics::{self, IntCounter};
use dramaturg_wire::scene_store;
use tonic::Status;
use tracing::{Instrument, info_span};

use crate::refusal;
use dramaturg_service::Shelf;

/// Enough for several shows on one bus, each with a few movers.
const SCENES: usize = 8;
const MESHES: usize = 64;

const HASH_BYTES: usize = 32;

static BAKES: LazyLock<IntCounter> = LazyLock::new(|| {
    metrics::counter(
        "meshes_baked_total",
        "Navigation meshes that this replica has baked, and not fetched.",
    )
});

pub(crate) struct Library {
    pub threads: Threads,
    bus: Bus,
    own: Scenery,
    settings: Shelf<Setting>,
    meshes: Shelf<NavMesh>,
}

impl Library {
    pub fn new(bus: Bus, threads: Threads, own: Scenery) -> Self {
        Library { threads, bus, own, settings: Shelf::new(SCENES), meshes: Shelf::new(MESHES) }
    }

    fn hash<'a>(&'a self, scene: &'a str) -> &'a str {
        if scene.is_empty() { self.own.hash() } else { scene }
    }

    pub async fn setting(self: &Arc<Self>, scene: &str) -> Result<Arc<Setting>, Status> {
        let hash = self.hash(scene);
        if hash.len() != HASH_BYTES {
            return Err(Status::invalid_argument(format!(
                "a scene's hash has {HASH_BYTES} digits"
            )));
        }
        let load = || self.clone().load(hash.into()).instrument(info_span!("load scene"));
        self.settings.get(hash, load).await
    }

    pub async fn mesh(
        self: &Arc<Self>,
        scene: &str,
        setting: &Arc<Setting>,
        walker: Walker,
    ) -> Result<Arc<NavMesh>, Status> {
        let key = walker.mesh_key(self.hash(scene));
        self.meshes
            .get(&key, || self.clone().fetch_or_bake(key.clone(), setting.clone(), walker))
            .await
    }

    async fn fetch(&self, key: &str) -> dramaturg_bus::Result<Option<Bytes>> {
        scene_store(&self.bus).await?.get(key).await
    }

    async fn load(self: Arc<Self>, hash: String) -> Result<Setting, Status> {
        let scenery = if hash == self.own.hash() {
            self.own.clone()
        } else {
            let stored = self.fetch(&hash).await.map_err(|error| match error.is_transient() {
                true => Status::unavailable(error.to_string()),
                false => Status::failed_precondition(format!("cannot fetch the scene: {error}")),
            })?;
            let scenery = stored.map(|bytes| Scenery::from_bytes((*bytes).into()));
            let scenery = scenery.filter(|scenery| scenery.hash() == hash);
            scenery.ok_or_else(|| Status::not_found(format!("no scene has the hash {hash}")))?
        };
        self.threads.run(move |_| Setting::new(&scenery)).await?.map_err(refusal)
    }

    /// Baking gives the same mesh everywhere, so the store only saves time, and may fail.
    async fn fetch_or_bake(
        self: Arc<Self>,
        key: String,
        setting: Arc<Setting>,
        walker: Walker,
    ) -> Result<NavMesh, Status> {
        if let Ok(Some(bytes)) = self.fetch(&key).instrument(info_span!("fetch mesh")).await
            && let Ok(mesh) = self.threads.run(move |_| NavMesh::from_bytes(&bytes)).await?
        {
            return Ok(mesh);
        }
        let baking = self.threads.run(move |_| setting.bake(walker));
        let mesh = baking.instrument(info_span!("bake mesh")).await?.map_err(refusal)?;
        BAKES.inc();
        let bytes = mesh.to_bytes().into();
        tokio::spawn(async move { scene_store(&self.bus).await?.put(&key, bytes).await });
        Ok(mesh)
    }
}
