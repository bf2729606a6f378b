//! What `score` and `diff` share: the options of a count, and the words for its outcome.

use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::ValueEnum;

use super::{options, signals};
use crate::board::{Color, Point, Size};
use crate::count::Count;
use crate::record::{KomiChoice, Outcome};
use crate::rules::{Points, Rules};
use crate::scoring::{self, Confidence, Doubt, EngineCommand};

#[derive(clap::Args)]
#[command(next_help_heading = "Counting")]
pub struct Counting {
    /// Use this komi, whatever the record says: points, or `rules`
    #[arg(long, value_parser = options::komi, allow_negative_numbers = true)]
    pub komi: Option<KomiChoice>,
    /// The dead chains, by a point of each, or `none` [default: TB and TW, or else found]
    #[arg(long, value_name = "POINTS", value_delimiter = ',')]
    dead: Option<Vec<String>>,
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
    #[arg(long, value_name = "COMMAND", conflicts_with = "dead", hide_short_help = true)]
    engine: Option<String>,
    /// Give the engine this long for a game
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = 120,
        requires = "engine",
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

impl Counting {
    pub fn options(&self) -> Result<scoring::Options> {
        let points = |names: &Vec<String>| {
            names.iter().map(|n| n.trim().to_owned()).filter(|n| n != "none").collect()
        };
        Ok(scoring::Options {
            dead: self.dead.as_ref().map(points),
            ignore_marks: self.ignore_marks,
            finish: match self.finish {
                Finish::Auto => scoring::Finish::Auto,
                Finish::Always => scoring::Finish::Always,
                Finish::Never => scoring::Finish::Never,
            },
            count_all: self.estimate,
            engine: self.engine.as_deref().map(|line| self.engine(line)).transpose()?,
        })
    }

    fn engine(&self, line: &str) -> Result<EngineCommand> {
        let mut words = shlex::split(line).unwrap_or_default().into_iter();
        let program = words.next().ok_or_else(|| {
            anyhow!("--engine needs a command with its quotes closed, as in 'gnugo --mode gtp'")
        })?;
        let command = EngineCommand {
            program,
            arguments: words.collect(),
            timeout: Duration::from_secs(self.engine_timeout.into()),
        };
        signals::on_termination(scoring::stop_engines);
        command.check()?;
        Ok(command)
    }
}

pub fn winner_key(winner: Option<Color>) -> &'static str {
    winner.map_or("draw", Color::letter)
}

/// The margin in stones (zi), where that is the custom.
pub fn result_in_stones(count: &Count, rules: &Rules) -> Option<Outcome> {
    rules.result_in_stones.then(|| Outcome::of_count(count.margin.halved(), count.winner))
}

pub fn result_text(count: &Count, rules: &Rules) -> String {
    let result = Outcome::of_count(count.margin, count.winner);
    match (count.winner, result_in_stones(count, rules)) {
        (None, _) => "draw".to_owned(),
        (Some(_), _) if count.margin == Points::ZERO => format!("{result} (wins ties)"),
        (_, Some(_)) => format!("{result} ({} zi)", count.margin.halved().abs()),
        (_, None) => result.to_string(),
    }
}

/// `B+3.5`, or `0`.
pub fn margin_text(margin: Points) -> String {
    let leader = Color::BOTH.into_iter().find(|color| margin * color.sign() > Points::ZERO);
    Outcome::of_count(margin, leader).to_string()
}

/// `B K11`, `W pass`.
pub fn move_text(size: Size, (color, point): (Color, Option<Point>)) -> String {
    format!("{} {}", color.letter(), point.map_or("pass".to_owned(), |point| size.vertex(point)))
}

pub fn confidence_text(
    size: Size,
    confidence: Confidence,
    doubts: &[Doubt],
    margin: Points,
) -> String {
    const NAMED: usize = 3;
    let name = |doubt: &Doubt| match (doubt.kind, doubt.points.first()) {
        ("bent-four", Some(&point)) => format!("bent four at {}", size.vertex(point)),
        (kind, Some(&point)) => format!("the {kind} at {}", size.vertex(point)),
        _ => "the last defensive moves".to_owned(),
    };
    match confidence {
        Confidence::Settled => "settled".to_owned(),
        Confidence::Unfinished => "an estimate: the game is unfinished".to_owned(),
        Confidence::Doubtful => {
            let mut names: Vec<_> = doubts.iter().take(NAMED).map(name).collect();
            names.extend((doubts.len() > NAMED).then(|| format!("{} more", doubts.len() - NAMED)));
            let (low, high) = Doubt::range(doubts, margin);
            format!("doubtful: {}; {} to {}", names.join(", "), margin_text(low), margin_text(high))
        }
    }
}
