//! The `sgfkit` command. It uses only the public API of the library.

mod cli;
#[cfg(test)]
mod manual;

fn main() -> std::process::ExitCode {
    cli::run_command(std::env::args_os().skip(1)).into()
}
