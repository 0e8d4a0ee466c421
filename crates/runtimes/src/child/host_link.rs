//! An engine's end of its link to the host.

use std::cell::RefCell;
use std::io;

use super::mailbox::{Delivery, Mailbox};
use crate::wire::{self, ChildRequest, Response};

#[derive(Default)]
struct Link {
    mailbox: Option<Mailbox>,
    requests: u32,
    responses: u32,
    /// Whether the last request came in the mailbox, where the host then waits.
    is_awaited: bool,
}

// A VM's native functions use it too, in the middle of a request.
thread_local!(static LINK: RefCell<Link> = RefCell::default());

/// Takes up the mailbox, if the host has passed one as standard error.
pub(super) fn open() -> io::Result<bool> {
    let mailbox = Mailbox::map(rustix::stdio::stderr());
    rustix::stdio::dup2_stderr(std::fs::File::options().write(true).open("/dev/null")?)?;
    let is_mapped = mailbox.is_some();
    LINK.set(Link { mailbox, ..Link::default() });
    Ok(is_mapped)
}

/// Waits for the next request. It borrows from `buffer`.
pub(crate) fn receive(buffer: &mut Vec<u8>) -> io::Result<ChildRequest<'_>> {
    let is_here = LINK.with_borrow_mut(|link| {
        link.requests = link.requests.wrapping_add(1);
        let wait = |mailbox: &Mailbox| loop {
            if let Some(delivery) = mailbox.slots().requests.take(link.requests, None, buffer) {
                break delivery;
            }
        };
        link.is_awaited = link.mailbox.as_ref().map(wait) == Some(Delivery::Here);
        link.is_awaited
    });
    match is_here {
        true => wire::decode(buffer)?.ok_or_else(|| io::ErrorKind::UnexpectedEof.into()),
        false => wire::receive(&mut io::stdin().lock(), buffer),
    }
}

pub(crate) fn respond(response: &Response) -> io::Result<()> {
    let frame = wire::encode(response)?;
    let delivery = LINK.with_borrow_mut(|link| {
        let mailbox = link.mailbox.as_ref().filter(|_| link.is_awaited)?;
        link.responses = link.responses.wrapping_add(1);
        Some(mailbox.slots().responses.post(link.responses, Some(&frame)))
    });
    if delivery == Some(Delivery::Here) { Ok(()) } else { wire::write_out(&frame) }
}
