//! The solver's answer to a problem that has none.

use std::num::NonZeroU32;

use crate::Error;
use crate::board::Color;
use crate::diagram::Figure;
use crate::diagram::figures::{self, Cuts, Look};
use crate::life::{Life, Reading};
use crate::ops::inspect::{Inspected, Sequence};
use crate::record::Record;
use crate::rules::{Referee, Rules};
use crate::scoring::inspection::{Group, Inspection};
use crate::scoring::{reading_under, scene};
use crate::sgf::value::Rectangle;

/// The play that saves or kills the largest group whose fate the first move is proved to decide.
pub(super) fn answer(
    referee: &Referee,
    player: Color,
    rules: &Rules,
    effort: NonZeroU32,
    view: Rectangle,
) -> Result<Option<Figure>, Error> {
    let scene = scene(referee, player);
    let found = Inspection::of(&scene, Reading { effort: effort.into(), ..reading_under(rules) });
    let inspected = Inspected { move_number: 0, scene, point: None, found };
    let line = |group: &Group| {
        if group.color == player { group.case.defence.clone() } else { group.case.attack.clone() }
    };
    let open = inspected.found.groups.iter().filter(|group| {
        group.case.life == Life::Unsettled
            && group.case.is_proved
            && line(group).first().is_some_and(|first| first.1.is_some())
    });
    let Some(group) = open.max_by_key(|group| group.stones.len()) else { return Ok(None) };
    let tree =
        inspected.tree(&[Sequence { title: String::new(), stones: &[], moves: &line(group) }]);
    let record = Record::read(tree.view())?;
    let look =
        Look { view: Some(view), heeds_view: false, with_markup: false, with_comments: false };
    let nodes = Vec::from_iter(record.tree.main_line());
    let figure =
        figures::cut(&record, &nodes, &Cuts::whole(1..=u32::MAX), &look, &mut Referee::default())?
            .pop();
    let outcome = match group.color == player {
        true if group.case.defence_is_ko => "It comes to a ko.".to_owned(),
        false if group.case.attack_is_ko => "It comes to a ko.".to_owned(),
        true => format!("{player} lives."),
        false => format!("{} dies.", group.color),
    };
    let comments = vec![(None, outcome)];
    Ok(figure.map(|figure| Figure { caption: "solver's answer".to_owned(), comments, ..figure }))
}
