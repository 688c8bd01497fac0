//! What is wrong with a file's first bytes, where the decoder would not say it.

use dramaturg_source::hollowness;

/// A recorder's notes come before a WAV file's format, and are seldom over a few KiB.
pub(crate) const HEAD_BYTES: u64 = 16 << 10;

/// WAV has names for so many speakers, and the decoder takes no channel without one.
const MAX_WAV_CHANNELS: u16 = 18;

/// PCM, floats, A-law, µ-law, and the extensible form of those.
const CODINGS: [u16; 5] = [1, 3, 6, 7, 0xFFFE];

pub(crate) fn refusal(head: &[u8]) -> Option<String> {
    if let Some(why) = hollowness(head) {
        return Some(why.into());
    }
    let form = head.get(..4).filter(|_| head.get(8..12) == Some(b"WAVE"))?;
    let unread = |what: &str| Some(format!("{what} is not read; save it as FLAC or plain WAV"));
    if matches!(form, b"RF64" | b"BW64" | b"RIFX") {
        return unread(&format!("the {} form of WAV", String::from_utf8_lossy(form)));
    }
    let (coding, channels) = coding_and_channels(&head[12..])?;
    if !CODINGS.contains(&coding) {
        return unread("compressed WAV, such as ADPCM,");
    }
    (channels > MAX_WAV_CHANNELS).then(|| {
        format!("its {channels} channels are over the limit of {MAX_WAV_CHANNELS} in a WAV file")
    })
}

fn coding_and_channels(mut chunks: &[u8]) -> Option<(u16, u16)> {
    loop {
        let (name, rest) = chunks.split_first_chunk::<4>()?;
        let (size, body) = rest.split_first_chunk()?;
        if name == b"fmt " {
            let &[a, b, c, d] = body.first_chunk()?;
            return Some((u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d])));
        }
        chunks = body.get(u32::from_le_bytes(*size).checked_next_multiple_of(2)? as usize..)?;
    }
}
