use crate::abi::*;
use isokern::Failure;
use isokern::soa::LayoutError;
use std::error::Error;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

/// An error as C gets it.
#[derive(Debug)]
pub struct Refusal {
    pub status: isokern_status,
    pub message: String,
}

impl Refusal {
    pub fn new(status: isokern_status, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn argument(message: impl Display) -> Self {
        Self::new(ISOKERN_ERROR_ARGUMENT, message)
    }

    /// Says what the message is about.
    pub fn about(self, subject: impl Display) -> Self {
        Self::new(self.status, format_args!("{subject}: {}", self.message))
    }

    /// Whatever an exported function returned.
    pub(crate) fn of_function(error: Box<dyn Error>) -> Self {
        match error.downcast::<isokern::Error>() {
            Ok(error) => (*error).into(),
            Err(error) if error.is::<LayoutError>() => Self::argument(error),
            Err(error) => Self::new(ISOKERN_ERROR_REJECTED, error),
        }
    }
}

impl From<isokern::Error> for Refusal {
    fn from(error: isokern::Error) -> Self {
        let status = match error.failure() {
            Failure::UnknownDevice { .. }
            | Failure::Argument { .. }
            | Failure::Input { .. }
            | Failure::OutOfRange { .. } => ISOKERN_ERROR_ARGUMENT,
            Failure::Unavailable { .. } | Failure::Inexact { .. } | Failure::NoF64 => {
                ISOKERN_ERROR_UNAVAILABLE
            }
            Failure::OutOfMemory { .. } | Failure::Limit { .. } => ISOKERN_ERROR_LIMIT,
            Failure::Check { .. } => ISOKERN_ERROR_CHECK,
            Failure::Bundle { .. } => ISOKERN_ERROR_BUNDLE,
            _ => ISOKERN_ERROR_DEVICE,
        };
        Self::new(status, error)
    }
}

/// Does the work of one call from C. It stops a panic, and gives any message to `report`.
pub fn guard(
    work: impl FnOnce() -> Result<(), Refusal>,
    report: impl FnOnce(&str),
) -> isokern_status {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
        let text = text.unwrap_or("no message");
        Err(Refusal::new(ISOKERN_ERROR_PANIC, format_args!("Rust code panicked: {text}")))
    });
    let Err(refusal) = outcome else { return ISOKERN_OK };
    report(&refusal.message);
    refusal.status
}
