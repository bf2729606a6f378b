//! Finds the moves at which a pattern appears, with no index.
//!
//! A line is replayed at full speed first. A whole board is then known by its hash, and a shape is
//! looked for only where a turn changed the board.

pub(crate) mod matches;
pub(crate) mod pattern;
pub(crate) mod sequence;
mod sieve;
pub(crate) mod tally;
mod variant;
mod watch;

use std::ops::{ControlFlow, RangeInclusive};

use super::search::pattern::Pattern;
use crate::go::{ANY_RULES, Color, Point, Referee, Symmetry, Trace};
use crate::record::Record;
use crate::record::walk::{self, Step, Walk};
use sieve::Sieve;
use variant::Variant;
use watch::{Sighting, Watch};

/// A game that fills and empties one spot for ever must not fill memory too.
const MOST_HITS: usize = 1000;

/// What may be done to a pattern to make it match.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Likeness {
    pub turns: bool,
    pub swaps: bool,
}

/// Which matches are wanted, and which move counts as their answer.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub variations: bool,
    pub moves: RangeInclusive<u32>,
    /// In the pattern's colours.
    pub to_play: Option<Color>,
    /// Whether moves outside the pattern are passed over.
    pub is_local: bool,
}

impl Default for Scope {
    fn default() -> Scope {
        Scope { variations: false, moves: 0..=u32::MAX, to_play: None, is_local: false }
    }
}

#[derive(Clone)]
pub(crate) struct Matcher {
    variants: Vec<Variant>,
    /// `None` for a whole board.
    sieve: Option<Sieve>,
    /// The top byte of a hash rules out nearly every position.
    first_bytes: [bool; 256],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Spot {
    /// In the pattern's own orientation.
    At(Point),
    Elsewhere,
    Pass,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    /// The move after which the pattern stands; 0 is the start.
    pub number: u32,
    /// The first line that has it.
    pub variation: u32,
    pub symmetry: Symmetry,
    pub swaps: bool,
    /// The top left of the match, on the game's board.
    pub corner: Point,
    /// In the pattern's colours.
    pub next: Option<(Color, Spot)>,
    /// Whether other moves came before `next`.
    pub elsewhere_first: bool,
    /// Whether another hit stands for the same shape on the same points.
    pub is_remade: bool,
    site: Site,
}

/// What tells one shape on the board from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Site {
    Open(usize, Point),
    /// By its stones: an oblong corner holds a 3-3 invasion both lengthwise and across.
    OnEdge(u64),
}

impl Matcher {
    pub fn new(pattern: &Pattern, Likeness { turns, swaps }: Likeness) -> Matcher {
        let mut variants: Vec<Variant> = Vec::new();
        let changes = [false, true].into_iter().take(1 + usize::from(swaps)).flat_map(|swaps| {
            Symmetry::eight().take(if turns { 8 } else { 1 }).map(move |symmetry| (symmetry, swaps))
        });
        for change in changes {
            let changed = pattern.changed(change.0, change.1);
            match variants.iter_mut().find(|variant| variant.pattern == changed) {
                Some(variant) => variant.changes.push(change),
                None => variants.push(Variant::new(changed, change)),
            }
        }
        let mut first_bytes = [false; 256];
        variants.iter().for_each(|variant| first_bytes[(variant.hash >> 56) as usize] = true);
        let sieve = (!pattern.is_whole_board()).then(|| Sieve::new(&variants));
        Matcher { variants, sieve, first_bytes }
    }

    /// A pattern that stays on the board is found once, when it appears.
    pub fn hits(&self, record: &Record<'_>, scope: &Scope, referee: &mut Referee) -> Vec<Hit> {
        let tree = record.tree;
        let mut hunt = Hunt { matcher: self, record, scope, variation: 0, hits: Vec::new() };
        let mut watch =
            self.sieve.as_ref().map(|sieve| Watch::new(&self.variants, sieve, record.size));
        if !scope.variations || tree.main_line() == tree.all_nodes() {
            walk::play_main_line(record, ANY_RULES, referee);
            hunt.along(referee, 0, watch.as_mut());
            return hunt.hits;
        }
        let (mut walk, mut from) = (Walk::start(record, ANY_RULES, referee), 0);
        for node in tree.all_nodes() {
            if let Some(fork) = tree.parent(node).filter(|fork| fork + 1 < node) {
                hunt.along(walk.referee, from, watch.as_mut());
                walk.return_to(fork);
                (from, hunt.variation) = (walk.referee.turns(), hunt.variation + 1);
                watch.iter_mut().for_each(|watch| watch.take_up(walk.referee.board()));
            }
            let _ = walk.enter(node, &mut |_: &Step, _: &Referee| ControlFlow::Continue(()));
        }
        hunt.along(walk.referee, from, watch.as_mut());
        hunt.hits
    }
}

/// The search of one game.
struct Hunt<'h> {
    matcher: &'h Matcher,
    record: &'h Record<'h>,
    scope: &'h Scope,
    variation: u32,
    hits: Vec<Hit>,
}

impl Hunt<'_> {
    /// Searches the line that `referee` has played, from this turn on.
    fn along(&mut self, referee: &Referee, from: usize, watch: Option<&mut Watch<'_>>) {
        // The setups before the first move are one position.
        let setups = referee.trail(from).take_while(|trace| trace.moves() == 0).count();
        let first = from + setups.saturating_sub(1);
        let Some(watch) = watch else { return self.boards(referee, (from, first)) };
        referee.trail(from).take(first - from).for_each(|trace| watch.note(trace));
        let mut seen = Vec::new();
        for (index, trace) in referee.trail(first).enumerate() {
            watch.follow(trace, &mut seen);
            if !seen.is_empty() {
                seen.drain(..).for_each(|sighting| self.add(sighting, referee, first + index));
            }
        }
    }

    fn boards(&mut self, referee: &Referee, (from, first): (usize, usize)) {
        let Matcher { variants, first_bytes, .. } = self.matcher;
        let mut before =
            from.checked_sub(1).and_then(|fork| referee.trail(fork).next()).map(Trace::hash);
        for (index, hash) in referee.trail(first).map(Trace::hash).enumerate() {
            let is_it = |variant: &Variant| {
                variant.hash == hash && variant.pattern.cells.size() == self.record.size
            };
            if before.replace(hash) != Some(hash)
                && first_bytes[(hash >> 56) as usize]
                && let Some(variant) = variants.iter().position(is_it)
            {
                self.add((variant, Point::new(0, 0)), referee, first + index);
            }
        }
    }

    #[cold]
    fn add(&mut self, (index, corner): Sighting, referee: &Referee, turn: usize) {
        let (mut trail, variant) = (referee.trail(turn), &self.matcher.variants[index]);
        let Some(made) = trail.next().filter(|made| self.scope.moves.contains(&made.moves()))
        else {
            return;
        };
        let (symmetry, swaps) = variant.changes[0];
        let own = |color: Color| if swaps { color.opponent() } else { color };
        let mut later = trail.filter_map(Trace::played).map(|(color, point)| {
            let inside = |point| variant.own_point(corner, point).map_or(Spot::Elsewhere, Spot::At);
            (own(color), point.map_or(Spot::Pass, inside))
        });
        let first = later.next();
        let after_the_end = || {
            let line = self.record.tree.line(self.variation).unwrap_or_default();
            own(self.record.player_after(line.into_iter()))
        };
        let is_other = |wanted| wanted != first.map_or_else(after_the_end, |next| next.0);
        if self.hits.len() == MOST_HITS || self.scope.to_play.is_some_and(is_other) {
            return;
        }
        let is_inside = |next: &(Color, Spot)| matches!(next.1, Spot::At(_));
        let elsewhere_first = self.scope.is_local && first.is_some_and(|next| !is_inside(&next));
        let site = match variant.pattern.edges.contains(&true) {
            true => Site::OnEdge(variant.hash_at(corner)),
            false => Site::Open(index, corner),
        };
        self.keep(Hit {
            number: made.moves(),
            variation: self.variation,
            symmetry,
            swaps,
            corner,
            next: if elsewhere_first { later.find(is_inside) } else { first },
            elsewhere_first,
            is_remade: false,
            site,
        });
    }

    /// Of two views of one shape, the same is always tallied, so that mirrored replies are joined.
    fn keep(&mut self, mut hit: Hit) {
        let rank = |hit: &Hit| (hit.next.is_none(), hit.next.map(|next| next.1));
        if let Some(twin) = self.hits.iter_mut().find(|it| it.site == hit.site && !it.is_remade) {
            let is_at_once = (twin.number, twin.variation) == (hit.number, hit.variation);
            twin.is_remade = is_at_once && rank(&hit) < rank(twin);
            hit.is_remade = !twin.is_remade;
        }
        self.hits.push(hit);
    }
}
