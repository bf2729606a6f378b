mod comparison;
mod totals;

use std::io::{self, BufRead, IsTerminal};

use anyhow::{Result, bail};
use clap::ValueEnum;
use serde_json::{Map, Value};

use crate::Error;
use crate::cli::columns::Columns;
use crate::cli::counting::{Counting, CountingPlan};
use crate::cli::options::{self, Global, Inputs, RuleDefaults};
use crate::cli::outcomes::Summary;
use crate::cli::tabulation::Tabulation;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, say};
use crate::cli::{delivery, rule_table, session};
use crate::game::Game;
use crate::ops::groups::Total;
use crate::ops::outcomes::{Outcomes, Stated};
use crate::ops::rule_diff::ComparisonRow;
use crate::ops::{Scorer, Side};
use crate::record::Preferences;
use crate::rules::{Rules, all_presets};
use crate::table::{self as rows, Format};
use totals::Totals;

#[derive(clap::Args)]
#[command(after_long_help = "\
Differences are from the first rule set named; positive ones favour Black.
`recorded` is each game with its own rules, komi and result. If it is first, the recorded margin
steers the count. NAME+komi=7 gives one rule set a komi of its own.
With no games, the definitions are compared.

Examples:
  sgfkit diff --rules all game.sgf
  sgfkit diff --rules japanese,chinese --only winner games/
  sgfkit diff --rules recorded,chinese+komi=7 --by decade games/
  sgfkit diff --rules aga,new-zealand")]
pub struct Args {
    /// Two or more rule sets (names, TOML files or `recorded`), or `all`
    #[arg(long, value_name = "A,B", value_delimiter = ',', required = true)]
    rules: Vec<String>,
    /// Show only the games that differ in this
    #[arg(long, value_name = "WHAT", value_delimiter = ',', help_heading = "Output")]
    only: Vec<Aspect>,
    /// Show the points that count differently
    #[arg(long, help_heading = "Output")]
    board: bool,
    #[command(flatten)]
    table: Tabulation,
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
    sides: Vec<Side>,
    plan: CountingPlan,
    columns: Option<Columns>,
}

/// What a table has for each rule set, and what `--fields` can choose besides.
const SIDE_KEYS: [&str; 4] = ["first_illegal_move", "margin", "winner", "terms"];
const MORE_SIDE_KEYS: [&str; 6] =
    ["result", "komi", "shift", "margin_low", "margin_high", "winner_from"];

fn sides(names: &[String], shared: &Preferences) -> Result<Vec<Side>> {
    let mut sides: Vec<Side> = Vec::new();
    for name in names.iter().map(|name| name.trim()) {
        let fixed = |mut rules: Rules| {
            shared.overrides.iter().try_for_each(|change| rules.change(change))?;
            Ok(Side::from(rules))
        };
        let named: Result<Vec<Side>> = match name {
            "all" => all_presets().into_iter().map(fixed).collect(),
            _ if Side::is_own(name) => name.parse().map(|side| vec![side]).map_err(Into::into),
            _ => options::rule_set(name).and_then(fixed).map(|side| vec![side]),
        };
        for mut side in named.map_err(|error| error.context(format!("--rules {name}")))? {
            if sides.iter().any(|other| other.name == side.name && *other != side) {
                // An edited copy of a preset's file often keeps its name.
                side.name = name.to_owned();
            }
            if !sides.contains(&side) {
                sides.push(side);
            }
        }
    }
    if sides.len() < 2 {
        bail!("--rules needs two or more different rule sets, as in japanese,chinese, or `all`");
    }
    Ok(sides)
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let shared = args.defaults.preferences();
    let sides = sides(&args.rules, &shared)?;
    let nothing_is_piped =
        || io::stdin().is_terminal() || io::stdin().lock().fill_buf().is_ok_and(<[u8]>::is_empty);
    if !args.inputs.are_named() && nothing_is_piped() {
        let definition =
            |side: &Side| Some(Rules { name: side.name.clone().into(), ..side.rules()?.clone() });
        let Some(sets) = sides
            .iter()
            .map(definition)
            .collect::<Option<Vec<_>>>()
            .filter(|_| !args.table.is_page())
        else {
            bail!("no input: name files or directories, or pipe a record in");
        };
        return delivery::print(rule_table::write(&sets, args.table.report.form.format(), true));
    }
    let mut diff = Diff { args, sides, plan: args.counting.plan(shared)?, columns: None };
    diff.columns = args.table.columns(&diff.blank_row(), &diff.plan)?;
    session::run(&diff, &args.inputs, global)
}

impl Diff<'_> {
    /// Tables get columns for each rule set instead of a list.
    fn row(&self, comparison: &impl serde::Serialize) -> Map<String, Value> {
        let (mut row, has_choice) = (rows::fields(comparison), !self.args.table.fields.is_empty());
        if self.format() != Format::Jsonl || has_choice {
            let [results, set_apart] =
                ["results", "set_apart"].map(|key| row.shift_remove(key).unwrap_or_default());
            for (index, side) in self.sides.iter().enumerate() {
                for key in SIDE_KEYS.iter().chain(MORE_SIDE_KEYS.iter().filter(|_| has_choice)) {
                    row.insert(format!("{}_{key}", side.name), results[index][key].clone());
                }
            }
            row.insert("set_apart".to_owned(), set_apart);
            row.extend(has_choice.then(|| ("results".to_owned(), results)));
        }
        row
    }

    fn stated(&self, side: &Side) -> Stated {
        if side.is_recorded() {
            Stated::recorded()
        } else {
            Stated::of(side.name(), &side.preferences(&self.plan.preferences))
        }
    }
}

impl Task for Diff<'_> {
    type Tools = Scorer;
    type Totals = Totals;
    type Row = Map<String, Value>;

    fn tools(&self) -> Scorer {
        self.plan.scorer()
    }

    fn format(&self) -> Format {
        self.args.table.format()
    }

    fn columns(&self) -> Option<&Columns> {
        self.columns.as_ref()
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
        page: &mut Page<Totals>,
    ) -> Result<(), Error> {
        let Args { only, table, board, .. } = self.args;
        if *only == [Aspect::Legality] && !scorer.legality_differs(game, &self.sides)? {
            return Ok(());
        }
        let comparison = scorer.compare_rules(game, &self.sides)?;
        page.totals.add(&comparison);
        page.totals.recount.add(&Outcomes::of_comparison(&comparison), table.keys(game, scorer)?);
        let is_sound = comparison.set_apart().is_none();
        let differs = |aspect: &Aspect| match aspect {
            Aspect::Legality => comparison.disputed.is_some(),
            Aspect::Winner => is_sound && comparison.winner_differs(),
            Aspect::Margin => is_sound && comparison.margin_differs(),
        };
        match self.format() {
            _ if table.is_page() => page.totals.add_case(game, &comparison),
            _ if table.is_summary() || !(only.is_empty() || only.iter().any(differs)) => {}
            Format::Text if self.columns.is_none() => say!(
                page.out,
                "{}: {}",
                game_name(game.place()),
                comparison::text(&comparison, *board)
            ),
            _ => self.write_row(game, &self.row(&comparison), page)?,
        }
        Ok(())
    }

    fn absorb(&self, totals: &mut Totals, page: Totals, _out: &mut Vec<u8>) {
        totals.absorb(page);
    }

    fn finish(&self, totals: Totals, out: &mut Vec<u8>) -> Vec<String> {
        let (table, counts_all) = (&self.args.table, self.args.only != [Aspect::Legality]);
        let is_collection = self.format() == Format::Text
            && self.columns.is_none()
            && totals.recount.whole.games() > 1
            && counts_all;
        let (remarks, sides) = (
            totals.remarks(counts_all),
            self.sides.iter().map(|side| self.stated(side)).collect::<Vec<_>>(),
        );
        let summary = Summary::new(totals.recount, &sides, &table.by);
        if table.is_page() {
            out.extend(totals::as_page(&summary, &totals.cases, &sides).bytes());
        } else if table.is_summary() || is_collection {
            out.extend(summary.write(table.report.form).bytes());
        }
        remarks
    }
}
