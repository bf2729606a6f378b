//! Which figures of a game `render` draws.

use std::ops::RangeInclusive;

use anyhow::{Result, anyhow};
use clap::ValueEnum;

use super::Form;
use crate::cli::counting::result_text;
use crate::cli::moment::{self, Moment};
use crate::cli::options;
use crate::diagram::figures::{self, Cuts, Look};
use crate::diagram::region::Region;
use crate::diagram::{Figure, Inherited, sensei};
use crate::record::{Preferences, Record};
use crate::scoring::inspection::Inspection;
use crate::scoring::{self, Confidence, Scored, Scorer};
use crate::sgf::Tree;

const MOVES_ON_A_PAGE: usize = 50;

#[derive(clap::Args)]
pub struct Choice {
    #[command(flatten)]
    pub moment: Moment,
    /// A numbered figure of these moves: 1-50, 101-, or all
    #[arg(long, value_name = "A-B", value_parser = range, conflicts_with = "move_number")]
    moves: Option<RangeInclusive<u32>>,
    /// Successive figures of N moves [default for html: 50]
    #[arg(long, value_name = "N", conflicts_with = "move_number")]
    per_figure: Option<std::num::NonZeroUsize>,
    /// Add a diagram for every variation
    #[arg(long, conflicts_with_all = ["move_number", "variation"], hide_short_help = true)]
    all_variations: bool,
    /// Draw only a part: A1:K10, top-left, bottom, auto or all
    #[arg(long, value_parser = options::region)]
    region: Option<Region>,
    /// Mark what the analysis finds
    #[arg(long, conflicts_with_all = ["moves", "per_figure", "all_variations"])]
    overlay: Option<Overlay>,
    /// Print the comments [default for html]
    #[arg(long, hide_short_help = true)]
    comments: bool,
    /// Leave out the record's labels, marks, arrows and dimming
    #[arg(long, hide_short_help = true)]
    no_markup: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Overlay {
    /// Territory, dead stones and seki
    Count,
    /// The liberties of each chain
    Liberties,
    /// Groups that are dead, in seki or unsettled (?)
    Status,
}

fn range(text: &str) -> Result<RangeInclusive<u32>> {
    let (first, last) =
        if text == "all" { ("", "") } else { text.split_once('-').unwrap_or((text, text)) };
    let number = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range =
        number(first, 1).zip(number(last, u32::MAX)).map(|(first, last)| first.max(1)..=last);
    range
        .filter(|range| !range.is_empty())
        .ok_or_else(|| anyhow!("give a first and a last move, as in 1-50 or 101-, or `all`"))
}

impl Choice {
    pub(super) fn figures(
        &self,
        record: &Record<'_>,
        form: Form,
        preferences: &Preferences,
        scorer: &mut Scorer,
    ) -> Result<Vec<Figure>, String> {
        let look = Look {
            view: self.region.clone().unwrap_or_default().on(record)?,
            heeds_view: self.region.is_none(),
            with_markup: !self.no_markup,
            with_comments: self.comments || form == Form::Html,
        };
        let is_whole_game = matches!(form, Form::Html | Form::Sensei)
            && self.moment.move_number.is_none()
            && self.overlay.is_none();
        if self.moves.is_none()
            && self.per_figure.is_none()
            && !self.all_variations
            && !is_whole_game
        {
            return self.position(record, &look, preferences, scorer).map(|figure| vec![figure]);
        }
        let nodes = if self.all_variations {
            record.tree.all_nodes().collect()
        } else {
            moment::line(record, self.moment.variation)?
        };
        let moves = self.moves.clone().unwrap_or(1..=u32::MAX);
        let per_figure =
            self.per_figure.map(usize::from).or(self.moves.is_none().then_some(MOVES_ON_A_PAGE));
        let most = if form == Form::Sensei { sensei::MOVES_PER_DIAGRAM } else { usize::MAX };
        let cuts = Cuts {
            moves: moves.clone(),
            per_figure: per_figure.unwrap_or(most).min(most),
            at_marked_figures: per_figure.is_some(),
            at_repeated_color: form == Form::Sensei,
        };
        let mut figures = figures::cut(record, &nodes, &cuts, &look, &mut scorer.referee)?;
        match &mut figures[..] {
            [] => return Err(moment::no_such_move(*moves.start(), scorer.referee.moves())),
            [only] if self.moves.is_some() && !only.moves.is_empty() => {
                let (first, last) = (only.moves[0].number, only.moves[only.moves.len() - 1].number);
                only.caption =
                    format!("Moves {first}-{last}. {}", moment::captures(&scorer.referee));
            }
            _ => {}
        }
        Ok(figures)
    }

    fn position(
        &self,
        record: &Record<'_>,
        look: &Look,
        preferences: &Preferences,
        scorer: &mut Scorer,
    ) -> Result<Figure, String> {
        let nodes = self.moment.reach(record, &mut scorer.referee)?;
        let inherited =
            nodes.iter().fold(Inherited::default(), |above, &node| above.entering(record, node));
        let last = nodes.last().copied().unwrap_or(Tree::ROOT);
        let mut figure = look.position(record, last, inherited, &scorer.referee);
        figure.caption = format!(
            "{}. {}",
            moment::describe(record, &scorer.referee),
            moment::captures(&scorer.referee)
        );
        let (terms, to_play) = (preferences.terms(record), record.player_after(nodes.into_iter()));
        match self.overlay {
            None => {}
            Some(Overlay::Liberties) => figure.overlay_liberties(),
            Some(Overlay::Status) => {
                figure.overlay_life(&Inspection::of(&scoring::scene(&scorer.referee, to_play)))
            }
            Some(Overlay::Count) if last + 1 == record.tree.main_line().end => {
                let scored =
                    Scored::of(record, &terms, preferences, &scoring::Options::default(), scorer)
                        .map_err(|error| error.to_string())?;
                figure.stones = scored.ending.position;
                figure.overlay_count(&scored.count);
                (figure.last_move, figure.highlights) =
                    (None, scored.added_moves.iter().filter_map(|played| played.1).collect());
                let kind =
                    if scored.confidence == Confidence::Unfinished { "Estimate" } else { "Count" };
                let added = if figure.highlights.is_empty() {
                    ""
                } else {
                    ", after the marked finishing moves"
                };
                let doubt =
                    if scored.confidence == Confidence::Doubtful { " (doubtful)" } else { "" };
                figure.caption =
                    format!("{kind}: {}{doubt}{added}.", result_text(&scored.count, &terms.rules));
            }
            Some(Overlay::Count) => {
                let count = scoring::count_as_it_stands(record, &terms, &scorer.referee, to_play);
                figure.overlay_count(&count);
                figure.caption += &format!(" Estimate: {}.", result_text(&count, &terms.rules));
            }
        }
        Ok(figure)
    }
}
