//! What `score`, `diff` and `render` share: the options of a count, and of its table.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;
use serde::Serialize;
use sgfkit::report::Rows;
use sgfkit::{
    EngineCommand, Format, Grouping, KataGo, KomiChoice, NamedStones, Preferences, Scorer,
};

use super::katago::{self, notify};
use super::options::{self, Build, Form, ReportOrPage};
use super::session::Setup;
use super::signals;

#[derive(clap::Args)]
#[command(next_help_heading = "Counting")]
pub struct Counting {
    /// Use this komi, whatever the record says: points, or `rules`
    #[arg(long, value_parser = options::komi, allow_negative_numbers = true)]
    pub komi: Option<KomiChoice>,
    /// Name a point of each dead chain, or `none`; +POINT adds one chain
    #[arg(long, value_name = "POINTS", value_delimiter = ',')]
    dead: Option<Vec<String>>,
    /// Name a point of each living group; the dead stones are still found
    #[arg(long, value_name = "POINTS", value_delimiter = ',')]
    alive: Vec<String>,
    /// Read life and death, and the ending, so many times as far [default: 1]
    #[arg(long, value_name = "TIMES", hide_short_help = true)]
    pub effort: Option<NonZeroU32>,
    /// Find the dead stones even where TB and TW mark them
    #[arg(long, hide_short_help = true)]
    ignore_marks: bool,
    /// Whether to play the remaining neutral and forced moves first
    #[arg(long, value_name = "WHEN", default_value = "auto", hide_short_help = true)]
    finish: Finish,
    /// Also count games that ended by resignation, time or forfeit
    #[arg(long)]
    estimate: bool,
    /// Take the dead stones from this GTP engine, as in 'gnugo --mode gtp'
    #[arg(long, value_name = "COMMAND", group = "other_program", hide_short_help = true)]
    engine: Option<String>,
    /// Let KataGo, with this net, steer the counts that are in doubt
    #[arg(long, value_name = "MODEL", group = "other_program")]
    katago: Option<PathBuf>,
    /// Ask KataGo about every game
    #[arg(long, requires = "katago", hide_short_help = true)]
    katago_all: bool,
    /// Run KataGo with this analysis configuration [default: one evaluation a game]
    #[arg(long, value_name = "FILE", requires = "katago", hide_short_help = true)]
    katago_config: Option<PathBuf>,
    /// Give an engine this long for an answer; tuning at its first start does not count
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = 120,
        requires = "other_program",
        hide_short_help = true
    )]
    engine_timeout: u32,
}

/// For the commands that have no other use for `--move`.
#[derive(clap::Args)]
#[command(next_help_heading = "Counting")]
pub struct CountedMove {
    /// Count the position after this move, and not the last
    #[arg(long = "move", value_name = "N")]
    pub move_number: Option<u32>,
}

/// For the commands that count under one rule set.
#[derive(clap::Args)]
#[command(next_help_heading = "Counting")]
pub struct Steering {
    /// Let the recorded margin steer the count
    #[arg(long, conflicts_with = "move_number")]
    pub from_result: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Finish {
    Auto,
    Always,
    Never,
}

impl Counting {
    /// The option that names stones, if one does.
    pub fn stone_option(&self) -> Option<&'static str> {
        match (self.dead.is_some(), !self.alive.is_empty()) {
            (true, true) => Some("--dead or --alive"),
            (true, false) => Some("--dead"),
            (false, true) => Some("--alive"),
            (false, false) => None,
        }
    }

    /// An option that is given, and that only a count can heed.
    pub fn own_option(&self) -> Option<&'static str> {
        let others = [
            (self.ignore_marks, "--ignore-marks"),
            (self.finish != Finish::Auto, "--finish"),
            (self.estimate, "--estimate"),
            (self.engine.is_some(), "--engine"),
            (self.katago.is_some(), "--katago"),
        ];
        self.stone_option().or(others.into_iter().find(|option| option.0).map(|option| option.1))
    }

    /// What a count asks of its session. Workers that wait for KataGo need no core.
    pub fn setup(&self, preferences: Preferences) -> Setup {
        Setup {
            preferences: Preferences { komi: self.komi, ..preferences },
            point_option: self.stone_option().unwrap_or("--dead"),
            least_jobs: if self.katago.is_some() { KataGo::QUERIES_IN_FLIGHT } else { 1 },
            ..Setup::default()
        }
    }

    /// Checks the options and starts any engine. Each worker then makes its own scorer.
    pub fn scorers(&self, preferences: &Preferences) -> Result<impl Fn() -> Scorer + Sync> {
        let named = named_stones(self.dead.as_deref(), &self.alive);
        ensure!(
            self.engine.is_none() || named.dead.is_none(),
            "--engine and --dead both say which stones are dead; --dead +POINT adds to the engine's"
        );
        let engine = self.engine.as_deref().map(|line| self.engine(line)).transpose()?;
        let katago = self.katago.clone().map(|model| self.katago(model)).transpose()?;
        let finish = [sgfkit::Finish::Auto, sgfkit::Finish::Always, sgfkit::Finish::Never]
            [self.finish as usize];
        Ok(move || {
            Scorer::new()
                .preferences(preferences.clone())
                .named_stones(named.clone())
                .finish(finish)
                .given(self.effort, Scorer::effort)
                .when(self.ignore_marks, Scorer::ignore_marks)
                .when(self.estimate, Scorer::estimate)
                .given(engine.as_ref(), Scorer::engine)
                .given(katago.clone(), |scorer, katago| scorer.katago(katago, self.katago_all))
        })
    }

    fn katago(&self, model: PathBuf) -> Result<Arc<KataGo>> {
        let settings = katago::settings(&model, self.katago_config.clone(), self.engine_timeout)?;
        Ok(Arc::new(KataGo::start(&settings)?))
    }

    fn engine(&self, line: &str) -> Result<EngineCommand> {
        let mut words = super::system::words(line).unwrap_or_default().into_iter();
        let program = words.next().ok_or_else(|| {
            anyhow!("--engine needs a command with its quotes closed, as in 'gnugo --mode gtp'")
        })?;
        let command = EngineCommand {
            program,
            arguments: words.map(Into::into).collect(),
            timeout: Duration::from_secs(self.engine_timeout.into()),
            notify,
        };
        signals::on_termination(sgfkit::stop_engines);
        command.check()?;
        Ok(command)
    }
}

/// What `--dead` and `--alive` say. A `+` makes the whole list an addition.
fn named_stones(dead: Option<&[String]>, alive: &[String]) -> NamedStones {
    let points = |names: &[String]| {
        Vec::from_iter(
            names.iter().map(|name| name.trim().to_owned()).filter(|name| name != "none"),
        )
    };
    let (mut dead, alive) = (dead.map(points), points(alive));
    let added = dead.take_if(|names| names.iter().any(|name| name.starts_with('+')));
    let bare = |name: &String| name.strip_prefix('+').unwrap_or(name).to_owned();
    NamedStones { dead, also_dead: added.iter().flatten().map(bare).collect(), alive }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Tabulation {
    /// The columns: keys of the row, and fields as in `info`
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', conflicts_with_all = ["by", "summary", "board"], hide_short_help = true)]
    pub fields: Vec<String>,
    /// Print only the totals: changes of winner with their bounds, and the shifts of the margin
    #[arg(long, conflicts_with = "board", hide_short_help = true)]
    summary: bool,
    /// Give the totals for each value of these fields, as in decade
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', conflicts_with = "board")]
    by: Vec<String>,
    #[command(flatten)]
    pub report: ReportOrPage,
}

impl Tabulation {
    pub fn is_page(&self) -> bool {
        self.report.form == Form::Html
    }

    pub fn is_summary(&self) -> bool {
        self.summary || !self.by.is_empty() || self.is_page()
    }

    /// That of the games' rows.
    pub fn format(&self) -> Format {
        if self.is_summary() { Format::Text } else { self.report.form.format() }
    }

    pub fn rows(
        &self,
        blank: &impl Serialize,
        preferences: &Preferences,
    ) -> Result<(Rows, Grouping)> {
        ensure!(
            self.fields.is_empty() || !self.is_page(),
            "a page has no --fields; choose csv, tsv or jsonl"
        );
        let rows = Rows::new(self.format(), blank).choose(&self.fields, preferences.as_played())?;
        Ok((rows, Grouping::new(&self.by, preferences.as_played())?))
    }
}
