/// Why something could not be done. Each message is one sentence that names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A file, option or descriptor is wrong, or past a stated limit.
    #[error("{0}")]
    Input(String),
    /// The machine has no such backend: no driver, or no device.
    #[error("{0}")]
    Unavailable(String),
    /// The backend works, but cannot do this.
    #[error("{0}")]
    Unsupported(String),
    /// The driver or device failed. Opening the backend again may help.
    #[error("{0}")]
    Device(String),
    /// The driver failed in a way that lasts until the process ends.
    #[error("{0}")]
    Poisoned(String),
    /// The [`Task`](super::Task) was cancelled.
    #[error("cancelled")]
    Cancelled,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn input(message: impl ToString) -> Self {
        Self::Input(message.to_string())
    }

    /// Puts `subject`, such as a file name, before the message.
    pub fn about(mut self, subject: impl std::fmt::Display) -> Self {
        match &mut self {
            Self::Input(message)
            | Self::Unavailable(message)
            | Self::Unsupported(message)
            | Self::Device(message)
            | Self::Poisoned(message) => *message = format!("{subject}: {message}"),
            Self::Cancelled => {}
        }
        self
    }
}

/// Returns early with a formatted [`Error::Input`].
#[macro_export]
#[doc(hidden)]
macro_rules! bad_input {
    ($($message:tt)*) => { return Err($crate::Error::Input(format!($($message)*))) };
}
