mod comparison;
mod summary;

use std::io::{self, BufRead, IsTerminal};

use anyhow::{Result, bail};
use clap::ValueEnum;
use serde_json::{Map, Value};

use crate::Error;
use crate::cli::counting::{Counting, CountingPlan};
use crate::cli::options::{self, Global, Inputs, Report, RuleDefaults};
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, say};
use crate::cli::{delivery, rule_table, session};
use crate::game::Game;
use crate::ops::Scorer;
use crate::ops::rule_diff::ComparisonRow;
use crate::ops::rule_diff::summary::Summary;
use crate::rules::{Rules, all_presets};
use crate::table::{self as rows, Format};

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
    sets: Vec<Rules>,
    plan: CountingPlan,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let shared = args.defaults.preferences();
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
        return delivery::print(rule_table::write(&sets, args.report.format, true));
    }
    session::run(&Diff { args, sets, plan: args.counting.plan(shared)? }, &args.inputs, global)
}

impl Diff<'_> {
    /// Tables get columns for each rule set instead of a list.
    fn row(&self, comparison: &impl serde::Serialize) -> Map<String, Value> {
        let mut row = rows::fields(comparison);
        if self.format() != Format::Jsonl {
            let results = row.shift_remove("results").unwrap_or_default();
            for (set, rules) in self.sets.iter().enumerate() {
                for key in ["first_illegal_move", "margin", "winner", "terms"] {
                    row.insert(format!("{}_{key}", rules.name()), results[set][key].clone());
                }
            }
        }
        row
    }
}

impl Task for Diff<'_> {
    type Tools = Scorer;
    type Totals = Summary;
    type Row = Map<String, Value>;

    fn tools(&self) -> Scorer {
        self.plan.scorer()
    }

    fn format(&self) -> Format {
        if self.args.summary { Format::Text } else { self.args.report.format }
    }

    fn point_option(&self) -> &'static str {
        self.args.counting.point_option()
    }

    fn least_jobs(&self) -> usize {
        self.plan.least_jobs()
    }

    fn games_per_unit(&self) -> usize {
        4
    }

    fn blank_row(&self) -> Self::Row {
        self.row(&ComparisonRow::default())
    }

    fn game(
        &self,
        game: &Game<'_>,
        scorer: &mut Scorer,
        page: &mut Page<Summary>,
    ) -> Result<(), Error> {
        if self.args.only == [Aspect::Legality] && !scorer.legality_differs(game, &self.sets)? {
            return Ok(());
        }
        let comparison = scorer.compare_rules(game, &self.sets)?;
        page.totals.add(&comparison);
        let differs = |aspect: &Aspect| match aspect {
            Aspect::Legality => comparison.disputed.is_some(),
            Aspect::Winner => comparison.winner_differs(),
            Aspect::Margin => comparison.margin_differs(),
        };
        match self.format() {
            _ if self.args.summary
                || !(self.args.only.is_empty() || self.args.only.iter().any(differs)) => {}
            Format::Text => {
                say!(
                    page.out,
                    "{}: {}",
                    game_name(game.place()),
                    comparison::text(&comparison, self.args.board)
                )
            }
            format => {
                rows::write(format, game.place(), &self.row(&comparison), None, &mut page.out)
            }
        }
        Ok(())
    }

    fn absorb(&self, totals: &mut Summary, page: Summary, _out: &mut Vec<u8>) {
        totals.absorb(page);
    }

    fn finish(&self, totals: Summary, out: &mut Vec<u8>) -> Vec<String> {
        let is_collection = self.format() == Format::Text
            && totals.games > 1
            && self.args.only != [Aspect::Legality];
        if self.args.summary || is_collection {
            out.extend(summary::report(&totals, &self.sets, self.args.report.format).bytes());
        }
        summary::remarks(&totals, self.args.only != [Aspect::Legality])
    }
}
