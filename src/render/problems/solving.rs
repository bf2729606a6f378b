//! The solver's answer to a problem that has none.

use std::num::NonZeroU32;

use crate::Error;
use crate::analysis::Depth;
use crate::go::{Color, Referee, Rules};
use crate::record::Record;
use crate::render::Figure;
use crate::render::figures::{self, Cuts, Look};
use crate::score::inspect::{Inspected, Sequence};
use crate::score::inspection::Inspection;
use crate::score::{depth_under, scene};
use crate::sgf::value::Rectangle;

/// The answer that `inspect` gives, as a figure.
pub(super) fn answer(
    referee: &Referee,
    player: Color,
    rules: &Rules,
    effort: NonZeroU32,
    view: Rectangle,
) -> Result<Option<Figure>, Error> {
    let scene = scene(referee, player);
    let found = Inspection::of(&scene, Depth { effort: effort.into(), ..depth_under(rules) });
    let inspected = Inspected { move_number: 0, scene, point: None, found };
    let Some(answer) = &inspected.found.answer else { return Ok(None) };
    let tree =
        inspected.tree(&[Sequence { title: String::new(), stones: &[], moves: &answer.line }]);
    let record = Record::read(tree.view())?;
    let look =
        Look { view: Some(view), heeds_view: false, with_markup: false, with_comments: false };
    let nodes = Vec::from_iter(record.tree.main_line());
    let figure =
        figures::cut(&record, &nodes, &Cuts::whole(1..=u32::MAX), &look, &mut Referee::default())?
            .pop();
    let comments = vec![(None, answer.caption())];
    Ok(figure.map(|figure| Figure { caption: "solver's answer".to_owned(), comments, ..figure }))
}
