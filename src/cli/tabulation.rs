//! The options that turn the counts of `score` and `diff` into a table or a page.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::columns::Columns;
use super::counting::CountingPlan;
use super::grouping;
use super::options::{Form, ReportOrPage};
use crate::Error;
use crate::game::Game;
use crate::ops::Scorer;
use crate::ops::groups::{self, Key};
use crate::query::facts::Facts;
use crate::table::Format;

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
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', value_parser = grouping::parse, conflicts_with = "board")]
    pub by: Vec<grouping::By>,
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

    pub fn columns(&self, row: &impl Serialize, plan: &CountingPlan) -> Result<Option<Columns>> {
        ensure!(
            self.fields.is_empty() || !self.is_page(),
            "a page has no --fields; choose csv, tsv or jsonl"
        );
        Columns::choose(&self.fields, row, self.format(), plan.preferences.as_played())
    }

    /// The groups that a game belongs to.
    pub fn keys(&self, game: &Game<'_>, scorer: &mut Scorer) -> Result<Vec<Key>, Error> {
        if self.by.is_empty() {
            return Ok(Vec::new());
        }
        let keys = |facts: &mut Facts<'_>| {
            groups::keys(&self.by, facts).into_iter().map(|key| key.0).collect()
        };
        game.with_facts(&scorer.preferences.as_played(), &mut scorer.counter.referee, keys)
    }
}
