//! A story's progress in a snapshot. Its numbers hold while the story is the same; the facts are
//! also there by name, so that an edited story goes on from where it was.

use std::collections::BTreeMap;

use dramaturg_mediation::{Facts, Truth};
use serde::{Deserialize, Serialize};

use super::{Progress, Script};

#[derive(Serialize, Deserialize)]
struct Stored {
    numbering: u64,
    names: BTreeMap<Truth, String>,
    progress: Progress,
}

pub(super) fn store(script: &Script, progress: Progress) -> serde_json::Value {
    let facts =
        progress.director.iter().flat_map(|director| [director.first_facts(), director.facts()]);
    let names =
        facts.flat_map(Facts::differences).map(|truth| (truth, script.story.say(truth))).collect();
    serde_json::json!(Stored { numbering: script.story.numbering(), names, progress })
}

pub(super) fn restore(script: &Script, state: &serde_json::Value) -> Result<Progress, String> {
    let Stored { numbering, names, progress } =
        Stored::deserialize(state).map_err(|error| error.to_string())?;
    let story = &script.story;
    if numbering == story.numbering() {
        let mut truths = progress.settling.keys().chain(progress.reached.iter().flatten());
        let fits = truths.all(|&truth| story.has_truth(truth))
            && progress.director.as_ref().is_none_or(|director| director.fits(story));
        return fits
            .then_some(progress)
            .ok_or("it has a step or a fact that the story has not".into());
    }
    let truths = story.truths().flat_map(|truth| [truth, !truth]);
    let by_name: BTreeMap<String, Truth> = truths.map(|truth| (story.say(truth), truth)).collect();
    let renumber = |facts: &Facts| {
        let truths = facts.differences().filter_map(|old| by_name.get(names.get(&old)?).copied());
        Facts::from(truths.collect::<Vec<_>>())
    };
    let director = progress.director.map(|director| director.renumbered(renumber));
    Ok(Progress { director, settling: BTreeMap::new(), reached: None, ..progress })
}
