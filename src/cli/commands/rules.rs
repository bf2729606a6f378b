use anyhow::Result;
use clap::{Subcommand, ValueEnum};
use sgfkit::report::rule_table;
use sgfkit::{Format, RuleChange, Rules};

use crate::cli::options::{self, Report};
use crate::cli::output;
use crate::cli::page::Status;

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
        #[arg(long = "rule", value_name = "FIELD=VALUE")]
        changes: Vec<RuleChange>,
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
        return output::print(rule_table(&Rules::presets(), args.report.format, false));
    };
    let mut rules = rules.clone();
    changes.iter().for_each(|change| rules.apply(change));
    output::print(match format {
        ShowFormat::Toml => rules.to_toml(),
        ShowFormat::Text => rule_table(&[rules], Format::Text, false),
        ShowFormat::Jsonl => rule_table(&[rules], Format::Jsonl, false),
    })
}
