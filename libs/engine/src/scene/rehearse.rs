//! The APE of virtual time, which answers at once.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use dramaturg_ape::{Answer, NavMesh, Pathfinder, Question, Setting, Unanswerable};

use super::Set;

/// What it has built so far, which all the rehearsals of one show share.
#[derive(Default)]
pub(super) struct StandIn {
    setting: Option<Result<Setting, String>>,
    meshes: BTreeMap<String, Result<NavMesh, String>>,
    pathfinder: Pathfinder,
}

impl Set {
    pub fn rehearse(&self, question: &Question) -> Result<Answer, String> {
        let mut stand_in = self.rehearsal.lock().unwrap_or_else(PoisonError::into_inner);
        let StandIn { setting, meshes, pathfinder } = &mut *stand_in;
        let said = |error: Unanswerable| error.to_string();
        let setting = setting.get_or_insert_with(|| Setting::new(&self.scenery).map_err(said));
        let setting = setting.as_ref().map_err(String::clone)?;
        let mesh = question.query.walker().map(|walker| {
            let known = meshes.entry(walker.mesh_key(&question.scene));
            known.or_insert_with(|| setting.bake(walker).map_err(said)).as_ref()
        });
        let mesh = mesh.transpose().map_err(String::clone)?;
        setting.answer(question, mesh, pathfinder, || false).map_err(said)
    }
}
