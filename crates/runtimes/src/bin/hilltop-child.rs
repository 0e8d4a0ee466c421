//! Runs bots for a program that cannot call `serve_if_child` in its `main`, such as a test.

fn main() -> std::process::ExitCode {
    hilltop_runtimes::serve_if_child();
    eprintln!("Hilltop starts this program itself; give its path as `Settings::program`");
    std::process::ExitCode::from(2)
}
