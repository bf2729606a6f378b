//! The `sgfkit` command.

fn main() -> std::process::ExitCode {
    sgfkit::run_command_line()
}
