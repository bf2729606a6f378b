use std::borrow::Cow;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use crate::batch::Entry;
use crate::board::Color;
use crate::cli::options::{Format, Global, Inputs, Report, RuleChoice};
use crate::cli::rows;
use crate::cli::session::{self, Page, Status, Task};
use crate::cli::text::{game_name, printable, say, table};
use crate::record::{Basis, DateReading, Preferences, Rank, Record};
use crate::replay;
use crate::rules::{Points, Referee};
use crate::sgf::Id;

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit info game.sgf
  sgfkit info games/ --format csv > games.csv")]
pub struct Args {
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    rules: RuleChoice,
    #[command(flatten)]
    inputs: Inputs,
}

type Text<'a> = Option<Cow<'a, str>>;

#[derive(Default, Serialize)]
struct Row<'a> {
    black: Text<'a>,
    black_rank: Text<'a>,
    white: Text<'a>,
    white_rank: Text<'a>,
    date: Text<'a>,
    result: Option<String>,
    width: Option<u8>,
    height: Option<u8>,
    komi: Option<Points>,
    handicap: Option<u32>,
    rules: Option<String>,
    rules_basis: Option<Basis>,
    moves: Option<u32>,
    captured_by_black: Option<u32>,
    captured_by_white: Option<u32>,
    variations: Option<usize>,
    event: Text<'a>,
    round: Text<'a>,
    place: Text<'a>,
    name: Text<'a>,
    black_team: Text<'a>,
    white_team: Text<'a>,
    time: Text<'a>,
    overtime: Text<'a>,
    opening: Text<'a>,
    comment: Text<'a>,
    annotator: Text<'a>,
    source: Text<'a>,
    recorder: Text<'a>,
    copyright: Text<'a>,
    application: Text<'a>,
    charset: Option<&'static str>,
    raw_date: Text<'a>,
    raw_result: Text<'a>,
    raw_komi: Text<'a>,
    raw_rules: Text<'a>,
}

struct Info {
    format: Format,
    preferences: Preferences,
    one_file: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let info = Info {
        format: args.report.format,
        preferences: args.rules.preferences(),
        one_file: args.inputs.is_one_file(),
    };
    session::run(&info, &args.inputs, global)
}

impl Info {
    fn row<'a>(&self, record: &Record<'a>, referee: &mut Referee) -> Row<'a> {
        let terms = self.preferences.terms(record);
        replay::play_main_line(record, &terms.rules, referee);
        let text = |id| record.info_text(id);
        let rank = |id| {
            text(id).map(|text| Rank::read(&text).map_or(text, |rank| rank.to_string().into()))
        };
        Row {
            black: text(Id::PB),
            black_rank: rank(Id::BR),
            white: text(Id::PW),
            white_rank: rank(Id::WR),
            date: match record.date() {
                Some(DateReading::Respelt(date)) => Some(date.to_string().into()),
                _ => text(Id::DT),
            },
            result: record.outcome().map(|outcome| outcome.to_string()),
            width: Some(record.size.width()),
            height: Some(record.size.height()),
            komi: record.komi().recorded,
            handicap: Some(record.handicap),
            rules: Some(terms.rules.name().to_owned()),
            rules_basis: Some(terms.rules_basis),
            moves: Some(referee.moves()),
            captured_by_black: Some(referee.prisoners()[Color::Black]),
            captured_by_white: Some(referee.prisoners()[Color::White]),
            variations: Some(record.tree.line_ends().count() - 1),
            event: text(Id::EV),
            round: text(Id::RO),
            place: text(Id::PC),
            name: text(Id::GN),
            black_team: text(Id::BT),
            white_team: text(Id::WT),
            time: text(Id::TM),
            overtime: text(Id::OT),
            opening: text(Id::ON),
            comment: record.info(Id::GC).map(|comment| comment.text()),
            annotator: text(Id::AN),
            source: text(Id::SO),
            recorder: text(Id::US),
            copyright: text(Id::CP),
            application: text(Id::AP),
            charset: Some(record.tree.charset().encoding.name()),
            raw_date: text(Id::DT),
            raw_result: text(Id::RE),
            raw_komi: text(Id::KM),
            raw_rules: text(Id::RU),
        }
    }
}

/// Every known fact, a line each.
fn card(row: &Row<'_>) -> String {
    let fields = rows::fields(row);
    let show = |value: &Value| {
        value.as_str().map_or_else(|| value.to_string(), |text| printable(text).into())
    };
    let is_news = |key: &str, value: &Value| {
        let reading = key.strip_prefix("raw_").map(|key| show(&fields[key]));
        !value.is_null()
            && reading.is_none_or(|reading| !reading.eq_ignore_ascii_case(&show(value)))
    };
    let news = fields.iter().filter(|(key, value)| is_news(key, value));
    table(
        &news.map(|(key, value)| vec![key.replace('_', " "), show(value)]).collect::<Vec<_>>(),
        "",
    )
}

impl Task for Info {
    type Scratch = Referee;
    type Totals = ();
    type Row = Row<'static>;

    fn format(&self) -> Format {
        self.format
    }

    fn game(&self, entry: &Entry<'_>, referee: &mut Referee, page: &mut Page<()>) {
        let Some(record) = self.record(entry, page) else { return };
        let row = self.row(&record, referee);
        if self.format != Format::Text {
            rows::write(self.format, entry.place, &row, None, &mut page.out);
        } else if self.one_file && entry.place.is_only_game {
            page.out += &card(&row);
        } else {
            let [black, white, date, result] = [
                row.black.as_deref(),
                row.white.as_deref(),
                row.date.as_deref(),
                row.result.as_deref(),
            ]
            .map(|text| printable(text.unwrap_or("?")));
            let (name, moves) = (game_name(entry.place), referee.moves());
            say!(
                page.out,
                "{name}: {black} (B) - {white} (W), {date}, {result}, {}, {moves} moves",
                record.size
            );
        }
    }
}
