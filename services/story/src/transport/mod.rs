//! The ways in: gRPC and WebSocket on one listener, and the bus.

mod access;
pub(crate) mod bus;
mod grpc;
pub(crate) mod listener;
mod websocket;

pub use access::Access;
