//! A game as `player.js` reads it: a step for each node.

use std::ops::ControlFlow;

use serde::Serialize;

use super::review::Shown;
use super::{Canvas, Item, Items, code, played, stone, stones};
use crate::Error;
use crate::go::{Color, Position, Referee, Ruling};
use crate::record::moment::{self, Moment};
use crate::record::walk::{self, Walk};
use crate::record::{Game, Record};
use crate::render::choice::{Choice, Overlay};
use crate::render::drawing::Drawing;
use crate::render::figures::Look;
use crate::render::{Figure, Heading, Inherited, Mark, html};
use crate::score::Counter;
use crate::sgf::{Id, NodeIndex, value};

const MOST_STEPS: usize = 200_000;
const MOST_BYTES: usize = 256 << 20;

/// The words for each mark, and for the same mark with emphasis.
const SIGNS: [(Id, [&str; 2]); 9] = [
    (Id::TE, ["A good move", "A very good move"]),
    (Id::BM, ["A bad move", "A very bad move"]),
    (Id::DO, ["A doubtful move"; 2]),
    (Id::IT, ["An interesting move"; 2]),
    (Id::GB, ["Good for Black", "Very good for Black"]),
    (Id::GW, ["Good for White", "Very good for White"]),
    (Id::DM, ["An even position"; 2]),
    (Id::UC, ["An unclear position"; 2]),
    (Id::of("HO"), ["A key position"; 2]),
];

/// Whatever follows from the move and the step before is left out, so that a report can hold many games.
#[derive(Default, Serialize)]
struct Step {
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<NodeIndex>,
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<u32>,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    played: Option<Vec<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    captures: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Vec<[u8; 3]>>,
    /// As SVG.
    #[serde(skip_serializing_if = "Option::is_none")]
    marks: Option<String>,
    /// Its name, and its marks in words.
    #[serde(skip_serializing_if = "String::is_empty")]
    signs: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<String>,
    /// The letter and name of each child, if it has several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    choices: Vec<(Option<char>, String)>,
}

#[derive(Serialize)]
struct Count {
    name: &'static str,
    stones: Vec<[u8; 3]>,
    owners: Vec<[u8; 3]>,
    marks: String,
    words: String,
}

#[derive(Serialize)]
struct Steps {
    header: String,
    /// The step that is shown first.
    start: NodeIndex,
    steps: Vec<Step>,
    count: Option<Count>,
    review: Option<Shown>,
}

/// What a node hands down to its children.
#[derive(Clone, Copy, Default)]
struct Above {
    inherited: Inherited,
    moves: u32,
    captures: [u32; 2],
    /// What `MN` adds to the numbers.
    shift: i64,
}

fn signs(record: &Record<'_>, node: NodeIndex) -> String {
    let name = record.tree.property(node, Id::N).map(|name| name.simple_text().trim().to_owned());
    let marks = SIGNS.iter().filter_map(|(id, words)| {
        let is_stressed = record.tree.property(node, *id)?.raw().trim_ascii() == b"2";
        Some(words[usize::from(is_stressed)].to_owned())
    });
    Vec::from_iter(name.into_iter().filter(|name| !name.is_empty()).chain(marks)).join(" · ")
}

impl Count {
    fn of(mut figure: Figure, canvas: &Canvas) -> Count {
        let (words, mut owners) = (html::words(&figure, canvas.theme), Vec::new());
        for point in figure.stones.size().points() {
            let owner = match (&figure.marks[point], figure.stones[point]) {
                (Some(Mark::Territory(owner)), _) => *owner,
                (Some(Mark::Dead), Some(color)) => color.opponent(),
                _ => continue,
            };
            owners.push([point.x(), point.y(), code(owner)]);
            figure.marks[point] = None;
            figure.highlights.retain(|&added| added != point);
        }
        let name = if figure.caption.starts_with("Estimate") { "Estimate" } else { "Count" };
        Count { name, stones: stones(&figure.stones), owners, words, marks: canvas.marks(figure) }
    }
}

impl Drawing {
    pub(crate) fn player(&self, game: &Game<'_>, counter: &mut Counter) -> Result<String, Error> {
        let (record, mut items) = (game.record()?, Items::default());
        let heading = self.heading(&record);
        let heading =
            Heading { title: heading.title.or(Some("A game of Go".to_owned())), ..heading };
        let count = self.count(&record, counter)?;
        items.add(self.steps(&record, &heading, count)?);
        Ok(items.into_game_page(&heading))
    }

    /// Of the main line, unless it is a problem or only a few moves of an opening.
    fn count(&self, record: &Record<'_>, counter: &mut Counter) -> Result<Option<Figure>, Error> {
        let fewest = if record.outcome().is_some() { 1 } else { record.size.area().div_ceil(20) };
        let stones = record.opening().0.len() + record.main_line_moves().count();
        let has_moves = record.main_line_moves().next().is_some();
        if crate::render::region::is_problem(record) || !has_moves || stones < fewest {
            return Ok(None);
        }
        let look = Look { with_comments: false, ..self.steady_look(record)? };
        let overlay = Some(Overlay::Count);
        let choice = Choice { overlay, moment: Moment::default(), ..self.choice.clone() };
        choice.position(record, &look, &self.preferences, counter).map(Some)
    }

    /// `count` is the last position of the main line, counted.
    pub(crate) fn steps(
        &self,
        record: &Record<'_>,
        heading: &Heading,
        count: Option<Figure>,
    ) -> Result<Item, Error> {
        let (tree, look, mut referee) =
            (record.tree, self.steady_look(record)?, Referee::default());
        let too_large = || {
            Error::TooLarge(format!("a page holds {MOST_STEPS} nodes and {} MiB", MOST_BYTES >> 20))
        };
        if tree.nodes().len() > MOST_STEPS || record.setup_size() > 10 * MOST_STEPS {
            return Err(too_large());
        }
        let mut board = Figure::of(Position::filled(record.size, None));
        (board.view, board.has_coordinates) =
            (look.view.unwrap_or(board.view), !self.no_coordinates);
        let (canvas, moment) = (Canvas::like(&board, self.theme), self.choice.moment);
        let first = Moment { move_number: moment.move_number.or(Some(0)), ..moment };
        let start =
            first.reach(record, &mut referee)?.pop().filter(|_| moment != Moment::default());
        let (children, rules) = (tree.children(), self.preferences.terms(record).rules);
        let mut walk = Walk::start(record, &rules, &mut referee);
        let (mut steps, mut aboves, mut bytes) = (Vec::new(), Vec::<Above>::new(), 0);
        for node in tree.all_nodes() {
            let fork = tree.parent(node).filter(|fork| fork + 1 < node);
            fork.into_iter().for_each(|fork| walk.return_to(fork));
            let above = tree.parent(node).map(|parent| aboves[parent as usize]).unwrap_or_default();
            let (turns, mut remark) =
                (tree.parent(node).map_or(0, |_| walk.referee.turns()), String::new());
            let _ = walk.enter(node, &mut |step: &walk::Step, _: &Referee| {
                if let Ruling::Illegal(violation) = step.ruling {
                    remark = format!(" (illegal: it {violation})");
                }
                ControlFlow::Continue(())
            });
            let referee = &*walk.referee;
            let renumbered =
                tree.property(node, Id::MN).and_then(|number| value::number(number.raw()));
            let this = Above {
                inherited: above.inherited.entering(record, node),
                moves: referee.moves(),
                captures: Color::BOTH.map(|color| referee.prisoners()[color]),
                shift: renumbered
                    .map_or(above.shift, |first| first.saturating_sub(i64::from(above.moves) + 1)),
            };
            aboves.push(this);
            let mut figure = look.position(record, node, this.inherited, referee);
            let choices = figure.letter_choices(record, &children[node as usize]);
            let own = record.moves_in(node).next();
            let own = own.map(|(color, action)| {
                (color, action.point().filter(|&at| record.size.contains(at)))
            });
            let point = own.and_then(|own| own.1);
            let changes = Vec::from_iter(referee.trail(turns).flat_map(|trace| trace.changes()));
            let is_plain = own.is_some_and(|(color, _)| {
                changes == Vec::from_iter(point.map(|at| (at, Some(color))))
            });
            let has_marks = figure.last_move != point
                || !(figure.lines.is_empty() && figure.dimmed.is_empty())
                || record.size.points().any(|point| figure.marks[point].is_some());
            let is_usual = is_plain || this.captures != above.captures;
            let is_usual = is_usual && point.is_some() && this.moves == above.moves + 1;
            let title = (!is_usual || !remark.is_empty() || this.shift != 0).then(|| {
                let title = moment::describe(record, referee) + &remark;
                let shown = i64::from(this.moves).saturating_add(this.shift);
                title.replacen(&format!("ove {}", this.moves), &format!("ove {shown}"), 1)
            });
            let step = Step {
                parent: fork,
                number: (this.moves != above.moves + u32::from(own.is_some()))
                    .then_some(this.moves),
                played: own.map(played),
                title,
                captures: (this.captures != above.captures).then_some(this.captures),
                changes: (!is_plain).then(|| changes.into_iter().map(stone).collect()),
                marks: has_marks.then(|| canvas.marks(figure)),
                signs: signs(record, node),
                comment: record.comment(node),
                choices: choices.into_iter().map(|choice| (choice.letter, choice.name)).collect(),
            };
            bytes += step.marks.as_ref().map_or(0, String::len);
            steps.push(step);
            if bytes > MOST_BYTES {
                return Err(too_large());
            }
        }
        Ok(canvas.item(&Steps {
            header: html::header(heading),
            start: start.unwrap_or(0),
            steps,
            count: count.map(|figure| Count::of(figure, &canvas)),
            review: record.review().ok().as_ref().map(Shown::of),
        }))
    }
}
