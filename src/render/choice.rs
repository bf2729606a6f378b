//! Which figures of a game are drawn.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use super::figures::{self, Cuts, Look};
use super::region::Region;
use super::{Figure, Inherited, count_sheet, sensei};
use crate::Error;
use crate::record::moment::{self, Moment};
use crate::record::{Preferences, Record};
use crate::score::inspection::Inspection;
use crate::score::{self, Counter, Score};
use crate::sgf::{GameTree, Tree};

const MOVES_ON_A_PAGE: usize = 50;

/// What the analysis marks on a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overlay {
    /// Territory, dead stones and seki.
    Count,
    /// The liberties of each chain.
    Liberties,
    /// Groups that are dead, in seki or unsettled.
    Status,
}

/// What the figures are for, as far as that bears on their choice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    /// One position, unless more is asked for.
    Single,
    /// The whole game, with its comments.
    Html,
    /// The whole game, ten moves at a time.
    Sensei,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Choice {
    pub moment: Moment,
    pub moves: Option<RangeInclusive<u32>>,
    pub per_figure: Option<NonZeroUsize>,
    pub all_variations: bool,
    pub region: Option<Region>,
    pub overlay: Option<Overlay>,
    pub comments: bool,
    pub no_markup: bool,
    /// For a count.
    pub counting: score::Options,
}

impl Choice {
    pub(super) fn look(&self, record: &Record<'_>, with_comments: bool) -> Result<Look, Error> {
        Ok(Look {
            view: self.region.clone().unwrap_or_default().on(record)?,
            heeds_view: self.region.is_none(),
            with_markup: !self.no_markup,
            with_comments: self.comments || with_comments,
        })
    }

    pub(super) fn figures(
        &self,
        record: &Record<'_>,
        medium: Medium,
        preferences: &Preferences,
        counter: &mut Counter,
    ) -> Result<Vec<Figure>, Error> {
        let look = self.look(record, medium == Medium::Html)?;
        let is_whole_game =
            medium != Medium::Single && self.moment.move_number.is_none() && self.overlay.is_none();
        if self.moves.is_none()
            && self.per_figure.is_none()
            && !self.all_variations
            && !is_whole_game
        {
            return self.position(record, &look, preferences, counter).map(|figure| vec![figure]);
        }
        let nodes = if self.all_variations {
            record.tree.all_nodes().collect()
        } else {
            moment::line(record, self.moment.variation)?
        };
        let moves = self.moves.clone().unwrap_or(1..=u32::MAX);
        let per_figure =
            self.per_figure.map(usize::from).or(self.moves.is_none().then_some(MOVES_ON_A_PAGE));
        let most = if medium == Medium::Sensei { sensei::MOVES_PER_DIAGRAM } else { usize::MAX };
        let cuts = Cuts {
            per_figure: per_figure.unwrap_or(most).min(most),
            at_marked_figures: per_figure.is_some(),
            at_repeated_color: medium == Medium::Sensei,
            ..Cuts::whole(moves.clone())
        };
        let mut figures = figures::cut(record, &nodes, &cuts, &look, &mut counter.referee)?;
        match &mut figures[..] {
            [] => {
                return Err(Error::NoSuchMove {
                    wanted: *moves.start(),
                    moves: counter.referee.moves(),
                });
            }
            [only] if self.moves.is_some() && !only.moves.is_empty() => {
                let (first, last) = (only.moves[0].number, only.moves[only.moves.len() - 1].number);
                only.caption =
                    format!("Moves {first}-{last}. {}", moment::captures(&counter.referee));
            }
            _ => {}
        }
        Ok(figures)
    }

    pub(super) fn position(
        &self,
        record: &Record<'_>,
        look: &Look,
        preferences: &Preferences,
        counter: &mut Counter,
    ) -> Result<Figure, Error> {
        let nodes = self.moment.reach(record, &mut counter.referee)?;
        let inherited = Inherited::along(record, &nodes);
        let last = nodes.last().copied().unwrap_or(Tree::ROOT);
        let mut figure = look.position(record, last, inherited, &counter.referee);
        figure.caption = format!(
            "{}. {}",
            moment::describe(record, &counter.referee),
            moment::captures(&counter.referee)
        );
        let (terms, to_play) =
            (preferences.terms(record), record.player_after(nodes.iter().copied()));
        match self.overlay {
            None => {}
            Some(Overlay::Liberties) => figure.overlay_liberties(),
            Some(Overlay::Status) => {
                let scene = score::scene(&counter.referee, to_play);
                let effort = self.counting.effort.map_or(1, u32::from);
                let depth = crate::analysis::Depth { effort, ..score::depth_under(&terms.rules) };
                figure.overlay_life(&Inspection::of(&scene, depth))
            }
            Some(Overlay::Count) => {
                let (is_last, mut options) =
                    (last + 1 == record.tree.main_line().end, self.counting.clone());
                // The counter follows the main line, so a variation is made into one.
                let line =
                    (self.moment.variation > 0).then(|| GameTree::standard(record.tree, nodes));
                options.move_number = self.moment.move_number.filter(|_| line.is_none());
                let own = line.as_ref().map(|line| Record::read(line.view())).transpose()?;
                let score = Score::of(
                    own.as_ref().unwrap_or(record),
                    &terms,
                    preferences,
                    &options,
                    counter,
                )?;
                count_sheet::fill(&mut figure, score, record, &terms, is_last);
                let given = "Only the named stones count as dead.";
                figure
                    .comments
                    .extend(options.named.dead.is_some().then(|| (None, given.to_owned())));
            }
        }
        Ok(figure)
    }
}

impl crate::record::Game<'_> {
    /// The main line in one figure, without its markup.
    pub(crate) fn numbered_figure(&self) -> Result<Figure, Error> {
        let choice = Choice { moves: Some(1..=u32::MAX), no_markup: true, ..Choice::default() };
        let (preferences, mut counter) = Default::default();
        let mut figures =
            choice.figures(&self.record()?, Medium::Single, &preferences, &mut counter)?;
        figures.pop().ok_or(Error::Internal)
    }
}
