//! MIDI Time Code, coming in.

/// A time as it is labelled: hours, minutes, seconds and frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Label([u8; 4]);

impl Label {
    pub fn parse(text: &str) -> Option<Label> {
        let parts: Option<Vec<u8>> = text.split([':', ';']).map(|it| it.parse().ok()).collect();
        Label::new(parts?.try_into().ok()?, 30)
    }

    fn new(parts: [u8; 4], rate: u8) -> Option<Label> {
        parts.iter().zip([24, 60, 60, rate]).all(|(&part, end)| part < end).then_some(Label(parts))
    }

    fn frames(self, rate: u8) -> u32 {
        let [hours, minutes, seconds, frames] = self.0.map(u32::from);
        (hours * 3600 + minutes * 60 + seconds) * u32::from(rate) + frames
    }
}

impl std::fmt::Display for Label {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [hours, minutes, seconds, frames] = self.0;
        write!(f, "{hours:02}:{minutes:02}:{seconds:02}:{frames:02}")
    }
}

/// Where the time code has got to.
#[derive(Clone, Copy)]
pub(super) struct Position {
    frames: u32,
    /// Drop-frame code counts as 30, since it is its labels that keep up with the clock.
    rate: u8,
    /// The first frame that it has run through since the last position. None after a jump.
    since: Option<u32>,
}

impl Position {
    pub fn seconds(self) -> f64 {
        f64::from(self.frames) / f64::from(self.rate)
    }

    pub fn has_passed(self, label: Label) -> bool {
        self.since.is_some_and(|since| (since..=self.frames).contains(&label.frames(self.rate)))
    }
}

#[derive(Default)]
pub(super) struct Clock {
    nibbles: [u8; 8],
    /// How many of them have come in order.
    count: usize,
    /// The first frame that it has not run through.
    next: Option<u32>,
}

impl Clock {
    /// A full message, which a source sends when it is moved to a place.
    pub fn locate(&mut self, [hours, minutes, seconds, frames]: [u8; 4]) -> Option<Position> {
        let rate = [24, 25, 30, 30][usize::from(hours >> 5 & 3)];
        let frames = Label::new([hours & 0x1F, minutes, seconds, frames], rate)?.frames(rate);
        (self.count, self.next) = (0, Some(frames));
        Some(Position { frames, rate, since: None })
    }

    /// Eight in order make a time. Code that runs backwards makes none.
    pub fn quarter_frame(&mut self, data: u8) -> Option<Position> {
        let piece = usize::from(data >> 4 & 7);
        self.nibbles[piece] = data & 0xF;
        self.count = if piece == 0 || piece == self.count { piece + 1 } else { 0 };
        if self.count < self.nibbles.len() {
            return None;
        }
        let (next, parts) =
            (self.next, [6, 4, 2, 0].map(|at| self.nibbles[at] | self.nibbles[at + 1] << 4));
        let Position { frames: first, rate, .. } = self.locate(parts)?;
        // They took two frames to come.
        let frames = first + 2;
        self.next = Some(frames + 1);
        let since = next.filter(|&next| (next..next + u32::from(rate)).contains(&(frames + 1)));
        Some(Position { frames, rate, since: since.or(Some(first)) })
    }
}
