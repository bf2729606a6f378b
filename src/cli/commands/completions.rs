use anyhow::Result;
use clap_complete::Shell;

use crate::cli::output;
use crate::cli::page::Status;

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit completions bash > ~/.local/share/bash-completion/completions/sgfkit
  sgfkit completions zsh > ~/.zfunc/_sgfkit
  sgfkit completions fish > ~/.config/fish/completions/sgfkit.fish
  sgfkit completions powershell >> $PROFILE")]
pub struct Args {
    /// The shell to write for
    shell: Shell,
}

pub fn run(args: &Args, mut definition: clap::Command) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut definition, "sgfkit", &mut script);
    output::print(script)
}
