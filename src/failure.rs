//! How a command ends when it does not succeed.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

/// An exit status other than 0, and what to say about it if nothing has been said yet.
pub struct Failure {
    status: u8,
    message: Option<String>,
}

impl Failure {
    /// A true "no", which the command has already shown: a failed test, a machine exception.
    pub const NO: Failure = Failure { status: 1, message: None };

    /// Input that did not load, whose diagnostics have already been shown.
    pub const NOT_LOADED: Failure = Failure { status: 2, message: None };

    /// It was told to stop before it had begun, which is no failure.
    pub const CALLED_OFF: Failure = Failure { status: 0, message: None };

    /// A true "no", with its reason.
    pub fn no(message: impl Display) -> Self {
        Failure { status: 1, message: Some(message.to_string()) }
    }

    /// Input that did not load.
    pub fn bad_input(message: impl Display) -> Self {
        Failure { status: 2, message: Some(message.to_string()) }
    }

    /// No answer within a limit.
    pub fn no_answer(message: impl Display) -> Self {
        Failure { status: 3, message: Some(message.to_string()) }
    }

    /// Results could not be written. A reader that has seen enough, like `head`, is no failure.
    pub fn writing(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure { status: 0, message: None },
            _ => Failure::no(format!("cannot write the output: {error}")),
        }
    }

    /// For someone who has not seen what was printed.
    pub fn reason(&self) -> Option<&str> {
        self.message.as_deref().or((self.status == 2).then_some("one of its files does not load"))
    }

    pub fn report(self) -> ExitCode {
        if let Some(message) = self.message {
            eprintln!("error: {message}");
        }
        ExitCode::from(self.status)
    }
}
