//! The options that say what is drawn.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::cli::moment::MomentArgs;
use crate::cli::options;
use crate::diagram::region::Region;
use crate::{ops, scoring};

const NUMBERED: [&str; 4] = ["moves", "per_figure", "all_variations", "problems"];

#[derive(clap::Args)]
pub struct Choice {
    #[command(flatten)]
    moment: MomentArgs,
    /// A numbered figure of these moves: 1-50, 101-, or all
    #[arg(long, value_name = "A-B", value_parser = options::moves, conflicts_with = "move_number")]
    moves: Option<RangeInclusive<u32>>,
    /// Successive figures of N moves [default for html: 50]
    #[arg(long, value_name = "N", conflicts_with = "move_number", hide_short_help = true)]
    per_figure: Option<std::num::NonZeroUsize>,
    /// Add a diagram for every variation
    #[arg(long, conflicts_with_all = ["move_number", "variation"], hide_short_help = true)]
    all_variations: bool,
    /// Draw only a part: A1:K10, top-left, bottom, auto or all
    #[arg(long, value_parser = options::region)]
    region: Option<Region>,
    /// Mark what the analysis finds
    #[arg(long, conflicts_with_all = NUMBERED)]
    overlay: Option<Overlay>,
    /// Print the comments [default for html]
    #[arg(long, hide_short_help = true)]
    comments: bool,
    /// Leave out the record's labels, marks, arrows and dimming
    #[arg(long, hide_short_help = true)]
    no_markup: bool,
    /// In the count, the dead chains, by a point of each, or `none`
    #[arg(long, value_name = "POINTS", value_delimiter = ',', conflicts_with_all = NUMBERED, hide_short_help = true)]
    dead: Option<Vec<String>>,
    /// In the count, groups that live, by a point of each
    #[arg(long, value_name = "POINTS", value_delimiter = ',', conflicts_with = "dead", conflicts_with_all = NUMBERED, hide_short_help = true)]
    alive: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Overlay {
    /// Territory, dead stones and seki, with the totals
    Count,
    /// The liberties of each chain
    Liberties,
    /// Groups that are dead, in seki or unsettled (?)
    Status,
}

impl Choice {
    /// The option that names stones, if one does.
    pub fn stone_option(&self) -> Option<&'static str> {
        self.dead.as_ref().map(|_| "--dead").or((!self.alive.is_empty()).then_some("--alive"))
    }

    pub fn read(&self) -> Result<ops::figures::Choice> {
        ensure!(self.moves != Some(0..=0), "--moves counts from 1; --move 0 draws the start");
        let overlay = self.overlay.map(|overlay| match overlay {
            Overlay::Count => ops::Overlay::Count,
            Overlay::Liberties => ops::Overlay::Liberties,
            Overlay::Status => ops::Overlay::Status,
        });
        if let Some(option) = self.stone_option() {
            ensure!(
                matches!(overlay, None | Some(ops::Overlay::Count)),
                "{option} goes only with --overlay count"
            );
        }
        let (dead, alive) =
            (self.dead.as_deref().map(options::points), options::points(&self.alive));
        Ok(ops::figures::Choice {
            moment: self.moment.moment(),
            moves: self.moves.as_ref().map(|moves| *moves.start().max(&1)..=*moves.end()),
            per_figure: self.per_figure,
            all_variations: self.all_variations,
            region: self.region.clone(),
            overlay: overlay.or(self.stone_option().map(|_| ops::Overlay::Count)),
            comments: self.comments,
            no_markup: self.no_markup,
            counting: scoring::Options { dead, alive, ..Default::default() },
        })
    }
}
