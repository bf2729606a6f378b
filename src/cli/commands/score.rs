use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::batch::Entry;
use crate::board::Color;
use crate::cli::counting::{self, Counting};
use crate::cli::options::{Format, Global, Inputs, Report, RuleChoice};
use crate::cli::rows;
use crate::cli::session::{self, Page, Status, Task};
use crate::cli::text::{game_name, grouped, percent, say, table};
use crate::count::Count;
use crate::diagram::{Figure, ascii};
use crate::record::{Basis, Outcome, Preferences};
use crate::rules::Points;
use crate::scoring::{self, Confidence, DeadFrom, Scorer};

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit score game.sgf --dead A1,B2 --board
  sgfkit score games/ --rules chinese --format csv")]
pub struct Args {
    /// Show how each total is made up [default for a single game]
    #[arg(long, help_heading = "Output")]
    breakdown: bool,
    /// Show the counted board
    #[arg(long, help_heading = "Output")]
    board: bool,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    rules: RuleChoice,
    #[command(flatten)]
    counting: Counting,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Default, Serialize)]
struct Row {
    rules: Option<String>,
    rules_basis: Option<Basis>,
    komi: Option<Points>,
    komi_basis: Option<Basis>,
    margin: Option<Points>,
    winner: Option<&'static str>,
    result: Option<String>,
    result_in_stones: Option<String>,
    confidence: Option<Confidence>,
    recorded: Option<String>,
    agrees: Option<bool>,
    dead: Option<Vec<String>>,
    dead_from: Option<DeadFrom>,
    breakdown: Option<Map<String, Value>>,
}

#[derive(Default)]
struct Totals {
    compared: u64,
    agreeing: u64,
}

struct Score<'a> {
    args: &'a Args,
    preferences: Preferences,
    options: scoring::Options,
    one_file: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let score = Score {
        args,
        preferences: Preferences { komi: args.counting.komi, ..args.rules.preferences() },
        options: args.counting.options()?,
        one_file: args.inputs.is_one_file(),
    };
    session::run(&score, &args.inputs, global)
}

fn breakdown(count: &Count) -> String {
    let line = |name: &str, [black, white]: [String; 2]| {
        vec![format!("  {}", name.replace('_', " ")), black, white]
    };
    let mut lines = vec![line("", Color::BOTH.map(|color| color.to_string()))];
    for (item, points) in &count.items {
        lines.push(line(item.key(), Color::BOTH.map(|color| points[color].to_string())));
    }
    lines.push(line("total", Color::BOTH.map(|color| count.total(color).to_string())));
    table(&lines, "lrr")
}

impl Task for Score<'_> {
    type Scratch = Scorer;
    type Totals = Totals;
    type Row = Row;

    fn format(&self) -> Format {
        self.args.report.format
    }

    fn game(&self, entry: &Entry<'_>, scorer: &mut Scorer, page: &mut Page<Totals>) {
        let Some(record) = self.record(entry, page) else { return };
        let terms = self.preferences.terms(&record);
        let judgment = match scorer.judge(&record, &self.preferences, &self.options) {
            Ok(judgment) => judgment,
            Err(error) => {
                return self.refuse(entry.place, &error.to_string(), Status::Trouble, page);
            }
        };
        let count = Count::of(&judgment.ending, &terms.rules, terms.komi);
        let result = Outcome::of_count(count.margin, count.winner);
        let agrees = record.counted_margin().map(|recorded| recorded == count.margin);
        page.totals.compared += u64::from(agrees.is_some());
        page.totals.agreeing += u64::from(agrees == Some(true));
        let dead =
            record.size.vertices(&count.survey.dead.points_where(|&dead| dead).collect::<Vec<_>>());
        if self.format() != Format::Text {
            let items = count.items.iter().map(|(item, points)| {
                (
                    item.key().to_owned(),
                    json!({"black": points[Color::Black], "white": points[Color::White]}),
                )
            });
            let row = Row {
                rules: Some(terms.rules.name().to_owned()),
                rules_basis: Some(terms.rules_basis),
                komi: Some(terms.komi),
                komi_basis: Some(terms.komi_basis),
                margin: Some(count.margin),
                winner: Some(counting::winner_key(count.winner)),
                result: Some(result.to_string()),
                result_in_stones: counting::result_in_stones(&count, &terms.rules)
                    .map(|result| result.to_string()),
                confidence: Some(judgment.confidence),
                recorded: record.outcome().map(|outcome| outcome.to_string()),
                agrees,
                dead: Some(dead),
                dead_from: Some(judgment.dead_from),
                breakdown: Some(items.collect()),
            };
            return rows::write(self.format(), entry.place, &row, None, &mut page.out);
        }
        let (result, doubt) =
            (counting::result_text(&count, &terms.rules), counting::confidence_text(&judgment));
        let recorded =
            record.outcome().map(|outcome| format!("; recorded {outcome}")).unwrap_or_default();
        let (rules, komi) = (terms.rules_basis.word(), terms.komi_basis.word());
        let name = game_name(entry.place);
        say!(
            page.out,
            "{name}: {result} ({doubt}); {} rules ({rules}), komi {} ({komi}){recorded}",
            terms.rules.name(),
            terms.komi
        );
        if self.args.board {
            let mut figure = Figure::of(judgment.ending.position.clone());
            figure.overlay_count(&count);
            say!(page.out, "{}{}", ascii::board(&figure), ascii::COUNT_LEGEND);
        }
        if self.args.breakdown || (self.one_file && entry.place.is_only_game) {
            page.out += &breakdown(&count);
            if let Some(other) = Count::by_territory(&judgment.ending, &terms.rules, terms.komi) {
                say!(
                    page.out,
                    "  by territory: {}\n{}",
                    counting::result_text(&other, &terms.rules),
                    breakdown(&other).trim_end()
                );
            }
            say!(
                page.out,
                "  dead stones: {}",
                if dead.is_empty() { "none".to_owned() } else { dead.join(" ") }
            );
        }
    }

    fn absorb(&self, totals: &mut Totals, page: Totals, _out: &mut Vec<u8>) {
        totals.compared += page.compared;
        totals.agreeing += page.agreeing;
    }

    fn finish(&self, Totals { compared, agreeing }: Totals, _out: &mut Vec<u8>) -> Vec<String> {
        let remark = || {
            format!(
                "{} of {} recorded margins reproduced ({})",
                grouped(agreeing),
                grouped(compared),
                percent(agreeing, compared)
            )
        };
        (compared > 1).then(remark).into_iter().collect()
    }
}
