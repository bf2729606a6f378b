use anyhow::{Result, anyhow};
use sgfkit::report::table;
use sgfkit::{Code, say};

use crate::cli::options::Global;
use crate::cli::output;
use crate::cli::page::Status;

#[derive(clap::Args)]
#[command(after_long_help = "Examples:\n  sgfkit explain ko\n  sgfkit explain")]
pub struct Args {
    /// A finding's code, such as `ko`
    #[arg(value_parser = code)]
    code: Option<Code>,
}

pub fn code(name: &str) -> Result<Code> {
    Code::named(name).ok_or_else(|| {
        let is_alike = |known: &&str| {
            name.split(['-', '_']).any(|word| word.len() > 1 && known.contains(word))
        };
        let alike: Vec<_> =
            Code::ALL.iter().map(|code| code.name()).filter(is_alike).take(5).collect();
        let hint = if alike.is_empty() {
            String::new()
        } else {
            format!(" (similar: {})", alike.join(", "))
        };
        anyhow!("no such code{hint}; `sgfkit explain` lists them all")
    })
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let Some(code) = args.code else {
        let row = |code: &Code| {
            vec![code.name().to_owned(), code.level_name(), code.about().summary.to_owned()]
        };
        return output::print(table(&Code::ALL.iter().map(row).collect::<Vec<_>>(), ""));
    };
    let about = code.about();
    let mut text = String::new();
    say!(
        text,
        "{}: {}\n\n{}.\n{}",
        global.paint().bold(about.name),
        code.level_name(),
        about.summary,
        about.detail
    );
    if !about.example.is_empty() {
        say!(text, "\nExample:\n  {}", about.example);
    }
    say!(text, "\n`validate --allow {0}` drops it; `--deny {0}` makes it an error.", about.name);
    output::print(text)
}
