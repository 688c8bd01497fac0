//! The script language.

mod client;
pub mod limits;
pub mod value;

pub use client::Client;
pub use value::{Text, Type, Value};
