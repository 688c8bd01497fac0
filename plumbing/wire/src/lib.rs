//! The contract in `proto/`, as Rust types: messages, gRPC stubs, their JSON, and their subjects.
//!
//! What comes off the wire is checked as it is converted: an engine type that this crate gives
//! back has finite numbers, and is within the script language's limits.

mod ape;
mod causal;
mod convert;
mod frame;
mod line;
mod poses;
mod scenes;
pub mod subject;

pub use ape::{decode_answer, encode_question};
pub use convert::Malformed;
pub use frame::SharedFrame;
pub use poses::{PoseReader, pose_frames};
pub use scenes::scene_store;

/// The package `dramaturg.v1`. Serde gives protobuf's canonical JSON.
#[allow(clippy::all, reason = "generated")]
pub mod v1 {
    include!(concat!(env!("OUT_DIR"), "/dramaturg.v1.rs"));
    include!(concat!(env!("OUT_DIR"), "/dramaturg.v1.serde.rs"));
}

/// The encoded `FileDescriptorSet` of `proto/`, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// The largest message that is read from a client, which is also the most that NATS carries.
pub const MAX_MESSAGE_BYTES: usize = 1 << 20;
