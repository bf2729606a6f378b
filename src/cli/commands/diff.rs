use std::io::{self, BufRead, IsTerminal};

use anyhow::{Result, bail};
use clap::ValueEnum;
use sgfkit::report::{
    ComparisonTotals, RecountSummary, comparison_row, comparison_text, rule_table,
};
use sgfkit::{Preferences, Recount, Rules, Side, Stated, say};

use crate::cli::counting::{CountedMove, Counting, Tabulation};
use crate::cli::inputs::Inputs;
use crate::cli::options::{self, Build, Global, RuleDefaults};
use crate::cli::output;
use crate::cli::page::{Page, Status};
use crate::cli::session::{Session, Setup};

#[derive(clap::Args)]
#[command(after_long_help = "\
Each rule set is compared with the first one that you name, and a positive shift favours Black.
With no games, the rule sets themselves are compared.

The name `recorded` stands for each game's own rules, komi and result. If you name it first, the
recorded margin steers the count. To give one rule set a komi of its own, write NAME+komi=7.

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
    moment: CountedMove,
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

sgfkit::totals! {
    struct Totals {
        differences: ComparisonTotals,
        recount: Recount,
    }
}

fn sides(names: &[String], shared: &Preferences) -> Result<Vec<Side>> {
    let mut sides: Vec<Side> = Vec::new();
    for name in names.iter().map(|name| name.trim()) {
        let fixed = |mut rules: Rules| {
            shared.overrides.iter().for_each(|change| rules.apply(change));
            Ok(Side::from(rules))
        };
        let named: Result<Vec<Side>> = match name {
            "all" => Rules::presets().into_iter().map(fixed).collect(),
            _ if Side::is_own(name) => name.parse().map(|side| vec![side]).map_err(Into::into),
            _ => options::rule_set(name).and_then(fixed).map(|side| vec![side]),
        };
        for mut side in named.map_err(|error| error.context(format!("--rules {name}")))? {
            if sides.iter().any(|other| other.name() == side.name() && *other != side) {
                // An edited copy of a preset's file often keeps its name.
                side = side.named(name);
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
    let (Args { only, table, .. }, shared) = (args, args.defaults.preferences());
    let sides = sides(&args.rules, &shared)?;
    let nothing_is_piped =
        || io::stdin().is_terminal() || io::stdin().lock().fill_buf().is_ok_and(<[u8]>::is_empty);
    if !args.inputs.are_named() && nothing_is_piped() {
        let sets: Option<Vec<_>> = sides.iter().map(Side::definition).collect();
        let Some(sets) = sets.filter(|_| !table.is_page()) else {
            bail!("no input: name files or directories, or pipe a record in");
        };
        return output::print(rule_table(&sets, table.report.form.format(), true));
    }
    let mut setup = Setup { batch: Some(4), ..args.counting.setup(shared) };
    let (has_choice, counts_all) = (!table.fields.is_empty(), *only != [Aspect::Legality]);
    let by;
    (setup.rows, by) = table
        .rows(&comparison_row(None, &sides, table.format(), has_choice), &setup.preferences)?;
    let scorer = args.counting.scorers(&setup.preferences)?;
    let scorer = || scorer().given(args.moment.move_number, sgfkit::Scorer::after_move);
    let mut session = Session::open(&setup, &args.inputs, global)?;
    let Totals { differences, recount } =
        session.read(scorer, |game, scorer, page: &mut Page<Totals>| {
            if !counts_all && !scorer.legality_differs(game, &sides)? {
                return Ok(());
            }
            let comparison = scorer.compare_rules(game, &sides)?;
            page.totals.differences.add(&comparison);
            page.totals.recount.add_comparison(game, &comparison, &by)?;
            let is_sound = comparison.set_apart().is_none();
            let differs = |aspect: &Aspect| match aspect {
                Aspect::Legality => comparison.disputed.is_some(),
                Aspect::Winner => is_sound && comparison.winner_differs(),
                Aspect::Margin => is_sound && comparison.margin_differs(),
            };
            match setup.rows.are_wanted() {
                _ if table.is_page() => page.totals.differences.add_case(game, &comparison),
                _ if table.is_summary() || !(only.is_empty() || only.iter().any(differs)) => {}
                true => setup.rows.write(
                    game,
                    &comparison_row(Some(&comparison), &sides, table.format(), has_choice),
                    &mut page.out,
                )?,
                false => {
                    say!(page.out, "{}: {}", game.place(), comparison_text(&comparison, args.board))
                }
            }
            Ok(())
        })?;
    let is_collection = !setup.rows.are_wanted() && recount.games() > 1 && counts_all;
    let sides = Vec::from_iter(sides.iter().map(|side| Stated::of_side(side, &setup.preferences)));
    let summary = RecountSummary::new(recount, &sides, &by);
    if table.is_page() {
        session.print(&differences.to_html(&summary, &sides, &session.origin("--format csv")));
    } else if table.is_summary() || is_collection {
        session.print(&summary.write(table.report.form.format()));
    }
    session.remarks = differences.remarks(counts_all);
    session.close()
}
