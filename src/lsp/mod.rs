//! `dramaturg lsp`: the Language Server Protocol.

mod messages;
mod workspace;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use self::messages::{Asked, Changed};
use self::workspace::Workspace;
use crate::failure::Failure;

/// Shows are checked once typing has paused for so long.
const PAUSE: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Args {
    /// Changes nothing; some editors always pass it
    #[arg(long)]
    stdio: bool,
}

struct Server {
    connection: Connection,
    workspace: Workspace,
    /// Something has changed since the last check.
    is_stale: bool,
    /// What each show's last check found, by the address of each file.
    found: BTreeMap<PathBuf, BTreeMap<String, Vec<Value>>>,
}

pub fn run() -> Result<(), Failure> {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start().map_err(Failure::bad_input)?;
    connection.initialize_finish(id, messages::initialized()).map_err(Failure::bad_input)?;
    let (workspace, is_stale, found) = Default::default();
    Server { connection, workspace, is_stale, found }.serve()?;
    threads.join().map_err(Failure::no)
}

impl Server {
    fn serve(mut self) -> Result<(), Failure> {
        loop {
            let inbox = &self.connection.receiver;
            let message =
                if self.is_stale { inbox.recv_timeout(PAUSE).ok() } else { inbox.recv().ok() };
            match message {
                None if self.is_stale => self.check(),
                None => return Err(Failure::no("the editor has gone without a shutdown")),
                Some(Message::Request(request)) => {
                    if self.connection.handle_shutdown(&request).map_err(Failure::no)? {
                        return Ok(());
                    }
                    self.send(self.answer(request));
                }
                Some(Message::Notification(notification)) if notification.method == "exit" => {
                    return Err(Failure::no("told to exit without a shutdown"));
                }
                Some(Message::Notification(notification)) => self.note(notification),
                Some(Message::Response(_)) => {}
            }
        }
    }

    fn send(&self, message: impl Into<Message>) {
        // If the editor has gone, the next read says so.
        let _ = self.connection.sender.send(message.into());
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        let answer = match &*method {
            "textDocument/completion" => messages::completions,
            "textDocument/hover" => messages::hover,
            "textDocument/definition" => messages::definitions,
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, method),
        };
        match Asked::deserialize(params) {
            Ok(asked) => {
                let inquiry = self.workspace.inquire(&asked.text_document.uri, asked.position());
                Response::new_ok(id, inquiry.map(|(inquiry, address)| answer(&inquiry, &address)))
            }
            Err(why) => Response::new_err(id, ErrorCode::InvalidParams as i32, why.to_string()),
        }
    }

    fn note(&mut self, Notification { method, params }: Notification) {
        if let Ok(Changed { text_document, mut content_changes }) = Changed::deserialize(params) {
            let text = content_changes.pop().map(|change| change.text).or(text_document.text);
            match (&*method, text) {
                ("textDocument/didClose", _) => self.workspace.close(&text_document.uri),
                (_, Some(text)) => self.workspace.open(&text_document.uri, &text),
                _ => {}
            }
        } else if method != "workspace/didChangeWatchedFiles" {
            return;
        }
        self.is_stale = true;
    }

    /// All the shows that have a file open are checked, since an edit can move a file between them.
    fn check(&mut self) {
        self.is_stale = false;
        let reports = self.workspace.check().into_iter();
        let found = reports.map(|(main, (report, folder))| {
            (main, messages::diagnostics(&report, &|path| self.workspace.address(&folder, path)))
        });
        let before = std::mem::replace(&mut self.found, found.collect());
        let gone = before.into_values().flat_map(BTreeMap::into_keys);
        let mut all: BTreeMap<String, Vec<&Value>> =
            gone.chain(self.workspace.open_addresses().cloned()).map(|uri| (uri, vec![])).collect();
        for (uri, diagnostics) in self.found.values().flatten() {
            let known = all.entry(uri.clone()).or_default();
            diagnostics.iter().for_each(|it| known.extend((!known.contains(&it)).then_some(it)));
        }
        for (uri, diagnostics) in all {
            let params = json!({ "uri": uri, "diagnostics": diagnostics });
            self.send(Notification::new("textDocument/publishDiagnostics".into(), params));
        }
    }
}
