//! A game in motion: the steps of a page that plays it, and the frames of an animation.

use std::ops::ControlFlow;

use super::figures::Choice;
use super::{Drawing, Moment, Overlay, moment};
use crate::Error;
use crate::board::Position;
use crate::diagram::figures::{self, Look};
use crate::diagram::player::{Player, Step};
use crate::diagram::{Figure, Inherited, gif, region};
use crate::game::Game;
use crate::record::Record;
use crate::replay::{self, Walk};
use crate::rules::{Referee, Ruling};
use crate::scoring::Counter;
use crate::sgf::Tree;

const MOST_STEPS: usize = 200_000;
const MOST_BYTES: usize = 256 << 20;
const MOST_FRAMES: usize = 2000;

impl Drawing {
    /// One view for all that happens in a record.
    fn steady_look(&self, record: &Record<'_>) -> Result<Look, Error> {
        let look = self.choice.look(record, false)?;
        let recorded = Inherited::along(record, &[Tree::ROOT]).view().filter(|_| look.heeds_view);
        let view = recorded
            .or(look.view)
            .unwrap_or_else(|| region::around_play(record, record.tree.all_nodes()));
        Ok(Look { view: Some(view), heeds_view: false, ..look })
    }

    pub(crate) fn player(&self, game: &Game<'_>, counter: &mut Counter) -> Result<String, Error> {
        let (record, mut referee) = (game.record()?, Referee::default());
        let (tree, look) = (record.tree, self.steady_look(&record)?);
        let too_large = || {
            Error::TooLarge(format!("a page holds {MOST_STEPS} nodes and {} MiB", MOST_BYTES >> 20))
        };
        if tree.nodes().len() > MOST_STEPS || record.setup_size() > 10 * MOST_STEPS {
            return Err(too_large());
        }
        let mut board = Figure::of(Position::filled(record.size, None));
        (board.view, board.has_coordinates) =
            (look.view.unwrap_or(board.view), !self.no_coordinates);
        let first = Moment {
            move_number: self.choice.moment.move_number.or(Some(0)),
            ..self.choice.moment
        };
        let start = first
            .reach(&record, &mut referee)?
            .last()
            .filter(|_| self.choice.moment != Moment::default())
            .copied();
        let count = self.count(&record, &look, counter)?;
        let mut player = Player {
            board,
            theme: self.theme,
            steps: Vec::new(),
            start: start.unwrap_or(0),
            count,
        };
        let (children, rules) = (tree.children(), self.preferences.terms(&record).rules);
        let (mut walk, mut inherited) =
            (Walk::start(&record, &rules, &mut referee), Vec::<Inherited>::new());
        let (mut variation, mut bytes, is_problem) = (0, 0, region::is_problem(&record));
        for node in tree.all_nodes() {
            let parent = tree.parent(node);
            if let Some(fork) = parent.filter(|fork| fork + 1 < node) {
                walk.return_to(fork);
                variation += 1;
            }
            let (turns, mut remark) = (parent.map_or(0, |_| walk.referee.turns()), String::new());
            let _ = walk.enter(node, &mut |step: &replay::Step, _: &Referee| {
                if let Ruling::Illegal(violation) = step.ruling {
                    remark = format!(" (illegal: it {violation})");
                }
                ControlFlow::Continue(())
            });
            let above = parent.map(|parent| inherited[parent as usize]).unwrap_or_default();
            inherited.push(above.entering(&record, node));
            let referee = &*walk.referee;
            let mut figure = look.position(&record, node, inherited[node as usize], referee);
            let next = &children[node as usize];
            let solver = next.first().and_then(|&child| record.moves_in(child).next());
            let solver = solver.filter(|_| is_problem && referee.moves() == 0);
            let choices = match solver {
                Some((player, _)) => {
                    remark = format!(". {player} to play");
                    figure.clone().letter_choices(&record, next)
                }
                None => figure.letter_choices(&record, next),
            };
            let changes = referee.trail(turns).flat_map(|trace| trace.changes());
            let step = Step {
                parent,
                number: referee.moves(),
                variation,
                title: moment::describe(&record, referee) + &remark,
                captures: crate::board::Color::BOTH.map(|color| referee.prisoners()[color]),
                changes: changes.filter_map(|change| player.change(change)).collect(),
                point: record.moves_in(node).find_map(|played| player.place(played.1.point()?)),
                marks: player.marks(figure),
                comment: figures::comment(&record, node),
                choices: choices.into_iter().map(|choice| (choice.letter, choice.name)).collect(),
                is_question: solver.is_some(),
            };
            bytes += step.marks.len();
            player.steps.push(step);
            if bytes > MOST_BYTES {
                return Err(too_large());
            }
        }
        Ok(player.page(&self.heading(&record)))
    }

    /// Of the main line, unless it is a problem or has no moves.
    fn count(
        &self,
        record: &Record<'_>,
        look: &Look,
        counter: &mut Counter,
    ) -> Result<Option<Figure>, Error> {
        if region::is_problem(record) || record.main_line_moves().next().is_none() {
            return Ok(None);
        }
        let choice = Choice {
            overlay: Some(Overlay::Count),
            moment: Moment::default(),
            ..self.choice.clone()
        };
        let figure = choice.position(
            record,
            &Look { with_comments: false, ..*look },
            &self.preferences,
            counter,
        )?;
        Ok(Some(Figure { has_coordinates: !self.no_coordinates, ..figure }))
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
        let mut walk = Walk::start(&record, crate::rules::ANY_RULES, &mut referee);
        let (mut frames, mut inherited, mut last) = (Vec::new(), Inherited::default(), None);
        for node in record.up_to_move(nodes, *wanted.end()) {
            let _ =
                walk.enter(node, &mut |_: &replay::Step, _: &Referee| ControlFlow::Continue(()));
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
