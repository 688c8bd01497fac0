//! A frame of poses that is encoded once, however many clients it goes to.

use std::sync::{Arc, OnceLock};

use bytes::{Buf, BufMut, Bytes};
use prost::encoding::{self, DecodeContext, WireType};
use prost::{DecodeError, Message};
use serde::Serialize;

use crate::v1::PoseFrame;

/// The number of `WatchPosesResponse.frame`.
const FIELD: u32 = 1;

/// `WatchPosesResponse`. Copies share the frame and its encodings, each made when first needed.
#[derive(Clone, Debug, Default)]
pub struct SharedFrame(Arc<Inner>);

#[derive(Clone, Debug, Default, Serialize)]
struct Inner {
    frame: PoseFrame,
    #[serde(skip)]
    protobuf: OnceLock<Bytes>,
    #[serde(skip)]
    json: OnceLock<Bytes>,
}

impl SharedFrame {
    pub fn new(frame: PoseFrame) -> Self {
        SharedFrame(Arc::new(Inner { frame, ..Inner::default() }))
    }

    pub fn frame(&self) -> &PoseFrame {
        &self.0.frame
    }

    pub fn protobuf(&self) -> &Bytes {
        self.0.protobuf.get_or_init(|| {
            let mut bytes = Vec::new();
            encoding::message::encode(FIELD, self.frame(), &mut bytes);
            bytes.into()
        })
    }

    /// UTF-8.
    pub fn json(&self) -> &Bytes {
        self.0.json.get_or_init(|| {
            serde_json::to_vec(&*self.0).expect("a frame has no map and no enum").into()
        })
    }
}

impl Message for SharedFrame {
    fn encode_raw(&self, out: &mut impl BufMut) {
        out.put_slice(self.protobuf());
    }

    fn encoded_len(&self) -> usize {
        self.protobuf().len()
    }

    fn merge_field(
        &mut self,
        field: u32,
        wire_type: WireType,
        from: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        if field != FIELD {
            return encoding::skip_field(wire_type, field, from, context);
        }
        let mut frame = self.frame().clone();
        encoding::message::merge(wire_type, &mut frame, from, context)?;
        *self = SharedFrame::new(frame);
        Ok(())
    }

    fn clear(&mut self) {
        *self = SharedFrame::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_encoded_as_the_message_that_it_stands_for() {
        let shared = SharedFrame::new(PoseFrame { number: 7, ..PoseFrame::default() });
        assert_eq!(shared.encode_to_vec(), [0x0a, 2, 0x10, 7]);
        assert_eq!(SharedFrame::decode(&shared.protobuf()[..]).unwrap().frame(), shared.frame());
        assert!(shared.json().starts_with(br#"{"frame":{"epoch":"0","number":"7","#));
    }
}
