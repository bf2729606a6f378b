use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::batch::Entry;
use crate::board::Color;
use crate::cli::options::{self, Format, Global, Inputs, Report, RuleChoice};
use crate::cli::rows;
use crate::cli::session::{self, Page, Status, Task};
use crate::cli::text::{game_name, grouped, percent, say, table};
use crate::count::Count;
use crate::diagram::{Figure, ascii};
use crate::record::{Basis, KomiChoice, Outcome, Preferences};
use crate::rules::{Points, Referee};
use crate::scoring::{self, Confidence, DeadFrom};

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit score game.sgf --dead A1,B2 --board
  sgfkit score games/ --rules chinese --format csv")]
pub struct Args {
    /// The dead chains, by a point of each, or `none` [default: by the record's TB and TW]
    #[arg(long, value_name = "POINTS", value_delimiter = ',')]
    dead: Option<Vec<String>>,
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
    /// Use this komi, whatever the record says: points, or `rules`
    #[arg(long, value_parser = options::komi, allow_negative_numbers = true, help_heading = "Rules")]
    komi: Option<KomiChoice>,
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
    let named = |names: &Vec<String>| {
        names.iter().map(|n| n.trim().to_owned()).filter(|n| n != "none").collect()
    };
    let score = Score {
        args,
        preferences: Preferences { komi: args.komi, ..args.rules.preferences() },
        options: scoring::Options { dead: args.dead.as_ref().map(named) },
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
    type Scratch = Referee;
    type Totals = Totals;
    type Row = Row;

    fn format(&self) -> Format {
        self.args.report.format
    }

    fn game(&self, entry: &Entry<'_>, referee: &mut Referee, page: &mut Page<Totals>) {
        let Some(record) = self.record(entry, page) else { return };
        let terms = self.preferences.terms(&record);
        let judgment = match scoring::judge(&record, &terms.rules, &self.options, referee) {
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
                winner: Some(count.winner.map_or("draw", Color::letter)),
                result: Some(result.to_string()),
                confidence: Some(judgment.confidence),
                recorded: record.outcome().map(|outcome| outcome.to_string()),
                agrees,
                dead: Some(dead),
                dead_from: Some(judgment.dead_from),
                breakdown: Some(items.collect()),
            };
            return rows::write(self.format(), entry.place, &row, None, &mut page.out);
        }
        let doubt = if judgment.confidence == Confidence::Settled {
            "settled"
        } else {
            "doubtful: no dead stones are known"
        };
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
