//! The child that builds or watches over one process bot.
//!
//! It is outside the sandbox. When its input ends, for whatever reason, it kills all that the bot
//! started and removes its folders.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Component, Path};

use hilltop_engine::calls::ProcessStyle;
use hilltop_engine::{Fault, FaultKind};
use rustix::io::Errno;

use super::fork_server::Watch;
use super::line_protocol::LineProtocol;
use super::line_protocol::forking::Forking;
use super::per_call::PerCall;
use super::scratch::Scratch;
use super::{BUILD_TIMEOUT, BuildRequest, Launch};

use crate::wire::{self, Blame, ChildRequest, Response, Session};

pub(crate) fn supervise() -> io::Result<()> {
    // If this process is killed, the host finds what is left of the bot by its session.
    rustix::process::setsid()?;
    wire::respond(&Ok::<bool, String>(false))?;
    // Unbuffered, so that polling it tells whether a request waits.
    let mut input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (mut buffer, mut _root, mut bot) = (Vec::new(), None, None::<LineProtocol>);
    let (mut per_call, mut watch) = (None::<PerCall>, Watch::default());
    let mut forking = Forking::default();
    loop {
        if let Some(bot) = &mut bot {
            bot.idle();
        }
        watch.idle();
        let response = match wire::receive(&mut input, &mut buffer)? {
            ChildRequest::Build(build_request) => {
                let root = _root.insert(Scratch::adopt(build_request.root.clone()));
                build(build_request, root).or_else(blame)
            }
            ChildRequest::Launch(launch, session) if launch.style == ProcessStyle::Arguments => {
                PerCall::new(launch, session)
                    .map(|made| per_call = Some(made))
                    .map(|()| Response::default())
                    .or_else(blame)
            }
            ChildRequest::Ask(exchange) if let Some(program) = &mut per_call => {
                program.ask(&exchange).or_else(blame)
            }
            ChildRequest::ForkServer(request) => watch.handle(request),
            ChildRequest::Launch(launch, session) if launch.is_fork_server => forking
                .start(launch, session)
                .map(|started| bot.insert(started).await_start())
                .or_else(blame),
            ChildRequest::Unload if let Some(bot) = bot.take() => {
                forking.finish(bot);
                continue;
            }
            ChildRequest::Launch(launch, session) => LineProtocol::start(launch, session, false)
                .map(|started| bot.insert(started).await_start())
                .or_else(blame),
            ChildRequest::Ask(exchange) if let Some(bot) = &mut bot => Ok(bot.ask(&exchange)),
            _ => Err(io::Error::other("a request is out of place")),
        };
        wire::respond(&response.unwrap_or_else(|cause| Response {
            blame: Blame::Host { cause: cause.to_string(), is_transient: false },
            ..Response::default()
        }))?;
    }
}

/// A path that makes no sense, or a program that cannot be run, is the entry's doing.
/// Anything else is this machine's.
fn blame(cause: io::Error) -> io::Result<Response> {
    let entry_errors = [
        Errno::NOENT,
        Errno::ACCESS,
        Errno::TOOBIG,
        Errno::NOEXEC,
        Errno::NAMETOOLONG,
        Errno::NOTDIR,
        Errno::ISDIR,
        Errno::LOOP,
        Errno::EXIST,
    ];
    let is_entry_error =
        Errno::from_io_error(&cause).is_some_and(|number| entry_errors.contains(&number));
    if is_entry_error {
        Ok(Response::spent(Fault::new(FaultKind::Crash, format!("it cannot be started: {cause}"))))
    } else {
        Err(cause)
    }
}

fn build(build_request: BuildRequest, root: &Scratch) -> io::Result<Response> {
    let folder = root.path().join("bot");
    fs::create_dir(&folder)?;
    for (name, bytes) in &build_request.files {
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Ok(Response::spent(Fault::new(
                FaultKind::Crash,
                format!("`{name}` is outside the folder"),
            )));
        }
        fs::create_dir_all(folder.join(name).with_file_name(""))?;
        fs::write(folder.join(name), bytes)?;
    }
    for (name, target) in &build_request.links {
        symlink(target, folder.join(name))?;
    }
    make_executable(&folder);
    let mut response = Response::default();
    if let Some(launch) = build_request.build {
        let session = Session::for_check(BUILD_TIMEOUT);
        let building =
            LineProtocol::start(Launch { folder: folder.clone(), ..launch }, session, true);
        response = building.map(|mut building| building.await_start())?;
        make_executable(&folder);
    }
    response.reply.answer = Some(folder.into_os_string().into_vec());
    Ok(response)
}

/// Entries arrive without their modes, and `chmod` does nothing in the sandbox. Links are not
/// followed. A file that this misses shows itself by failing to run.
fn make_executable(folder: &Path) {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|item| item.file_type().is_file());
    files.for_each(|file| _ = fs::set_permissions(file.path(), Permissions::from_mode(0o700)));
}
