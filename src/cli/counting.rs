//! What `score` and `diff` share: the options of a count, and the words for its outcome.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::ValueEnum;

use super::{options, signals};
use crate::board::Size;
use crate::engines::{self, EngineCommand, KataGo, KataGoSettings};
use crate::ops::Scorer;
use crate::record::{KomiChoice, Outcome, Preferences};
use crate::rules::Points;
use crate::scoring::{self, Confidence, Counter, Doubt};

#[derive(clap::Args)]
#[command(next_help_heading = "Counting")]
pub struct Counting {
    /// Use this komi, whatever the record says: points, or `rules`
    #[arg(long, value_parser = options::komi, allow_negative_numbers = true)]
    pub komi: Option<KomiChoice>,
    /// The dead chains, by a point of each, or `none` [default: marked or found]
    #[arg(long, value_name = "POINTS", value_delimiter = ',')]
    dead: Option<Vec<String>>,
    /// Groups that live, by a point of each; the other dead stones are still found
    #[arg(long, value_name = "POINTS", value_delimiter = ',', conflicts_with = "dead")]
    alive: Vec<String>,
    /// Count the position after this move, and not the last
    #[arg(long = "move", value_name = "N")]
    move_number: Option<u32>,
    /// Read life and death so many times as far [default: 1]
    #[arg(long, value_name = "TIMES", hide_short_help = true)]
    effort: Option<NonZeroU32>,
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
    #[arg(
        long,
        value_name = "COMMAND",
        conflicts_with = "dead",
        group = "other_program",
        hide_short_help = true
    )]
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
    /// Give an engine this long for an answer
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = 120,
        requires = "other_program",
        hide_short_help = true
    )]
    engine_timeout: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Finish {
    Auto,
    Always,
    Never,
}

/// The options of a count, checked. Each worker makes its scorer from them.
pub struct CountingPlan {
    pub preferences: Preferences,
    pub options: scoring::Options,
    engine: Option<EngineCommand>,
    katago: Option<Arc<KataGo>>,
}

impl CountingPlan {
    /// Workers that wait for KataGo need no core.
    pub fn least_jobs(&self) -> usize {
        if self.katago.is_some() { KataGo::QUERIES_IN_FLIGHT } else { 1 }
    }

    pub fn scorer(&self) -> Scorer {
        let engine = self.engine.as_ref().map(|command| Box::new(command.engine()) as _);
        let counter = Counter {
            engine,
            adviser: self.katago.clone().map(|katago| katago as _),
            ..Counter::default()
        };
        Scorer { preferences: self.preferences.clone(), options: self.options.clone(), counter }
    }
}

impl Counting {
    /// The option that names points.
    pub fn point_option(&self) -> &'static str {
        if self.alive.is_empty() { "--dead" } else { "--alive" }
    }

    pub fn counts_an_earlier_position(&self) -> bool {
        self.move_number.is_some()
    }

    pub fn plan(&self, preferences: Preferences) -> Result<CountingPlan> {
        let options = scoring::Options {
            dead: self.dead.as_deref().map(options::points),
            alive: options::points(&self.alive),
            move_number: self.move_number,
            effort: self.effort,
            ignore_marks: self.ignore_marks,
            finish: match self.finish {
                Finish::Auto => scoring::Finish::Auto,
                Finish::Always => scoring::Finish::Always,
                Finish::Never => scoring::Finish::Never,
            },
            count_all: self.estimate,
            ask_always: self.katago_all,
            from_result: false,
        };
        let engine = self.engine.as_deref().map(|line| self.engine(line)).transpose()?;
        Ok(CountingPlan {
            preferences: Preferences { komi: self.komi, ..preferences },
            options,
            engine,
            katago: self.katago.as_ref().map(|model| self.katago(model.clone())).transpose()?,
        })
    }

    fn katago(&self, model: PathBuf) -> Result<Arc<KataGo>> {
        for path in self.katago_config.iter().chain([&model]) {
            std::fs::File::open(path).map_err(|error| {
                anyhow!(
                    "{}: {}",
                    super::text::printable(&path.to_string_lossy()),
                    crate::error::describe_io(&error)
                )
            })?;
        }
        signals::on_termination(engines::stop_engines);
        let timeout = Duration::from_secs(self.engine_timeout.into());
        Ok(Arc::new(KataGo::start(&KataGoSettings {
            model,
            config: self.katago_config.clone(),
            timeout,
        })?))
    }

    fn engine(&self, line: &str) -> Result<EngineCommand> {
        let mut words = shlex::split(line).unwrap_or_default().into_iter();
        let program = words.next().ok_or_else(|| {
            anyhow!("--engine needs a command with its quotes closed, as in 'gnugo --mode gtp'")
        })?;
        let command = EngineCommand {
            program,
            arguments: words.map(Into::into).collect(),
            timeout: Duration::from_secs(self.engine_timeout.into()),
        };
        signals::on_termination(engines::stop_engines);
        command.check()?;
        Ok(command)
    }
}

pub fn signed(points: Points) -> String {
    if points == Points::ZERO { "0".to_owned() } else { format!("{points:+}") }
}

/// `B+3.5`, or `0`.
pub fn margin_text(margin: Points) -> String {
    Outcome::of_margin(margin).to_string()
}

/// Why the winner is not the count's, if the game was decided in another way.
pub fn decision_text(result: Outcome) -> Option<String> {
    let how = match result.source(false) {
        "record" => "as recorded".to_owned(),
        "time" => "on time".to_owned(),
        early => format!("by {early}"),
    };
    Some(format!("{} won {how}, whatever the count", result.winner()?))
}

pub fn confidence_text(
    size: Size,
    confidence: Confidence,
    doubts: &[Doubt],
    margin: Points,
) -> String {
    const NAMED: usize = 3;
    match confidence {
        Confidence::Settled => "settled".to_owned(),
        Confidence::Unfinished => "an estimate: the game is unfinished".to_owned(),
        Confidence::Doubtful => {
            let mut names: Vec<_> =
                doubts.iter().take(NAMED).map(|doubt| doubt.name(size)).collect();
            names.extend((doubts.len() > NAMED).then(|| format!("{} more", doubts.len() - NAMED)));
            let (low, high) = Doubt::range(doubts, margin);
            format!("doubtful: {}; {} to {}", names.join(", "), margin_text(low), margin_text(high))
        }
    }
}
