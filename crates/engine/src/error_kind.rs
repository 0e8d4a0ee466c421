//! Whose doing an error is.

/// What a caller can do about an error. A bot's [`Fault`](crate::Fault) is no error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The request, or a file that it names, is wrong. The same request will fail again.
    BadInput,
    /// This machine or the network failed, as with a full disk. The same request may work later.
    Host,
    /// Hilltop or a game has a bug.
    Bug,
}
