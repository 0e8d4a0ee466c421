//! The `hilltop` command.

fn main() -> std::process::ExitCode {
    hilltop::Arena::new().main()
}
