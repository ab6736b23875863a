/// A failure anywhere in selfrag. The message names the cause and, where there is one, the remedy.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The caller passed something that makes no sense.
    #[error("{0}")]
    InvalidInput(String),
    /// The input is past a stated limit.
    #[error("{0}")]
    TooLarge(String),
    /// A model file is not what it should be.
    #[error("The model is damaged or of another kind: {0}. Pack it again.")]
    ModelCorrupt(String),
    /// A back end is missing, has failed, or computes wrong numbers.
    #[error("{0}")]
    Backend(String),
    /// A file of the library is missing, cut or altered.
    #[error("The library is damaged: {0}. Restore it from a copy, or index the documents again.")]
    LibraryCorrupt(String),
    /// The library's format is one that this release does not know.
    #[error("The library is in format {0}, from a newer selfrag. Upgrade selfrag to open it.")]
    LibraryNewer(u16),
    /// The caller asked to stop.
    #[error("The call was aborted.")]
    Aborted,
    /// The platform failed, and has its own code for how.
    #[error("{message}")]
    Host {
        /// The platform's stable name for the failure.
        code: String,
        /// What happened.
        message: String,
    },
}

impl Error {
    /// The stable name by which programs tell failures apart.
    pub fn code(&self) -> &str {
        match self {
            Self::InvalidInput(_) => "invalid_input",
            Self::TooLarge(_) => "too_large",
            Self::ModelCorrupt(_) => "model_corrupt",
            Self::Backend(_) => "backend_unavailable",
            Self::LibraryCorrupt(_) => "library_corrupt",
            Self::LibraryNewer(_) => "library_newer",
            Self::Aborted => "aborted",
            Self::Host { code, .. } => code,
        }
    }
}

/// A result whose failure is an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;
