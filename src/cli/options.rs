//! Options that several commands share, so that each is spelt once.

use std::fs;
use std::io::{self, IsTerminal, Read};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, ValueEnum};
use encoding_rs::Encoding;

use super::selection::Selection;
use super::text::{Paint, path_name};
use crate::batch::{self, Input, List};
use crate::board::{Color, Size};
use crate::diagram::region::Region;
use crate::query::fields::Column;
use crate::record::{KomiChoice, Preferences};
use crate::rules::{JAPANESE, Points, Rules};
use crate::table::Format;
use crate::{error, text};

#[derive(Args, Clone)]
#[command(next_help_heading = "General")]
pub struct Global {
    /// Use this many threads [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", hide_short_help = true)]
    pub jobs: Option<NonZeroUsize>,
    /// Print no progress bar and no closing summary
    #[arg(short, long, global = true, hide_short_help = true)]
    pub quiet: bool,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        hide_short_help = true
    )]
    color: ColorChoice,
    /// Take defaults from this file [default: the nearest sgfkit.toml]
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    config: Option<PathBuf>,
    /// Ignore sgfkit.toml
    #[arg(long, global = true, conflicts_with = "config", hide_short_help = true)]
    no_config: bool,
    /// The files that options name for reading, which no output may replace.
    #[arg(skip)]
    pub also_read: Vec<Input>,
}

/// The options, besides the inputs, whose values may name a file that is read.
pub const READ_FROM: [&str; 10] = [
    "katago",
    "katago_config",
    "rules",
    "default_rules",
    "against",
    "pattern",
    "table",
    "names",
    "baseline",
    "config",
];

pub fn files_read(matches: &clap::ArgMatches) -> Vec<Input> {
    let Some((_, command)) = matches.subcommand() else { return Vec::new() };
    let values = READ_FROM.iter().filter_map(|option| command.try_get_raw(option).ok()?);
    values.flatten().map(PathBuf::from).filter(|path| path.exists()).map(Input::Path).collect()
}

impl Global {
    pub fn also_reading(&self, more: impl Iterator<Item = Input>) -> Global {
        Global { also_read: self.also_read.iter().cloned().chain(more).collect(), ..self.clone() }
    }

    pub fn paint(&self) -> Paint {
        Paint::new(match self.color {
            ColorChoice::Auto => {
                anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
            }
            choice => choice == ColorChoice::Always,
        })
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Input")]
pub struct Inputs {
    /// Files, directories or archives; - or a pipe is standard input
    #[arg(value_name = "PATH", help_heading = None)]
    paths: Vec<PathBuf>,
    /// Also read the paths listed in FILE, one a line; - is standard input
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    files_from: Option<PathBuf>,
    /// Paths in lists, read or written, end with NUL
    #[arg(short = '0', long, hide_short_help = true)]
    pub null: bool,
    /// Read text in this charset, whatever the record says
    #[arg(long, value_name = "CHARSET", value_parser = encoding, hide_short_help = true)]
    pub encoding: Option<&'static Encoding>,
    #[command(flatten)]
    pub selection: Selection,
    /// What stands for the paths and the list, if they are not simply to be opened.
    #[arg(skip)]
    instead: Option<Vec<Input>>,
}

impl Inputs {
    /// Other files, to be read in the same charset but with no selection.
    pub fn others(&self, paths: Vec<PathBuf>) -> Inputs {
        Inputs {
            paths,
            files_from: None,
            null: self.null,
            encoding: self.encoding,
            selection: Selection::default(),
            instead: None,
        }
    }

    /// With these files, if the user has named none.
    pub fn or_files(&self, files: &[PathBuf]) -> Inputs {
        let instead = (!self.are_named()).then(|| vec![Input::Paths(files.into())]);
        Inputs { instead, ..self.clone() }
    }

    /// The same inputs, for a run that reads them twice; `why` says so if it cannot.
    pub fn for_two_passes(&self, global: &Global, why: &str) -> Result<Inputs> {
        let mut inputs = self.settings(global)?.inputs;
        for input in &mut inputs {
            let is_pipe = |path: &Path| {
                path == "-"
                    || path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
            };
            match input {
                Input::List(list) => list.keep().context("the list of paths cannot be kept")?,
                Input::Path(path) if is_pipe(path) => bail!("{why}, so it cannot come from a pipe"),
                _ => {}
            }
        }
        Ok(Inputs { instead: Some(inputs), ..self.clone() })
    }

    /// Those that can be listed without using them up.
    pub fn files(&self, global: &Global) -> Result<Vec<Input>> {
        let mut inputs = self.settings(global)?.inputs;
        inputs.retain(|input| !matches!(input, Input::List(list) if !list.path.is_file()));
        Ok(inputs)
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub fn refuse_shards(&self, command: &str) -> Result<()> {
        anyhow::ensure!(
            self.selection.shard.is_none(),
            "{command} must see all the games at once, so it takes no --shard"
        );
        Ok(())
    }

    /// For a message about all of them.
    pub fn describe(&self) -> String {
        let mut names = self.paths.iter().chain(&self.files_from).map(|path| path_name(path));
        match (names.next(), names.count()) {
            (None, _) if self.instead.is_some() => "the files of the table".to_owned(),
            (None, _) => "standard input".to_owned(),
            (Some(only), 0) => only.into_owned(),
            (Some(first), more) => format!("{first} and {more} more"),
        }
    }

    pub fn are_named(&self) -> bool {
        !self.paths.is_empty() || self.files_from.is_some()
    }

    /// Whether the user asked about one file, and so may want a fuller answer.
    pub fn is_one_file(&self) -> bool {
        self.files_from.is_none()
            && self.paths.len() <= 1
            && !self.paths.iter().any(|path| path.is_dir())
    }

    pub fn settings(&self, global: &Global) -> Result<batch::Settings> {
        let mut inputs: Vec<_> = self.paths.iter().cloned().map(Input::Path).collect();
        inputs.extend(self.files_from.clone().map(|list| Input::List(List::new(list, self.null))));
        if let Some(instead) = &self.instead {
            inputs.clone_from(instead);
        } else if !self.are_named() {
            if io::stdin().is_terminal() {
                bail!(
                    "no input: name files or directories, or pipe a record in\nFor usage, add --help."
                );
            }
            inputs.push(Input::Path("-".into()));
        }
        // Far more threads than cores only costs memory.
        const MOST_JOBS: usize = 256;
        let jobs = global.jobs.or_else(|| std::thread::available_parallelism().ok());
        let jobs = jobs.map_or(1, NonZeroUsize::get).min(MOST_JOBS);
        Ok(batch::Settings { inputs, jobs, encoding: self.encoding, ..Default::default() })
    }
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Format] {
        &[Format::Text, Format::Jsonl, Format::Csv, Format::Tsv]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(["text", "jsonl", "csv", "tsv"][*self as usize]))
    }
}

#[derive(Args)]
pub struct Report {
    /// The form of the report: text, jsonl, csv or tsv
    #[arg(long, default_value = "text", hide_possible_values = true, help_heading = "Output")]
    pub format: Format,
}

/// The forms of a report, with those that only some commands have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Plain(Format),
    Html,
    Github,
}

impl Form {
    const ALL: [(&str, Form); 6] = [
        ("text", Form::Plain(Format::Text)),
        ("jsonl", Form::Plain(Format::Jsonl)),
        ("csv", Form::Plain(Format::Csv)),
        ("tsv", Form::Plain(Format::Tsv)),
        ("html", Form::Html),
        ("github", Form::Github),
    ];

    /// Takes the forms up to `last`.
    pub fn parser(last: Form) -> impl TypedValueParser<Value = Form> {
        let forms = &Form::ALL[..=Form::ALL.iter().position(|form| form.1 == last).unwrap_or(0)];
        PossibleValuesParser::new(forms.iter().map(|form| form.0)).map(|name| {
            Form::ALL
                .iter()
                .find(|form| form.0 == name)
                .map_or(Form::Plain(Format::Text), |form| form.1)
        })
    }

    /// That of the rows, of which a page has none.
    pub fn format(self) -> Format {
        if let Form::Plain(format) = self { format } else { Format::Text }
    }
}

#[derive(Args)]
pub struct ReportOrPage {
    /// The form of the report: text, jsonl, csv, tsv or html
    #[arg(long = "format", id = "format", value_name = "FORMAT", default_value = "text", value_parser = Form::parser(Form::Html), hide_possible_values = true, help_heading = "Output")]
    pub form: Form,
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleChoice {
    /// Use this rule set (a name or a TOML file), whatever the record says
    #[arg(long, value_name = "RULES", value_parser = rule_set)]
    rules: Option<Rules>,
    #[command(flatten)]
    defaults: RuleDefaults,
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleDefaults {
    /// The rule set of records that name none [default: by their komi]
    #[arg(long, value_name = "RULES", value_parser = rule_set, hide_short_help = true)]
    default_rules: Option<Rules>,
    /// The komi of records that state none: points, or `rules`
    #[arg(long, value_name = "KOMI", value_parser = komi, allow_negative_numbers = true, hide_short_help = true)]
    default_komi: Option<KomiChoice>,
    /// Change one field of the rule set, as in ko=positional; `sgfkit rules` lists them
    #[arg(long = "rule", value_name = "FIELD=VALUE", value_parser = rule_change, hide_short_help = true)]
    changes: Vec<String>,
}

impl RuleChoice {
    pub fn preferences(&self) -> Preferences {
        Preferences { rules: self.rules.clone(), ..self.defaults.preferences() }
    }
}

impl RuleDefaults {
    pub fn preferences(&self) -> Preferences {
        // A default gives way to what a record says, and so does its komi.
        let its_komi = self.default_rules.as_ref().and_then(|rules| rules.imposed_komi(0));
        Preferences {
            default_rules: self
                .default_rules
                .as_ref()
                .map(|rules| Rules { imposes_komi: [false; 2], ..rules.clone() }),
            default_komi: self.default_komi.or(its_komi.map(KomiChoice::Points)),
            overrides: self.changes.clone(),
            ..Preferences::default()
        }
    }
}

/// A preset, a preset with changes (`japanese+ko=positional`), or a rule file.
pub fn rule_set(name: &str) -> Result<Rules> {
    let path = Path::new(name);
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    match Rules::from_line(name) {
        Err(_) if is_toml || path.exists() => {
            let text = fs::read(path)
                .map_err(|error| anyhow!("cannot be read: {}", error::describe_io(&error)))?;
            // Windows shells save redirected output as UTF-16, with a byte order mark.
            Ok(Rules::from_toml(&encoding_rs::UTF_8.decode(&text).0)?)
        }
        parsed => Ok(parsed?),
    }
}

pub fn rule_change(change: &str) -> Result<String> {
    JAPANESE.clone().change(change)?;
    Ok(change.to_owned())
}

pub fn komi(text: &str) -> Result<KomiChoice> {
    match text {
        "rules" => Ok(KomiChoice::Rules),
        _ => Points::parse(text)
            .map(KomiChoice::Points)
            .ok_or_else(|| anyhow!("give a number of points, such as 6.5, or `rules`")),
    }
}

/// A file that an option names, or standard input for `-`.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = match path == "-" {
        true => io::stdin().read_to_end(&mut bytes).map(|_| bytes),
        false => fs::read(path),
    };
    read.map_err(|error| {
        anyhow!("{}: cannot be read: {}", path_name(path), error::describe_io(&error))
    })
}

/// A property of the game information, by its own name or by its field's.
pub fn game_information(name: &str) -> Result<String> {
    let column = Column::typed(name).map_err(|why| anyhow!(why))?;
    let property = column.game_information().map(str::to_owned);
    property.ok_or_else(|| {
        anyhow!("`{}` is not game information, as `komi` and `PB` are", column.name())
    })
}

/// Any one property, by its own name or by its field's.
pub fn property(name: &str) -> Result<String> {
    let column = Column::typed(name).map_err(|why| anyhow!(why))?;
    let property = column.property().map(str::to_owned);
    property.ok_or_else(|| {
        anyhow!("`{}` is worked out and not recorded; --where can test it", column.name())
    })
}

fn encoding(name: &str) -> Result<&'static Encoding> {
    text::charset_named(name.as_bytes()).ok_or_else(|| {
        anyhow!("unknown charset; try utf-8, latin1, shift_jis, gbk, big5 or euc-kr")
    })
}

pub fn region(text: &str) -> Result<Region> {
    Region::parse(text).ok_or_else(|| {
        anyhow!(
            "give two corners such as A1:K10, a side or corner such as top-left, `auto` or `all`"
        )
    })
}

/// `1-50`, `101-` or `all`.
pub fn moves(text: &str) -> Result<RangeInclusive<u32>> {
    let (first, last) =
        if text == "all" { ("", "") } else { text.split_once('-').unwrap_or((text, text)) };
    let number = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = number(first, 0).zip(number(last, u32::MAX)).map(|(first, last)| first..=last);
    range
        .filter(|range| !range.is_empty())
        .ok_or_else(|| anyhow!("give a first and a last number, as in 1-50 or 101-, or `all`"))
}

pub fn player(text: &str) -> Result<Color> {
    Color::named(text).ok_or_else(|| anyhow!("give black or white"))
}

pub fn size(text: &str) -> Result<Size> {
    Size::parse(text).ok_or_else(|| anyhow!("a side has 1 to 52 lines; write 19, or 7x11"))
}

/// The names that `--dead` or `--alive` gives.
pub fn points(names: &[String]) -> Vec<String> {
    names.iter().map(|name| name.trim().to_owned()).filter(|name| name != "none").collect()
}
