//! The options that say what is drawn.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use sgfkit::{Drawing, Region};

use crate::cli::options::{self, Build, MomentArgs};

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
    pub region: Option<Region>,
    /// Mark what the analysis finds
    #[arg(long, conflicts_with_all = NUMBERED)]
    overlay: Option<Overlay>,
    /// Print the comments [default for html]
    #[arg(long, hide_short_help = true)]
    comments: bool,
    /// Leave out the record's labels, marks, arrows and dimming
    #[arg(long, hide_short_help = true)]
    no_markup: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Overlay {
    /// Territory, dead stones and seki, with the totals
    Count,
    /// The liberties of each chain
    Liberties,
    /// Groups that are dead, in seki or unsettled (?)
    Status,
}

impl Choice {
    /// The options that do not go with a game in motion, each with whether it is given.
    pub fn only_for_figures(&self, is_gif: bool) -> [(bool, &'static str); 4] {
        let counts = !is_gif && self.overlay == Some(Overlay::Count);
        [
            (self.per_figure.is_some(), "--per-figure"),
            (self.overlay.is_some() && !counts, "--overlay"),
            (self.all_variations && is_gif, "--all-variations"),
            (self.moves.is_some() && !is_gif, "--moves"),
        ]
    }

    /// `count_option` is one that asks for a count.
    pub fn drawing(&self, count_option: Option<&str>) -> Result<Drawing> {
        ensure!(self.moves != Some(0..=0), "--moves counts from 1; --move 0 draws the start");
        if let Some(option) = count_option {
            let is_numbered =
                self.moves.is_some() || self.per_figure.is_some() || self.all_variations;
            let counts = !is_numbered && matches!(self.overlay, None | Some(Overlay::Count));
            ensure!(counts, "{option} goes only with --overlay count");
        }
        let overlays =
            [sgfkit::Overlay::Count, sgfkit::Overlay::Liberties, sgfkit::Overlay::Status];
        let overlay = self.overlay.or(count_option.map(|_| Overlay::Count));
        Ok(Drawing::new()
            .at(self.moment.moment())
            .given(
                self.moves.as_ref().map(|moves| *moves.start().max(&1)..=*moves.end()),
                Drawing::moves,
            )
            .given(self.per_figure, Drawing::per_figure)
            .given(self.region.clone(), Drawing::region)
            .given(overlay.map(|overlay| overlays[overlay as usize]), Drawing::overlay)
            .when(self.all_variations, Drawing::with_variations)
            .when(self.comments, Drawing::with_comments)
            .when(self.no_markup, Drawing::without_markup))
    }
}
