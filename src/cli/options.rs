//! Options that several commands share, so that each is spelt once.

use std::io;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice};
use sgfkit::report::{Paint, describe_io, path_name};
use sgfkit::{
    Color, Format, KomiChoice, Limit, Moment, Points, Preferences, Region, RuleChange, Rules,
    Setting, Size,
};

/// Lets flags turn into the steps of a builder.
pub trait Build: Sized {
    fn when(self, is_given: bool, step: impl FnOnce(Self) -> Self) -> Self {
        if is_given { step(self) } else { self }
    }

    fn given<T>(self, value: Option<T>, step: impl FnMut(Self, T) -> Self) -> Self {
        value.into_iter().fold(self, step)
    }
}

impl<B> Build for B {}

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
    /// Start CSV and TSV with a byte order mark, without which Excel garbles names
    #[arg(long, global = true, hide_short_help = true)]
    bom: bool,
    /// Take defaults from this file, even those that change records [default: the nearest sgfkit.toml]
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    config: Option<PathBuf>,
    /// Ignore sgfkit.toml
    #[arg(long, global = true, conflicts_with = "config", hide_short_help = true)]
    no_config: bool,
    /// The files that options name for reading, which no output may replace.
    #[arg(skip)]
    pub also_read: Vec<PathBuf>,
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

pub fn files_read(matches: &clap::ArgMatches) -> Vec<PathBuf> {
    let Some((_, command)) = matches.subcommand() else { return Vec::new() };
    let values = READ_FROM.iter().filter_map(|option| command.try_get_raw(option).ok()?);
    values.flatten().map(PathBuf::from).filter(|path| path.exists()).collect()
}

/// The form of the report on standard output. What `convert` writes is no report.
pub fn report_format(matches: &clap::ArgMatches) -> Option<Format> {
    let (_, command) = matches.subcommand().filter(|command| command.0 != "convert")?;
    format_named(command.try_get_raw("format").ok()??.next_back()?.to_str()?)
}

impl Global {
    /// What a table in this form starts with.
    pub fn table_mark(&self, format: Format) -> &'static str {
        if self.bom && matches!(format, Format::Csv | Format::Tsv) { "\u{FEFF}" } else { "" }
    }

    pub fn paint(&self) -> Paint {
        // A Windows console shows the codes for colours as text until it is asked not to.
        let is_refused = io::IsTerminal::is_terminal(&io::stdout())
            && anstyle_query::windows::enable_ansi_colors() == Some(false);
        Paint::new(match self.color {
            ColorChoice::Auto => {
                !is_refused
                    && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
            }
            choice => choice == ColorChoice::Always,
        })
    }
}

const FORMATS: [(&str, Format); 4] =
    [("text", Format::Text), ("jsonl", Format::Jsonl), ("csv", Format::Csv), ("tsv", Format::Tsv)];

pub fn format_named(name: &str) -> Option<Format> {
    FORMATS.iter().find(|format| format.0 == name).map(|format| format.1)
}

pub fn format() -> impl TypedValueParser<Value = Format> {
    Form::parser(&[]).map(Form::format)
}

#[derive(Args)]
pub struct Report {
    /// The form of the report: text, jsonl, csv or tsv
    #[arg(long, default_value = "text", value_parser = format(), hide_possible_values = true, help_heading = "Output")]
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
    /// Takes the plain forms and these others.
    pub fn parser(others: &[&'static str]) -> impl TypedValueParser<Value = Form> {
        let names = FORMATS.iter().map(|format| format.0).chain(others.iter().copied());
        PossibleValuesParser::new(names).map(|name| match &*name {
            "html" => Form::Html,
            "github" => Form::Github,
            _ => Form::Plain(format_named(&name).unwrap_or_default()),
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
    #[arg(long = "format", id = "format", value_name = "FORMAT", default_value = "text", value_parser = Form::parser(&["html"]), hide_possible_values = true, help_heading = "Output")]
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
    #[arg(long = "rule", value_name = "FIELD=VALUE", hide_short_help = true)]
    changes: Vec<RuleChange>,
}

impl RuleChoice {
    pub fn preferences(&self) -> Preferences {
        Preferences { rules: self.rules.clone(), ..self.defaults.preferences() }
    }
}

impl RuleDefaults {
    pub fn preferences(&self) -> Preferences {
        let preferences = Preferences {
            default_komi: self.default_komi,
            overrides: self.changes.clone(),
            ..Preferences::default()
        };
        preferences.given(self.default_rules.clone(), Preferences::assuming)
    }
}

#[derive(Args)]
pub struct MomentArgs {
    /// The position after this move; 0 is the start
    #[arg(long = "move", value_name = "N")]
    pub move_number: Option<u32>,
    /// Follow this line, numbered as in findings; 0 is the main line
    #[arg(long, value_name = "N", default_value_t = 0, hide_short_help = true)]
    variation: u32,
}

impl MomentArgs {
    pub fn moment(&self) -> Moment {
        self.move_number.map_or(Moment::default(), Moment::after_move).in_variation(self.variation)
    }
}

/// A preset, a preset with changes (`japanese+ko=positional`), or a rule file.
pub fn rule_set(name: &str) -> Result<Rules> {
    let path = Path::new(name);
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    match name.parse::<Rules>() {
        Err(_) if is_toml || path.exists() => Ok(Rules::from_file(path)?),
        parsed => Ok(parsed?),
    }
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
pub fn read_file(path: &Path, limit: Limit) -> Result<Vec<u8>> {
    let read = if path == "-" { limit.read_pipe(io::stdin()) } else { limit.read(path) };
    read.map_err(|error| anyhow!("{}: cannot be read: {}", path_name(path), describe_io(&error)))
}

/// What `--set` says: a property, and its value as the standard spells it.
pub fn setting(text: &str) -> Result<Setting> {
    match text.split_once('=') {
        None => Err(anyhow!("give a name and a value, as in komi=6.5")),
        Some((_, value)) if value.trim().is_empty() => {
            Err(anyhow!("the value is empty; `edit --remove` and `convert --strip` remove one"))
        }
        Some((name, value)) => Ok(sgfkit::setting(name, value)?),
    }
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

/// The command as it was typed, for a page to show, without some options and with other words.
pub fn command_line(without: &[&str], with: &str) -> String {
    let mut typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let (mut words, mut with) = (vec!["sgfkit".to_owned()], Some(with).filter(|it| !it.is_empty()));
    while let Some(word) = typed.next() {
        let name = word.split('=').next().unwrap_or_default();
        // A name that ends in a space takes a value.
        match without.iter().find(|option| option.trim_end() == name) {
            Some(option) if option.ends_with(' ') && !word.contains('=') => drop(typed.next()),
            Some(_) => {}
            None => words.extend(
                with.take_if(|_| word == "--")
                    .map(String::from)
                    .into_iter()
                    .chain([super::system::quoted(word)]),
            ),
        }
    }
    words.extend(with.map(String::from));
    words.join(" ")
}
