mod by;

use anyhow::{Result, anyhow, ensure};
use serde::Serialize;
use serde::ser::SerializeMap;

use crate::Error;
use crate::cli::listing::Listing;
use crate::cli::options::{Form, Global, Inputs, ReportOrPage, RuleChoice};
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, printable, say, table};
use crate::cli::{delivery, grouping, session};
use crate::game::{Game, Place};
use crate::ops::summary::Summary;
use crate::query::facts::{Facts, Value};
use crate::query::fields::{Column, FIELDS, Kind, PAIRS};
use crate::record::Preferences;
use crate::rules::Referee;
use crate::table::{self as rows, Format};

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit info game.sgf
  sgfkit info games/ --fields black,white,date,result,EV --format csv > games.csv
  sgfkit info games/ --where 'handicap = 0' --by komi
  sgfkit info games/ --by player --format html > players.html")]
pub struct Args {
    /// The columns: fields, or properties in capitals
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', value_parser = columns)]
    fields: Vec<Columns>,
    /// Summarise by these fields: games, wins and mean length
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', value_parser = grouping::parse, conflicts_with = "fields")]
    by: Vec<grouping::By>,
    /// Name and explain the fields
    #[arg(long)]
    list_fields: bool,
    /// Start CSV with a byte order mark, without which Excel garbles names
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    bom: bool,
    #[command(flatten)]
    report: ReportOrPage,
    #[command(flatten)]
    rules: RuleChoice,
    #[command(flatten)]
    inputs: Inputs,
}

type Columns = Vec<Column>;

fn columns(name: &str) -> Result<Columns> {
    Column::all_named(name.trim()).map_err(|message| anyhow!(message))
}

/// Values under the names of their columns.
#[derive(Default)]
struct Row<'a>(Vec<(&'a str, Value<'a>)>);

impl Serialize for Row<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.0.iter().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
        map.end()
    }
}

struct Info<'a> {
    args: &'a Args,
    columns: Columns,
    /// Whether the rows have `error`, so that a game that cannot be read has a row too.
    has_errors: bool,
    preferences: Preferences,
    one_file: bool,
}

/// For the manual as well.
pub fn field_list() -> Vec<Vec<String>> {
    let pairs = PAIRS.iter().map(|(name, [first, second])| {
        vec![name.to_string(), format!("Either of `{first}` and `{second}`")]
    });
    FIELDS
        .iter()
        .map(|field| vec![field.name.to_owned(), field.meaning.to_owned()])
        .chain(pairs)
        .collect()
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    if args.list_fields {
        return delivery::print(table(&field_list(), "").replace('`', ""));
    }
    ensure!(
        args.report.form != Form::Html || !args.by.is_empty(),
        "a page shows totals; add --by, as in --by decade"
    );
    let format = args.report.form.format();
    let mut columns = args.fields.concat();
    let has_errors = format == Format::Jsonl || (format != Format::Text && columns.is_empty());
    match format {
        _ if !columns.is_empty() => {}
        Format::Text => columns.extend(
            ["black", "white", "date", "result", "moves", "path"]
                .into_iter()
                .flat_map(Column::named),
        ),
        _ => columns.extend(FIELDS.iter().map(Column::Field)),
    }
    if format == Format::Jsonl {
        columns.splice(0..0, FIELDS[..2].iter().map(Column::Field));
        let mut seen = std::collections::HashSet::new();
        columns.retain(|column| seen.insert(column.name().to_owned()));
    }
    let info = Info {
        args,
        columns,
        has_errors,
        preferences: args.rules.preferences(),
        one_file: args.inputs.is_one_file(),
    };
    session::run(&info, &args.inputs, global)
}

/// Every known fact, a line each.
fn card(facts: &mut Facts<'_>) -> String {
    let all: Vec<(&str, String)> = FIELDS[2..]
        .iter()
        .map(|field| (field.name, Column::Field(field).read(facts).to_string()))
        .collect();
    let repeats = |name: &str, text: &str| {
        all.iter().any(|other| {
            Some(other.0) == name.strip_prefix("raw_") && other.1.eq_ignore_ascii_case(text)
        })
    };
    let news = all.iter().filter(|(name, text)| {
        !text.is_empty()
            && !repeats(name, text)
            && *name != "decade"
            && (*name, &**text) != ("lacks_komi", "false")
    });
    table(
        &news
            .map(|(name, text)| vec![name.replace('_', " "), printable(text).into_owned()])
            .collect::<Vec<_>>(),
        "",
    )
}

impl Info<'_> {
    fn write(&self, mut values: Vec<Value<'_>>, error: Option<&str>, out: &mut String) {
        values.extend(
            self.has_errors
                .then(|| error.map_or(Value::Null, |error| Value::Text(error.to_owned().into()))),
        );
        match self.format() {
            Format::Jsonl => {
                rows::write_bare(Format::Jsonl, &Row(self.names().zip(values).collect()), out)
            }
            format => rows::write_values(format, &values, out),
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(Column::name).chain(self.has_errors.then_some("error"))
    }
}

impl Task for Info<'_> {
    type Tools = Referee;
    type Totals = Summary;
    type Row = ();

    fn tools(&self) -> Referee {
        Referee::default()
    }

    fn format(&self) -> Format {
        self.args.report.form.format()
    }

    fn listing(&self) -> Option<Listing> {
        Some(Listing::new(
            self.columns
                .iter()
                .map(|column| (column.name().to_owned(), Some(column.kind() == Kind::Number)))
                .collect(),
        ))
    }

    fn preferences(&self) -> Option<&Preferences> {
        Some(&self.preferences)
    }

    fn header(&self) -> String {
        let is_table = matches!(self.format(), Format::Csv | Format::Tsv);
        let mut header = if self.args.bom && is_table { "\u{FEFF}" } else { "" }.to_owned();
        if is_table && self.args.by.is_empty() {
            rows::write_values(
                self.format(),
                &self.names().map(|name| Value::Text(name.into())).collect::<Vec<_>>(),
                &mut header,
            );
        }
        header
    }

    fn refuse(&self, place: Place<'_>, reason: &str, status: Status, page: &mut Page<Summary>) {
        page.raise(status);
        say!(page.err, "sgfkit: {}: {}", game_name(place), printable(reason));
        if self.has_errors && self.args.by.is_empty() {
            let mut values = vec![
                Value::Text(place.path.to_string_lossy()),
                place.game.map_or(Value::Null, Value::Count),
            ];
            values.resize(self.columns.len(), Value::Null);
            self.write(values, Some(reason), &mut page.out);
        }
    }

    fn game(
        &self,
        game: &Game<'_>,
        referee: &mut Referee,
        page: &mut Page<Summary>,
    ) -> Result<(), Error> {
        let record = game.record()?;
        let terms = self.preferences.terms(&record);
        let mut facts = Facts::new(&record, &terms, game, referee);
        let is_plain = self.format() == Format::Text && self.args.fields.is_empty();
        if !self.args.by.is_empty() {
            page.totals.add(&self.args.by, &mut facts);
        } else if is_plain && self.one_file && game.place().is_only_game {
            page.out += &card(&mut facts);
        } else if self.format() == Format::Text {
            let mut cell = |column: &Column| match column.read(&mut facts) {
                _ if is_plain && column.name() == "path" => game_name(game.place()).into_owned(),
                Value::Null => "-".to_owned(),
                value => printable(&value.to_string()).into_owned(),
            };
            page.listed.push(self.columns.iter().map(&mut cell).collect());
        } else {
            self.write(
                self.columns.iter().map(|column| column.read(&mut facts)).collect(),
                None,
                &mut page.out,
            );
        }
        Ok(())
    }

    fn absorb(&self, totals: &mut Summary, page: Summary, _out: &mut Vec<u8>) {
        totals.absorb(page);
    }

    fn finish(&self, totals: Summary, out: &mut Vec<u8>) -> Vec<String> {
        if !self.args.by.is_empty() {
            out.extend(by::report(totals, &self.args.by, self.args.report.form).bytes());
        }
        Vec::new()
    }
}
