//! The ways in: gRPC and WebSocket on one listener, and the bus.

mod broadcast;
pub(crate) mod bus;
mod grpc;
pub(crate) mod site;
mod websocket;
