//! A game in motion: the one view that it keeps, and the frames of an animation.

use std::ops::ControlFlow;

use super::drawing::Drawing;
use super::figures::Look;
use super::{Figure, Inherited, gif, region};
use crate::Error;
use crate::go::Referee;
use crate::record::walk::{self, Walk};
use crate::record::{Game, Record, moment};
use crate::sgf::Tree;

const MOST_FRAMES: usize = 2000;

impl Drawing {
    /// One view for all that happens in a record.
    pub(super) fn steady_look(&self, record: &Record<'_>) -> Result<Look, Error> {
        let look = self.choice.look(record, false)?;
        let recorded = Inherited::along(record, &[Tree::ROOT]).view().filter(|_| look.heeds_view);
        let view = recorded
            .or(look.view)
            .unwrap_or_else(|| region::around_play(record, record.tree.all_nodes()));
        Ok(Look { view: Some(view), heeds_view: false, ..look })
    }

    /// The position before the first of the chosen moves, and after each. `delay` is in hundredths
    /// of a second.
    pub(crate) fn gif(
        &self,
        game: &Game<'_>,
        (scale, delay): (f32, u16),
    ) -> Result<Vec<u8>, Error> {
        let (moment, mut referee) = (self.choice.moment, Referee::default());
        let record = game.record()?.on_variation(moment.variation);
        let (look, nodes) = (self.steady_look(&record)?, moment.reach(&record, &mut referee)?);
        let (wanted, moves) = (self.choice.moves.clone().unwrap_or(1..=u32::MAX), referee.moves());
        if *wanted.start() > moves.max(1) {
            return Err(Error::NoSuchMove { wanted: *wanted.start(), moves });
        }
        let mut walk = Walk::start(&record, crate::go::ANY_RULES, &mut referee);
        let (mut frames, mut inherited, mut last) = (Vec::new(), Inherited::default(), None);
        for node in record.up_to_move(nodes, *wanted.end()) {
            let _ = walk.enter(node, &mut |_: &walk::Step, _: &Referee| ControlFlow::Continue(()));
            let referee = &*walk.referee;
            inherited = inherited.entering(&record, node);
            if referee.moves() + 1 < *wanted.start() {
                continue;
            }
            let caption =
                format!("{}. {}", moment::describe(&record, referee), moment::captures(referee));
            let (caption, has_coordinates) =
                (self.caption.clone().unwrap_or(caption), !self.no_coordinates);
            // Of the nodes before the first move, only the last is worth a frame.
            if last.replace(referee.moves()) == Some(0) && referee.moves() == 0 {
                frames.clear();
            }
            frames.push(Figure {
                caption,
                has_coordinates,
                ..look.position(&record, node, inherited, referee)
            });
            if frames.len() > MOST_FRAMES {
                return Err(Error::TooManyFigures(MOST_FRAMES));
            }
        }
        gif::animate(&self.heading(&record), &frames, self.theme, (scale, delay))
    }
}
