//! Children that wait between matches.

use std::process::Stdio;
use std::sync::{Mutex, OnceLock};

use hilltop_engine::HostError;

use crate::Settings;
use crate::child::{Child, Program, Role};
use crate::node::{self, Node};
use crate::resource_limits::ensure_room;
use crate::wire::ChildRequest;

const MAX_IDLE: usize = 48;
/// A full VM, and the process round it.
const ENGINE_BYTES: u64 = 256 << 20;
/// A child that has grown past this is not kept.
const MAX_IDLE_BYTES: u64 = 32 << 20;
const MAX_IDLE_NODE_BYTES: u64 = 128 << 20;
/// Of all that are kept. Node's own code is shared, and yet is counted for each.
const MAX_TOTAL_BYTES: u64 = 2 << 30;

/// A child only ever runs one entry, so a bot that broke out of its VM would find no rival's source.
pub(crate) struct Pool {
    pub(crate) program: Program,
    pub(crate) settings: Settings,
    has_private_shm: OnceLock<bool>,
    node: OnceLock<Node>,
    /// The longest unused first.
    idle: Mutex<Vec<Idle>>,
}

struct Idle {
    entry: [u8; 32],
    child: Child,
    bytes: u64,
}

impl Pool {
    pub(crate) fn new(settings: Settings) -> Self {
        let (has_private_shm, node, idle) = Default::default();
        Self { program: Program(settings.program.clone()), settings, has_private_shm, node, idle }
    }

    pub(crate) fn node(&self) -> Result<&Node, HostError> {
        let find = || Node::find(&self.settings).map(|found| self.node.get_or_init(|| found));
        self.node.get().map_or_else(find, Ok)
    }

    /// Whether this machine lets a process bot have a `/dev/shm` of its own.
    pub(crate) fn has_private_shm(&self) -> bool {
        let probe = || self.program.command(Role::Probe)?.stderr(Stdio::null()).status();
        // A probe that was killed tells nothing.
        *self.has_private_shm.get_or_init(|| (0..10).find_map(|_| probe().ok()?.code()) == Some(0))
    }

    pub(crate) fn take(&self, role: Role, entry: &[u8; 32]) -> Result<Child, HostError> {
        let waiting = self.idle.lock().ok().and_then(|mut idle| {
            let place =
                idle.iter().rposition(|idle| idle.entry == *entry && idle.child.role() == role)?;
            Some(idle.remove(place).child)
        });
        let running = waiting.and_then(|mut child| child.is_running().then_some(child));
        let start = || match role {
            Role::Node => ensure_room(node::PROCESS_BYTES, 0)
                .and_then(|()| Child::start_node(&self.program, self.node()?)),
            Role::Supervisor => Child::start(&self.program, role),
            _ => ensure_room(ENGINE_BYTES, 0).and_then(|()| Child::start(&self.program, role)),
        };
        running.map_or_else(start, Ok)
    }

    pub(crate) fn forget(&self, entry: &[u8; 32]) {
        let _ended = self
            .idle
            .lock()
            .ok()
            .map(|mut idle| Vec::from_iter(idle.extract_if(.., |idle| idle.entry == *entry)));
    }

    pub(crate) fn give_back(&self, entry: &[u8; 32], mut child: Child) {
        let bytes = child.resident_bytes();
        let is_kept = match child.role() {
            Role::Node => bytes <= MAX_IDLE_NODE_BYTES,
            _ => bytes <= MAX_IDLE_BYTES && child.notify(&ChildRequest::Unload),
        };
        child.share_core(false);
        if !is_kept {
            return;
        }
        // Ending a child takes a while, so that happens after the lock is released.
        let _oldest = self.idle.lock().ok().map(|mut idle| {
            idle.push(Idle { entry: *entry, child, bytes });
            let mut total = 0;
            let fits = |idle: &&Idle| {
                total += idle.bytes;
                total <= MAX_TOTAL_BYTES
            };
            let surplus = idle.len() - idle.iter().rev().take(MAX_IDLE).take_while(fits).count();
            Vec::from_iter(idle.drain(..surplus))
        });
    }
}
