//! What a show declares about a client.

/// A `<client>`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Client {
    pub name: String,
    /// The kinds of command that it takes: `gfx`, `aud`, `sfx` or others.
    pub kinds: Vec<String>,
    pub groups: Vec<String>,
    /// The show does not start without it.
    pub required: bool,
    /// `join="restart"`: if it comes late, it waits in the holding queue for the next start.
    pub joins_at_restart: bool,
}
