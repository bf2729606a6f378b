use anyhow::Result;
use clap::{Subcommand, ValueEnum};

use crate::cli::delivery;
use crate::cli::options::{self, Report};
use crate::cli::rule_table;
use crate::cli::task::Status;
use crate::rules::{Rules, all_presets};
use crate::table::Format;

#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_long_help = "\
Examples:
  sgfkit rules
  sgfkit rules show aga
  sgfkit rules show japanese --rule suicide=allowed --format toml > club.toml"
)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    report: Report,
}

#[derive(Subcommand)]
enum Action {
    /// Print one rule set; as TOML, it is a file that --rules reads back
    Show {
        /// A name or a TOML file
        #[arg(value_parser = options::rule_set)]
        rules: Rules,
        /// Change one field, as in ko=positional
        #[arg(long = "rule", value_name = "FIELD=VALUE", value_parser = options::rule_change)]
        changes: Vec<String>,
        /// The form of the answer
        #[arg(long, default_value = "text")]
        format: ShowFormat,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum ShowFormat {
    Text,
    Toml,
    Jsonl,
}

pub fn run(args: &Args) -> Result<Status> {
    let Some(Action::Show { rules, changes, format }) = &args.action else {
        return delivery::print(rule_table::write(&all_presets(), args.report.format, false));
    };
    let mut rules = rules.clone();
    changes.iter().try_for_each(|change| rules.change(change))?;
    delivery::print(match format {
        ShowFormat::Toml => rules.to_toml(),
        ShowFormat::Text => rule_table::write(&[rules], Format::Text, false),
        ShowFormat::Jsonl => rule_table::write(&[rules], Format::Jsonl, false),
    })
}
