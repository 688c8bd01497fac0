//! Qualitative physics, after Forbus's Qualitative Process Theory, as an extension of the world.
//!
//! `read` turns `<process>`, `<view>` and `<landmark>` into a `model`. `matching` finds their
//! instances among the living agents, and `network` sorts those into islands that share no changing
//! quantity. Each `island` moves on by itself, from one limit point to the next.
//!
//! Quantities are agents' variables, and which processes run follows from those alone. So `memory`
//! holds only what has been announced and switched, and all else can be built again at any tick.

mod envision;
mod island;
pub mod limits;
mod matching;
mod memory;
mod model;
mod network;
mod processes;
mod read;
mod recount;
mod term;

pub use envision::{Envisionment, Outlook, Situation, Supposition, Transition, Unenvisionable};
pub use memory::Instance;
pub use processes::Processes;
pub use read::ProcessDialect;
