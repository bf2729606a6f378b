mod comparison;
mod summary;

use std::io::{self, BufRead, IsTerminal};

use anyhow::{Result, bail};
use clap::ValueEnum;
use serde_json::{Map, Value};

use crate::batch::Entry;
use crate::cli::counting::Counting;
use crate::cli::courier;
use crate::cli::options::{self, Format, Global, Inputs, Report, RuleDefaults};
use crate::cli::session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, say};
use crate::cli::{rows, rule_table};
use crate::record::Preferences;
use crate::rules::{Rules, all_presets};
use crate::scoring::legality::Legality;
use crate::scoring::{self, Scorer};
use comparison::Comparison;
use summary::Summary;

#[derive(clap::Args)]
#[command(after_long_help = "\
Differences are from the first rule set named; positive ones favour Black.
With no games, the definitions are compared.

Examples:
  sgfkit diff --rules all game.sgf
  sgfkit diff --rules japanese,chinese --only winner games/
  sgfkit diff --rules aga,new-zealand")]
pub struct Args {
    /// Two or more rule sets (names or TOML files), or `all`
    #[arg(long, value_name = "A,B", value_delimiter = ',', required = true)]
    rules: Vec<String>,
    /// Show only the games that differ in this
    #[arg(long, value_name = "WHAT", value_delimiter = ',', help_heading = "Output")]
    only: Vec<Aspect>,
    /// Show the points that count differently
    #[arg(long, help_heading = "Output")]
    board: bool,
    /// Print only the totals: flipped winners and a histogram of margin shifts
    #[arg(long, help_heading = "Output")]
    summary: bool,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    counting: Counting,
    #[command(flatten)]
    defaults: RuleDefaults,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Aspect {
    Legality,
    Winner,
    Margin,
}

struct Diff<'a> {
    args: &'a Args,
    /// One for each rule set.
    preferences: Vec<Preferences>,
    names: Vec<String>,
    options: scoring::Options,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let shared = Preferences { komi: args.counting.komi, ..args.defaults.preferences() };
    let mut sets: Vec<Rules> = Vec::new();
    for name in &args.rules {
        let named = match name.trim() {
            "all" => all_presets(),
            name => vec![
                options::rule_set(name)
                    .map_err(|error| error.context(format!("--rules {name}")))?,
            ],
        };
        for mut rules in named {
            shared.overrides.iter().try_for_each(|change| rules.change(change))?;
            if sets.iter().any(|other| other.name == rules.name && *other != rules) {
                // An edited copy of a preset's file often keeps its name.
                rules.name = name.clone().into();
            }
            if !sets.contains(&rules) {
                sets.push(rules);
            }
        }
    }
    if sets.len() < 2 {
        bail!("--rules needs two or more different rule sets, as in japanese,chinese, or `all`");
    }
    let nothing_is_piped =
        || io::stdin().is_terminal() || io::stdin().lock().fill_buf().is_ok_and(<[u8]>::is_empty);
    if !args.inputs.are_named() && nothing_is_piped() {
        return courier::print(rule_table::write(&sets, args.report.format, true));
    }
    let names = sets.iter().map(|rules| rules.name().to_owned()).collect();
    let under = |rules| Preferences { rules: Some(rules), overrides: Vec::new(), ..shared.clone() };
    let preferences = sets.into_iter().map(under).collect();
    session::run(
        &Diff { args, preferences, names, options: args.counting.options()? },
        &args.inputs,
        global,
    )
}

impl Task for Diff<'_> {
    type Scratch = Scorer;
    type Totals = Summary;
    type Row = Map<String, Value>;

    fn format(&self) -> Format {
        if self.args.summary { Format::Text } else { self.args.report.format }
    }

    fn games_per_unit(&self) -> usize {
        4
    }

    fn blank_row(&self) -> Self::Row {
        comparison::row(None, &self.names, self.format())
    }

    fn game(&self, entry: &Entry<'_>, scorer: &mut Scorer, page: &mut Page<Summary>) {
        let Some(record) = self.record(entry, page) else { return };
        let terms: Vec<_> =
            self.preferences.iter().map(|preferences| preferences.terms(&record)).collect();
        let legality =
            Legality::of(&record, terms.iter().map(|terms| &*terms.rules), &mut scorer.referee);
        // Counting is the slow part, and is not needed to pass over a game here.
        if self.args.only == [Aspect::Legality] && legality.first_disputed().is_none() {
            return;
        }
        let played_under = self.args.defaults.preferences().played_under(&record);
        let judge = || {
            scorer.judge(
                &record,
                &played_under,
                terms.iter().map(|terms| &*terms.rules),
                &self.options,
            )
        };
        let judgment = match self.options.counts(&record).then(judge).transpose() {
            Ok(judgment) => judgment,
            Err(error) => {
                return self.refuse(entry.place, &error.to_string(), Status::Trouble, page);
            }
        };
        let comparison = Comparison::new(&record, &terms, legality, judgment);
        page.totals.add(&comparison);
        let differs = |aspect: &Aspect| match aspect {
            Aspect::Legality => comparison.legality.first_disputed().is_some(),
            Aspect::Winner => comparison.winner_differs(),
            Aspect::Margin => comparison.margin_differs(),
        };
        if self.args.summary || !(self.args.only.is_empty() || self.args.only.iter().any(differs)) {
            return;
        }
        if self.format() == Format::Text {
            say!(page.out, "{}: {}", game_name(entry.place), comparison.text(self.args.board));
        } else {
            let row = comparison::row(Some(&comparison), &self.names, self.format());
            rows::write(self.format(), entry.place, &row, None, &mut page.out);
        }
    }

    fn absorb(&self, totals: &mut Summary, page: Summary, _out: &mut Vec<u8>) {
        totals.absorb(page);
    }

    fn finish(&self, totals: Summary, out: &mut Vec<u8>) -> Vec<String> {
        let is_collection = self.format() == Format::Text
            && totals.games > 1
            && self.args.only != [Aspect::Legality];
        if self.args.summary || is_collection {
            out.extend(totals.report(&self.names, self.args.report.format).bytes());
        }
        totals.remarks(self.args.only != [Aspect::Legality])
    }
}
