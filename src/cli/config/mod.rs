//! `sgfkit.toml`: a project's defaults. Each key is a long option, in a table for its command.

mod trust;

use std::ffi::OsString;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use clap::builder::ValueParser;
use clap::error::{ContextKind, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command};
use sgfkit::report::{path_name, printable};
use sgfkit::{Limit, Rules};
use toml::de::{DeTable, DeValue};

use super::options::{READ_FROM, read_file};

const NAME: &str = "sgfkit.toml";
const FORMAT: &str = "1";

/// No file may run a program, or choose where something is written.
const ONLY_BY_HAND: [&str; 14] = [
    "engine",
    "katago",
    "katago-config",
    "in-place",
    "force",
    "output",
    "out-dir",
    "write-baseline",
    "write-names",
    "files-from",
    "config",
    "no-config",
    "help",
    "version",
];

/// A value that a flag gives to one of these is taken out of the other's default.
const OPPOSITES: [[&str; 2]; 2] = [["allow", "deny"], ["deny", "allow"]];

struct File {
    path: PathBuf,
    text: String,
    /// Whether `--config` chose it. One that was only found may be somebody else's.
    is_named: bool,
}

/// One key of the command's table, as words of a command line.
struct Preset<'c> {
    option: &'c Arg,
    words: Vec<OsString>,
    /// Whether it could reach a record, and the file is not trusted with that.
    is_withheld: bool,
    span: Range<usize>,
}

impl Preset<'_> {
    fn key(&self) -> &str {
        self.option.get_long().unwrap_or_default()
    }
}

/// In this folder or the nearest above it.
fn nearest() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let above = here.ancestors().position(|folder| folder.join(NAME).is_file())?;
    Some(std::iter::repeat_n("..", above).chain([NAME]).collect())
}

/// Reads the words without acting on any value, since a pipe can be read only once.
fn skim(definition: Command, words: &[OsString]) -> Option<(String, ArgMatches)> {
    let raw = |option: Arg| match option.get_action().takes_values() {
        true => option.value_parser(ValueParser::os_string()),
        false => option,
    };
    let definition = definition.mut_args(raw).mut_subcommands(|command| command.mut_args(raw));
    definition.ignore_errors(true).try_get_matches_from(words).ok()?.remove_subcommand()
}

/// Adds the defaults that no flag overrules, and returns the file that they come from.
pub fn add_defaults(
    words: &mut Vec<OsString>,
    definition: fn() -> Command,
) -> Result<Option<PathBuf>> {
    let nearest = nearest();
    if nearest.is_none()
        && !words.iter().any(|word| word.as_encoded_bytes().starts_with(b"--config"))
    {
        return Ok(None);
    }
    let Some((name, given)) = skim(definition(), words) else { return Ok(None) };
    let named = given.get_one::<OsString>("config").map(PathBuf::from);
    let is_ignored = is_given(&given, "no_config");
    let Some(path) = named.clone().or(nearest).filter(|_| !is_ignored) else { return Ok(None) };
    let text = encoding_rs::UTF_8.decode(&read_file(&path, Limit::SETTINGS)?).0.into_owned();
    let file = File { path, text, is_named: named.is_some() };
    // A rule file may have had this name before it meant anything.
    if !file.is_named && Rules::from_toml(&file.text).is_ok() {
        return Ok(None);
    }
    let mut root = definition();
    root.build();
    let Some(command) = root.find_subcommand(&name) else { return Ok(None) };
    let mut presets = file.presets(&root, command, &given)?;
    presets.retain(|preset| {
        let mut flags =
            command.get_arguments().filter(|flag| is_given(&given, flag.get_id().as_str()));
        (preset.is_withheld || !preset.words.is_empty())
            && !flags.any(|flag| flag == preset.option || clash(command, flag, preset.option))
    });
    let (withheld, presets): (Vec<_>, Vec<_>) =
        presets.into_iter().partition(|preset| preset.is_withheld);
    for (index, preset) in presets.iter().enumerate() {
        if let Some(other) =
            presets[..index].iter().find(|other| clash(command, other.option, preset.option))
        {
            let [this, that] = [preset, other].map(Preset::key);
            return Err(file.fault(&preset.span, format!("`{this}` cannot go with `{that}`")));
        }
    }
    if !file.is_named {
        file.announce(&presets, &withheld);
    }
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end..end, presets.into_iter().flat_map(|preset| preset.words));
    Ok(Some(file.path))
}

fn is_given(given: &ArgMatches, id: &str) -> bool {
    given.try_contains_id(id).is_ok() && given.value_source(id) == Some(ValueSource::CommandLine)
}

fn clash(command: &Command, a: &Arg, b: &Arg) -> bool {
    command.get_arg_conflicts_with(a).contains(&b) || command.get_arg_conflicts_with(b).contains(&a)
}

fn guess<'n>(wrong: &str, names: impl Iterator<Item = &'n str>) -> String {
    let likeness = |name: &str| strsim::jaro_winkler(name, wrong);
    let best = names
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .filter(|name| likeness(name) > 0.8);
    best.map_or(String::new(), |name| format!("; did you mean `{name}`?"))
}

/// Why an option cannot take a value.
fn objection(option: &Arg, value: &str) -> Option<String> {
    let alone = Arg::new("value")
        .long("value")
        .action(ArgAction::Append)
        .value_parser(option.get_value_parser().clone());
    let trial = Command::new("").arg(alone.value_delimiter(option.get_value_delimiter()));
    let error = trial.try_get_matches_from(["".to_owned(), format!("--value={value}")]).err()?;
    Some(match (std::error::Error::source(&error), error.get(ContextKind::ValidValue)) {
        (Some(cause), _) => cause.to_string(),
        (_, Some(choices)) if error.kind() == ErrorKind::InvalidValue => {
            format!("choose among {choices}")
        }
        _ => error.kind().to_string(),
    })
}

impl File {
    /// Says what the file does to this run. `--quiet` does not hide that, as the file may set it.
    fn announce(&self, taken: &[Preset<'_>], withheld: &[Preset<'_>]) {
        let name = path_name(&self.path);
        let note = |text: String| _ = writeln!(std::io::stderr(), "note: {}", printable(&text));
        let telling = taken.iter().filter(|preset| trust::changes_answers(preset.key()));
        let words: Vec<_> =
            telling.flat_map(|preset| &preset.words).map(|word| word.to_string_lossy()).collect();
        if !words.is_empty() {
            note(format!("{name} adds {}", words.join(" ")));
        }
        let keys: Vec<_> = withheld.iter().map(|preset| format!("`{}`", preset.key())).collect();
        if !keys.is_empty() {
            note(format!(
                "{name} may not change records, so this run ignores its {}; --config {name} allows it",
                keys.join(", ")
            ));
        }
    }

    fn fault(&self, span: &Range<usize>, reason: impl std::fmt::Display) -> Error {
        let line = 1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        anyhow!("{}:{line}: {reason}", path_name(&self.path))
    }

    /// Those of one command, in the order of the file. The names of all are checked.
    fn presets<'c>(
        &self,
        root: &'c Command,
        wanted: &Command,
        given: &ArgMatches,
    ) -> Result<Vec<Preset<'c>>> {
        let tables = DeTable::parse(&self.text)
            .map_err(|error| self.fault(&error.span().unwrap_or_default(), error.message()))?;
        let (tables, mut presets) = (tables.get_ref(), Vec::new());
        match tables.get("format").map(|format| (format.get_ref(), format.span())) {
            Some((DeValue::Integer(format), _)) if format.as_str() == FORMAT => {}
            Some((DeValue::Integer(format), span)) => {
                return Err(self.fault(
                    &span,
                    format!(
                        "format {format} is unknown to this sgfkit, which reads format {FORMAT}"
                    ),
                ));
            }
            other => {
                return Err(self.fault(
                    &other.map_or(0..0, |found| found.1),
                    format!("the file must start with `format = {FORMAT}`"),
                ));
            }
        }
        for (name, table) in tables.iter().filter(|table| table.0.get_ref() != "format") {
            let (span, name) = (name.span(), name.get_ref().to_lowercase());
            let DeValue::Table(table) = table.get_ref() else {
                return Err(self.fault(
                    &span,
                    format!("`{name}` belongs in the table of a command, such as [validate]"),
                ));
            };
            let commands = root.get_subcommands().map(Command::get_name);
            let command = (root.find_subcommand(&name)).ok_or_else(|| {
                self.fault(&span, format!("there is no command `{name}`{}", guess(&name, commands)))
            })?;
            for (key, value) in table {
                let (span, key) = (key.span(), key.get_ref().to_lowercase().replace('_', "-"));
                let option = command
                    .get_arguments()
                    .find(|option| option.get_long() == Some(&key))
                    .ok_or_else(|| {
                        let names = command.get_arguments().filter_map(Arg::get_long);
                        self.fault(
                            &span,
                            format!("{name} has no option `{key}`{}", guess(&key, names)),
                        )
                    })?;
                if ONLY_BY_HAND.contains(&&*key) {
                    return Err(
                        self.fault(&span, format!("--{key} can be given only on the command line"))
                    );
                }
                if command.get_name() == wanted.get_name() {
                    let is_withheld = !self.is_named
                        && trust::reaches_records(&name, &key, |id| is_given(given, id));
                    let words = match is_withheld {
                        true => Ok(Vec::new()),
                        false => self.words(option, value.get_ref(), given),
                    };
                    let words =
                        words.map_err(|why| self.fault(&span, format!("`{key}`: {why}")))?;
                    presets.push(Preset { option, words, is_withheld, span });
                }
            }
        }
        presets.sort_by_key(|preset| preset.span.start);
        Ok(presets)
    }

    fn words(
        &self,
        option: &Arg,
        value: &DeValue<'_>,
        given: &ArgMatches,
    ) -> Result<Vec<OsString>, String> {
        let (flag, id) =
            (format!("--{}", option.get_long().unwrap_or_default()), option.get_id().as_str());
        let values = match (value, option.get_action()) {
            (DeValue::Boolean(is_set), ArgAction::SetTrue) => {
                return Ok(Vec::from_iter(is_set.then(|| flag.into())));
            }
            (_, ArgAction::SetTrue) => return Err("give true or false".to_owned()),
            (DeValue::Array(values), ArgAction::Append) => {
                values.iter().map(|value| value.get_ref()).collect()
            }
            (DeValue::Array(_), _) => return Err("give one value, not a list".to_owned()),
            (value, _) => vec![value],
        };
        let opposite = OPPOSITES
            .iter()
            .find(|pair| pair[0] == id)
            .and_then(|pair| given.try_get_raw(pair[1]).ok()?);
        let (overruled, mut words): (Vec<_>, _) =
            (opposite.into_iter().flatten().collect(), Vec::new());
        for value in values {
            let mut text = match value {
                DeValue::String(text) => text.to_string(),
                DeValue::Integer(number) => number.to_string(),
                DeValue::Float(number) => number.to_string(),
                _ => return Err("give a text in quotes, or a number".to_owned()),
            };
            let beside = self.path.parent().unwrap_or(Path::new("")).join(&text);
            if READ_FROM.contains(&id) && (beside.is_file() || !id.ends_with("rules")) {
                text = beside.to_string_lossy().into_owned();
            }
            objection(option, &text)
                .map_or(Ok(()), |why| Err(format!("`{text}` will not do: {why}")))?;
            words.extend(
                (!overruled.iter().any(|value| **value == *text))
                    .then(|| format!("{flag}={text}").into()),
            );
        }
        Ok(words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words_of(text: &str, mut root: Command) -> Result<Vec<OsString>> {
        let file = File { path: NAME.into(), text: text.to_owned(), is_named: true };
        let mut words = Vec::new();
        root.build();
        for command in root.get_subcommands().filter(|command| text.contains(command.get_name())) {
            words.extend(
                file.presets(&root, command, &ArgMatches::default())?
                    .into_iter()
                    .flat_map(|preset| preset.words),
            );
        }
        Ok(words)
    }

    #[test]
    fn a_file_gives_options_or_an_error_and_never_chooses_what_is_run_or_written() {
        let files =
            std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/configs")).unwrap();
        for text in files.map(|file| std::fs::read(file.unwrap().path()).unwrap()) {
            match words_of(
                &String::from_utf8_lossy(&text),
                <crate::cli::Cli as clap::CommandFactory>::command(),
            ) {
                Ok(words) => {
                    let mut names =
                        words.iter().filter_map(|word| word.to_str()?.split('=').next());
                    assert!(names.all(|name| {
                        !["--engine", "--katago", "--output", "--in-place", "--force"]
                            .contains(&name)
                    }));
                }
                Err(error) => assert!(error.to_string().starts_with("sgfkit.toml"), "{error}"),
            }
        }
    }
}
