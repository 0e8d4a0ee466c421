//! Accepts connections, and lets none stay for ever.

use std::collections::HashMap;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use hilltop_runner::Referee;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::runtime::Runtime;
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};

use crate::app::App;
use crate::auth::Peer;
use crate::error::Result;
use crate::limits::{CONNECTION_TIMEOUT, HEADER_TIMEOUT, MAX_CONNECTIONS, MAX_CONNECTIONS_EACH};
use crate::rates::network;

const MAX_THREADS: usize = 16;
const MAX_HEADER_BYTES: usize = 64 << 10;
/// What a request in progress gets to finish in.
const GRACE: Duration = Duration::from_secs(3);
/// A connection is asked to end after this, so that its last request has the rest of its time.
const KEEP_ALIVE: Duration = Duration::from_secs(300);

pub(crate) struct Server {
    runtime: Runtime,
    /// Every task holds a receiver until it has ended.
    stopping: watch::Sender<bool>,
}

impl Server {
    pub(crate) fn start(listener: TcpListener, app: Arc<App>) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .thread_stack_size(Referee::STACK_BYTES)
            .max_blocking_threads(MAX_THREADS)
            .enable_all()
            .build()?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let (stopping, stopped) = watch::channel(false);
        runtime.spawn(accept(listener, Arc::clone(&app), stopped));
        runtime.spawn(async move {
            loop {
                sleep(Duration::from_secs(60)).await;
                app.rates.tidy();
            }
        });
        Ok(Self { runtime, stopping })
    }

    pub(crate) fn stop(self) {
        self.stopping.send_replace(true);
        let _ = self.runtime.block_on(async { timeout(GRACE, self.stopping.closed()).await });
        self.runtime.shutdown_timeout(GRACE);
    }
}

async fn accept(
    listener: tokio::net::TcpListener,
    app: Arc<App>,
    mut stopped: watch::Receiver<bool>,
) {
    // Each connection holds a clone of its network's mark.
    let (mut marks, is_behind_proxy) = (HashMap::<_, Arc<()>>::new(), app.options.is_behind_proxy);
    let (router, room) = (crate::routes::router(app), Arc::new(Semaphore::new(MAX_CONNECTIONS)));
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            _ = stopped.changed() => return,
        };
        let (Ok((stream, peer)), Ok(place)) = (accepted, Arc::clone(&room).try_acquire_owned())
        else {
            // Out of room, or of file descriptors.
            sleep(Duration::from_millis(10)).await;
            continue;
        };
        if marks.len() > 2 * MAX_CONNECTIONS {
            marks.retain(|_, mark| Arc::strong_count(mark) > 1);
        }
        let mark = Arc::clone(marks.entry(network(peer.ip())).or_default());
        if Arc::strong_count(&mark) > 1 + MAX_CONNECTIONS_EACH
            && !is_behind_proxy
            && !peer.ip().to_canonical().is_loopback()
        {
            continue;
        }
        let _ = stream.set_nodelay(true);
        let service = tower::Layer::layer(&Extension(Peer(peer.ip())), router.clone());
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIMEOUT)
            .max_buf_size(MAX_HEADER_BYTES)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(service));
        let mut stopped = stopped.clone();
        tokio::spawn(timeout(CONNECTION_TIMEOUT, async move {
            let (mut connection, _place) = (std::pin::pin!(connection), (place, mark));
            tokio::select! {
                _ = connection.as_mut() => return,
                _ = timeout(KEEP_ALIVE, stopped.changed()) => connection.as_mut().graceful_shutdown(),
            }
            // A visitor who goes away is no failure of ours.
            let _ = connection.await;
        }));
    }
}
