//! What a sandboxed bot cannot do, each beside a control that can. All targets are the test's own.
#![cfg(target_os = "linux")]

use std::net::TcpListener;
use std::os::unix::net::UnixListener;

use std::time::Duration;

use hilltop_engine::{Request, Seed};
use hilltop_runtimes::Runtimes;

use crate::support::{HOSTING, Tested, python_program, settings, summary};

/// Whether `attempt` works with the sandbox, and without it. `{outside}` is a folder of the test's.
fn works(attempt: &str) -> [bool; 2] {
    works_under(u8::MAX, attempt)
}

/// The same on a kernel whose Landlock has this `abi`.
fn works_under(abi: u8, attempt: &str) -> [bool; 2] {
    [true, false].map(|sandbox| {
        let (outside, mut settings) = (tempfile::tempdir().unwrap(), settings());
        std::fs::write(outside.path().join("rival.js"), "secret").unwrap();
        let _listener = UnixListener::bind(outside.path().join("socket")).unwrap();
        let attempt = attempt.replace("{outside}", &format!("{}/", outside.path().display()));
        let setup = format!("import socket, resource\ntry:\n  {attempt}\n  print('it worked', file=sys.stderr)\nexcept (OSError, MemoryError, ValueError, AssertionError):\n  print('it was refused', file=sys.stderr)");
        (settings.sandbox, settings.landlock_abi) = (sandbox, abi);
        let log = Tested::with(settings, &python_program(&setup, "pass"), "1").ask("1").log.concat();
        assert!(log.starts_with("it w"), "{attempt}: {log}");
        log == "it worked"
    })
}

#[test]
fn files_outside_are_out_of_reach() {
    for attempt in [
        "open('{outside}rival.js').read()",
        "os.listdir('{outside}')",
        "os.listdir('..')",
        "open('{outside}new', 'w')",
        "os.remove('{outside}rival.js')",
        "os.truncate('{outside}rival.js', 0)",
        "os.chmod('{outside}rival.js', 0o777); assert os.stat('{outside}rival.js').st_mode & 1",
        "open(f'/proc/{os.getppid()}/cmdline').read()",
    ] {
        assert_eq!(works(attempt), [false, true], "{attempt}");
    }
}

#[test]
fn its_scratch_folder_and_its_own_files_and_children_are_not() {
    let attempt = "open('bot.py').read(); open(os.environ['TMPDIR'] + '/a', 'w').write('a'); import subprocess; subprocess.Popen(['sleep', '9']).kill()";
    assert_eq!(works(attempt), [true, true]);
}

#[test]
fn no_kernel_lets_it_empty_or_move_a_file_outside() {
    for abi in 1..=6 {
        for attempt in [
            "os.open('{outside}rival.js', os.O_TRUNC | os.O_RDONLY)",
            "os.open('{outside}rival.js', os.O_TRUNC | 3)",
            "os.open('{outside}rival.js', os.O_TRUNC | os.O_WRONLY)",
            "os.truncate('{outside}rival.js', 0)",
            "os.link('{outside}rival.js', 'mine')",
            "os.rename('{outside}rival.js', 'mine')",
            &format!("os.kill({}, 28)", std::process::id()),
        ] {
            assert_eq!(works_under(abi, attempt), [false, true], "ABI {abi}: {attempt}");
        }
        let ordinary = "open('log', 'w').write('a'); open('log', 'w').truncate(0); os.rename('log', 'old'); import shutil; shutil.move('old', os.environ['TMPDIR'])";
        assert_eq!(works_under(abi, ordinary), [true, true], "ABI {abi}");
    }
}

#[test]
fn ordinary_calls_work() {
    for attempt in [
        "import shutil; shutil.copy2('bot.py', 'copy.py'); os.truncate('copy.py', 0)",
        "os.mkfifo('pipe')",
        "open('a', 'w').close(); os.posix_fallocate(os.open('a', os.O_RDWR), 0, 99)",
        "import threading; [threading.Thread(target=time.sleep, args=[9], daemon=True).start() for _ in range(120)]",
        "import multiprocessing; assert multiprocessing.Pool(2).map(abs, [-1]) == [1]",
    ] {
        assert_eq!(works(attempt), [true, true], "{attempt}");
    }
}

#[test]
fn what_it_writes_in_its_folder_is_gone_in_the_next_match() {
    let entry = python_program(
        "print(os.path.exists('log'), open('bot.toml').read()[0], file=sys.stderr); open('log', 'w'); open('bot.toml', 'w')",
        "pass",
    );
    let runtimes = Runtimes::new(settings());
    for _ in 0..2 {
        let mut bot = runtimes.start(&HOSTING, &entry, &Seed::new("1"), 0).unwrap();
        assert_eq!(
            bot.ask(&Request::new(Some(b"1"), 99, Duration::from_secs(2))).unwrap().log,
            ["False r"]
        );
    }
}

#[test]
fn there_are_no_sockets() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    for attempt in [
        &format!("socket.socket().connect(('127.0.0.1', {port}))"),
        "socket.socket(type=socket.SOCK_DGRAM)",
        "socket.socket(socket.AF_UNIX).connect('{outside}socket')",
    ] {
        assert_eq!(works(attempt), [false, true], "{attempt}");
    }
}

#[test]
fn it_cannot_signal_the_host_or_leave_its_group() {
    // A resize of the window, which every process ignores.
    let host = "os.getppid()";
    for attempt in [
        &format!("os.kill({host}, 28)"),
        &format!("os.kill({}, 28)", std::process::id()),
        "os.setpgid(0, 0)",
    ] {
        assert_eq!(works(attempt), [false, true], "{attempt}");
    }
}

#[test]
fn it_cannot_exceed_its_memory_or_lift_the_limit() {
    for attempt in ["bytearray(2000 << 20)", "resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))"] {
        assert_eq!(works(attempt), [false, true], "{attempt}");
    }
}

#[test]
fn its_processes_share_one_allowance_of_memory_number_and_disk() {
    for (greed, excess) in [
        ("os.fork(); os.fork(); kept = b'x' * (200 << 20)", "512 MiB of memory"),
        (
            "[os.posix_spawn('/bin/sleep', ['sleep', '9'], {}) for _ in range(150)]",
            "128 processes and threads",
        ),
        (
            "[open(os.environ['TMPDIR'] + f'/{n}', 'w').truncate(30 << 20) for n in range(3)]",
            "64 MiB of disk",
        ),
    ] {
        let reply =
            Tested::new(&python_program(&format!("{greed}; time.sleep(60)"), "pass")).ask("1");
        assert_eq!(summary(&reply), "none, out of memory");
        assert!(reply.failure.unwrap().message.contains(excess), "{greed}");
    }
}
