//! The story engine, at the other end of the bus.

use std::io;
use std::time::Duration;

use dramaturg_bus::{Bus, Error, Message, Subject};
use dramaturg_journal::{Archive, Name};
use dramaturg_live::Growing;
use dramaturg_service::CallError;
use dramaturg_wire::{subject, v1};
use tokio::runtime::Handle;
use tonic::Status;

const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) struct Story {
    pub bus: Bus,
    pub subjects: subject::Story,
}

impl Story {
    pub fn new(bus: Bus, show: &str) -> Self {
        Story { bus, subjects: subject::Story::new(show) }
    }

    async fn call<A: prost::Message + Default>(
        &self,
        subject: Subject,
        request: impl prost::Message,
    ) -> Result<A, Status> {
        let request = Message::new(subject, request.encode_to_vec());
        match dramaturg_service::call(&self.bus, request, PATIENCE).await {
            Ok(reply) => A::decode(reply.payload).map_err(|it| Status::internal(it.to_string())),
            Err(CallError::Refused(refusal)) => Err(refusal.status()),
            Err(CallError::Bus(Error::NoResponders)) => {
                Err(Status::unavailable("the show is not running"))
            }
            Err(CallError::Bus(error @ Error::TooLarge { .. })) => {
                Err(Status::invalid_argument(error.to_string()))
            }
            Err(CallError::Bus(error)) => {
                Err(Status::unavailable(format!("the show does not answer: {error}")))
            }
        }
    }

    pub async fn look(&self, request: v1::LookRequest) -> Result<v1::LookResponse, Status> {
        self.call(self.subjects.look(), request).await
    }

    /// How the show is, with no snapshot and no lines.
    pub async fn glance(&self) -> Result<v1::LookResponse, Status> {
        self.look(v1::LookRequest::default()).await
    }

    pub async fn control(&self, action: v1::Action) -> Result<v1::ControlResponse, Status> {
        self.call(self.subjects.control(), v1::ControlRequest { action: action.into() }).await
    }

    pub async fn send(&self, request: v1::SendRequest) -> Result<v1::SendResponse, Status> {
        self.call(self.subjects.send(), request).await
    }

    /// Needs a runtime at hand, and is then for a thread that may block.
    pub fn journal(&self) -> Journal {
        Journal { story: self.clone(), runtime: Handle::current() }
    }
}

pub(crate) struct Journal {
    story: Story,
    runtime: Handle,
}

impl Journal {
    fn ask(&self, name: String, offset: usize) -> io::Result<v1::JournalResponse> {
        let request = v1::JournalRequest { name, offset: offset as u64 };
        let asking = self.story.call(self.story.subjects.journal(), request);
        self.runtime.block_on(asking).map_err(|status| io::Error::other(status.message()))
    }
}

impl Archive for Journal {
    fn names(&self) -> Vec<Name> {
        let names = self.ask(String::new(), 0).unwrap_or_default().names;
        names.iter().filter_map(|name| Name::parse(name)).collect()
    }

    fn read(&self, name: Name) -> io::Result<Vec<u8>> {
        self.read_from(name, 0)
    }
}

impl Growing for Journal {
    fn read_from(&self, name: Name, offset: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            let mut piece = self.ask(name.to_string(), offset + bytes.len())?;
            bytes.append(&mut piece.bytes);
            if !piece.more {
                return Ok(bytes);
            }
        }
    }
}
