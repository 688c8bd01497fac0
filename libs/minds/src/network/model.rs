//! A trained net, as it is stored.

use serde::{Deserialize, Serialize};

use super::Shape;

const FORMAT: &str = "dramaturg-network";

/// Goes up whenever an earlier release would misread a file. Every earlier version is still read.
const VERSION: u32 = 1;

/// A weight that is greater was not made by training, and sums of them might not be finite.
const GREATEST_WEIGHT: f64 = 1e9;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    #[serde(flatten)]
    pub(super) shape: Shape,
    pub(super) weights: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize)]
struct Stored<'a> {
    #[serde(flatten)]
    header: Header,
    #[serde(flatten)]
    model: &'a Model,
}

impl Model {
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn to_json(&self) -> String {
        let stored =
            Stored { header: Header { format: FORMAT.into(), version: VERSION }, model: self };
        serde_json::to_string_pretty(&stored).expect("it has only numbers and texts") + "\n"
    }

    /// Whether a text says that it is a model, of any version.
    pub fn is_one(text: &str) -> bool {
        serde_json::from_str(text).is_ok_and(|header: Header| header.format == FORMAT)
    }

    pub fn from_json(text: &str) -> Result<Model, String> {
        let foreign = "it is not a model that dramaturg train wrote";
        let Header { format, version } =
            serde_json::from_str(text).map_err(|error| format!("{foreign}: {error}"))?;
        if format != FORMAT {
            return Err(foreign.into());
        }
        if version > VERSION {
            return Err(format!(
                "it has version {version}, and this release reads up to {VERSION}"
            ));
        }
        let damaged = |why: String| format!("it is damaged: {why}");
        let model: Model =
            serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
        if let Some(why) = model.shape.refusal() {
            return Err(damaged(why));
        }
        let (size, weights) = (model.shape.size(), &model.weights);
        if weights.len() != size || weights.iter().any(|weight| weight.abs() > GREATEST_WEIGHT) {
            return Err(damaged(format!(
                "it should have {size} weights, none over {GREATEST_WEIGHT}"
            )));
        }
        Ok(model)
    }
}
