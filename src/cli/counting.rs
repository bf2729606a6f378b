//! What `score` and `diff` share: the options of a count, and the words for its outcome.

use anyhow::Result;
use clap::ValueEnum;

use super::options;
use crate::board::Color;
use crate::count::Count;
use crate::record::{KomiChoice, Outcome};
use crate::rules::{Points, Rules};
use crate::scoring::{self, Confidence, Judgment};

#[derive(clap::Args)]
#[command(next_help_heading = "Counting")]
pub struct Counting {
    /// Use this komi, whatever the record says: points, or `rules`
    #[arg(long, value_parser = options::komi, allow_negative_numbers = true)]
    pub komi: Option<KomiChoice>,
    /// The dead chains, by a point of each, or `none` [default: by the record's TB and TW]
    #[arg(long, value_name = "POINTS", value_delimiter = ',')]
    dead: Option<Vec<String>>,
    /// Whether to play the remaining moves before counting
    #[arg(long, value_name = "WHEN", default_value = "never")]
    finish: Finish,
}

#[derive(Clone, Copy, ValueEnum)]
enum Finish {
    Never,
}

impl Counting {
    pub fn options(&self) -> Result<scoring::Options> {
        let points = |names: &Vec<String>| {
            names.iter().map(|n| n.trim().to_owned()).filter(|n| n != "none").collect()
        };
        Ok(scoring::Options { dead: self.dead.as_ref().map(points) })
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

pub fn confidence_text(judgment: &Judgment) -> String {
    match judgment.confidence {
        Confidence::Settled => "settled".to_owned(),
        Confidence::Doubtful => "doubtful: no dead stones are known".to_owned(),
    }
}
