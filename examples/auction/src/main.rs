//! The whole `hilltop` command line, with Auction beside the built-in games.

fn main() -> Result<std::process::ExitCode, hilltop::Error> {
    Ok(hilltop::Arena::new().with_game(hilltop_auction::GAME)?.main())
}
