//! A place to start reading from, and the show that it is of.

use dramaturg_engine::Bundle;
use serde::{Deserialize, Serialize};

use crate::archive::load;
use crate::seal::Format;
use crate::{Archive, Checksum, Damage, FormatError, Ledger, Link, Name};

const CHECKPOINT: Format = Format("checkpoint", 1);
const SHOW: Format = Format("show", 1);

/// The address of a stored show, which is the checksum of its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ShowHash(pub Checksum);

/// All that the compiler read, as it is stored. The checkpoints of one show share it.
pub struct StoredShow {
    pub hash: ShowHash,
    pub bytes: Vec<u8>,
}

impl StoredShow {
    pub fn new(bundle: &Bundle) -> Self {
        let (checksum, bytes) = SHOW.seal(bundle, b"");
        StoredShow { hash: ShowHash(checksum), bytes }
    }

    pub fn load(archive: &dyn Archive, hash: ShowHash) -> Result<Bundle, Damage> {
        load(archive, Name::Show(hash), |bytes| match SHOW.open(&bytes)? {
            (checksum, bundle, _) if checksum == hash.0 => Ok(bundle),
            _ => Err(FormatError::Checksum),
        })
    }
}

/// The whole state, just after one record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub after: Link,
    pub show: ShowHash,
    pub ledger: Ledger,
    /// In the engine's own format, which has its own version.
    #[serde(skip)]
    pub snapshot: Vec<u8>,
}

impl Checkpoint {
    pub fn name(&self) -> Name {
        Name::Checkpoint(self.after.sequence, self.show)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        CHECKPOINT.seal(self, &self.snapshot).1
    }

    pub fn load(archive: &dyn Archive, name: Name) -> Result<Checkpoint, Damage> {
        load(archive, name, |bytes| {
            let (_, head, snapshot) = CHECKPOINT.open(&bytes)?;
            Ok(Checkpoint { snapshot: snapshot.to_vec(), ..head })
        })
    }
}
