//! What the viewer shows and what its keys do, apart from any terminal.

use std::ops::ControlFlow;

use crossterm::event::KeyCode;
use unicode_width::UnicodeWidthStr;

use crate::diagram::figures::Look;
use crate::diagram::plain::{self, Style};
use crate::diagram::{Figure, Heading, Inherited, Mark};
use crate::ops::moment::{self, Moment};
use crate::record::{Action, Record, Terms};
use crate::replay::{Step, Walk};
use crate::rules::{Referee, Ruling, Violation};
use crate::safe_text::{printable, wrap};
use crate::scoring;
use crate::sgf::value::Rectangle;
use crate::sgf::{NodeIndex, Tree};

const KEYS: [&str; 9] = [
    "Left, Right    one move back or on",
    "PgUp, PgDn     ten moves; Home, End: all",
    "Up, Down       choose the next variation",
    "127 Enter      go to move 127",
    "i              next illegal move",
    "c              count this position",
    "[ ]            scroll the comment",
    "n, p           next, previous game",
    "q              quit",
];
const PANEL: usize = 28;

#[derive(Clone, Copy)]
struct Visited {
    node: NodeIndex,
    inherited: Inherited,
    violation: Option<Violation>,
}

pub struct Viewer<'v> {
    name: &'v str,
    record: &'v Record<'v>,
    terms: &'v Terms<'v>,
    walk: Walk<'v>,
    children: Vec<Vec<NodeIndex>>,
    /// The child to follow from each node.
    chosen: Vec<usize>,
    path: Vec<Visited>,
    typed: String,
    message: &'static str,
    scroll: usize,
    shows_count: bool,
    shows_keys: bool,
}

impl<'v> Viewer<'v> {
    pub fn new(
        name: &'v str,
        record: &'v Record<'v>,
        terms: &'v Terms<'v>,
        start: Moment,
        referee: &'v mut Referee,
    ) -> Viewer<'v> {
        let tree = record.tree;
        let mut children = vec![Vec::new(); tree.nodes().len()];
        tree.all_nodes().for_each(|node| {
            tree.parent(node).into_iter().for_each(|parent| children[parent as usize].push(node))
        });
        let mut chosen = vec![0; children.len()];
        for pair in tree.line(start.variation).unwrap_or_default().windows(2) {
            chosen[pair[0] as usize] =
                children[pair[0] as usize].partition_point(|&child| child < pair[1]);
        }
        let walk = Walk::start(record, &terms.rules, referee);
        let (path, typed, message) = Default::default();
        let mut viewer = Viewer {
            name,
            record,
            terms,
            walk,
            children,
            chosen,
            path,
            typed,
            message,
            scroll: 0,
            shows_count: false,
            shows_keys: false,
        };
        viewer.enter(Tree::ROOT);
        start.move_number.into_iter().for_each(|number| viewer.go_to(number));
        viewer
    }

    fn here(&self) -> Visited {
        self.path[self.path.len() - 1]
    }

    fn enter(&mut self, node: NodeIndex) {
        let inherited = self
            .path
            .last()
            .map_or(Inherited::default(), |above| above.inherited)
            .entering(self.record, node);
        let mut violation = None;
        let _ = self.walk.enter(node, &mut |step: &Step, _: &Referee| {
            if let Ruling::Illegal(found) = step.ruling {
                violation = Some(found);
            }
            ControlFlow::Continue(())
        });
        self.path.push(Visited { node, inherited, violation });
    }

    fn forward(&mut self) -> bool {
        let node = self.here().node as usize;
        self.children[node].get(self.chosen[node]).copied().map(|child| self.enter(child)).is_some()
    }

    fn back_to(&mut self, depth: usize) {
        self.path.truncate(depth.max(1));
        self.walk.return_to(self.here().node);
    }

    fn go_to(&mut self, number: u32) {
        while self.walk.referee.moves() > number && self.path.len() > 1 {
            self.back_to(self.path.len() - 1);
        }
        while self.walk.referee.moves() < number && self.forward() {}
    }

    fn next_illegal(&mut self) {
        let depth = self.path.len();
        while self.forward() {
            if self.here().violation.is_some() {
                return;
            }
        }
        self.back_to(depth);
        self.message = "No illegal move follows on this line.";
    }

    /// Chooses among the next moves; where there is only one, among the siblings of this move.
    fn choose(&mut self, step: isize) {
        let stepped_back =
            self.children[self.here().node as usize].len() < 2 && self.path.len() > 1;
        self.back_to(self.path.len() - usize::from(stepped_back));
        let node = self.here().node as usize;
        self.chosen[node] = (self.chosen[node] as isize + step)
            .rem_euclid(self.children[node].len().max(1) as isize)
            as usize;
        if stepped_back {
            self.forward();
        }
    }

    pub fn press(&mut self, key: KeyCode) {
        let (typed, scroll, moves) = (
            std::mem::take(&mut self.typed),
            std::mem::take(&mut self.scroll),
            self.walk.referee.moves(),
        );
        self.message = "";
        match key {
            KeyCode::Right | KeyCode::Char('l' | ' ') => drop(self.forward()),
            KeyCode::Left | KeyCode::Char('h') => self.back_to(self.path.len() - 1),
            KeyCode::Down | KeyCode::Char('j') => self.choose(1),
            KeyCode::Up | KeyCode::Char('k') => self.choose(-1),
            KeyCode::PageDown => self.go_to(moves + 10),
            KeyCode::PageUp => self.go_to(moves.saturating_sub(10)),
            KeyCode::Home => self.back_to(1),
            KeyCode::End => while self.forward() {},
            KeyCode::Char(digit @ '0'..='9') => self.typed = format!("{typed:.6}{digit}"),
            KeyCode::Backspace => self.typed = typed[..typed.len().saturating_sub(1)].to_owned(),
            KeyCode::Enter | KeyCode::Char('g') => {
                typed.parse().into_iter().for_each(|number| self.go_to(number))
            }
            KeyCode::Char('i') => self.next_illegal(),
            KeyCode::Char('c') => self.shows_count ^= true,
            KeyCode::Char('?') => self.shows_keys ^= true,
            KeyCode::Char(']') => self.scroll = scroll + 5,
            KeyCode::Char('[') => self.scroll = scroll.saturating_sub(5),
            _ => {}
        }
    }

    /// The figure, and the lines that go beside it.
    fn content(&self) -> (Figure, Vec<String>) {
        let (record, here, referee) = (self.record, self.here(), &*self.walk.referee);
        let view = Some(Rectangle::whole(record.size));
        let mut figure = Look { view, heeds_view: true, with_markup: true, with_comments: true }
            .position(record, here.node, here.inherited, referee);
        let mut panel = vec![moment::describe(record, referee), moment::captures(referee)];
        panel.extend(here.violation.map(|violation| format!("Illegal: it {violation}.")));
        if self.shows_count {
            let to_play = record.player_after(self.path.iter().map(|visited| visited.node));
            let count = scoring::count_as_it_stands(record, self.terms, referee, to_play);
            figure.overlay_count(&count);
            panel.push(format!(
                "As it stands: {} ({} rules)",
                count.describe(&self.terms.rules),
                self.terms.rules.name()
            ));
        }
        let (next, chosen) = (&self.children[here.node as usize], self.chosen[here.node as usize]);
        let first_shown = chosen / 26 * 26;
        for ((index, &child), letter) in
            next.iter().enumerate().skip(first_shown).zip('A'..='Z').filter(|_| next.len() > 1)
        {
            let played = record.moves_in(child).next().map(|(color, action)| match action {
                Action::Play(point) if record.size.contains(point) => (color, Some(point)),
                _ => (color, None),
            });
            if let Some(point) = played.and_then(|played| played.1) {
                figure.marks[point].get_or_insert(Mark::Label(letter.into()));
            }
            let what = played.map_or("no move".to_owned(), |played| record.size.move_name(played));
            panel.push(format!("{} {letter}: {what}", if index == chosen { '>' } else { ' ' }));
        }
        panel.push(String::new());
        match self.shows_keys {
            true => panel.extend(KEYS.map(str::to_owned)),
            false if figure.comments.is_empty() => {
                panel.extend(Heading::of(record).lines().map(str::to_owned))
            }
            false => panel.extend(figure.comment_lines()),
        }
        (figure, panel)
    }

    /// No line is wider, and there are no more lines, than the screen has room for.
    pub fn screen(&self, (width, height): (usize, usize), style: Style) -> Vec<String> {
        let (mut figure, words) = self.content();
        let measure = |figure: &Figure| {
            let board = plain::board(figure, style);
            let widths: Vec<usize> = board
                .lines()
                .map(|line| anstream::adapter::strip_str(line).to_string().width())
                .collect();
            (board, widths)
        };
        let (mut board, mut widths) = measure(&figure);
        // On a small screen the view closes in on the last move.
        let size = self.record.size;
        let centre = figure.last_move.unwrap_or(figure.view.top_left);
        for reach in (0..size.width().max(size.height()) / 2 + 1).rev() {
            if widths.len() + 2 <= height && widths.iter().all(|&used| used <= width) {
                break;
            }
            figure.crop_around(centre, reach);
            (board, widths) = measure(&figure);
        }
        let board_width = widths.iter().copied().max().unwrap_or(0);
        let beside = width.checked_sub(board_width + 2).filter(|&room| room >= PANEL);
        let wrapped = words.iter().flat_map(|line| {
            wrap(&printable(line), beside.unwrap_or(width))
                .into_iter()
                .map(str::to_owned)
                .collect::<Vec<_>>()
        });
        let mut panel = wrapped.skip(self.scroll);
        let clip = |text: &str| wrap(text, width)[0].to_owned();
        let mut lines = vec![clip(self.name)];
        let mut rows = board.lines().zip(widths).filter(|_| board_width <= width);
        lines.extend((2..height).map(|_| match (rows.next(), beside) {
            (row, Some(_)) => {
                let (row, used) = row.unwrap_or_default();
                format!(
                    "{row}{}{}",
                    " ".repeat(board_width + 2 - used),
                    panel.next().unwrap_or_default()
                )
            }
            (Some((row, _)), None) => row.to_owned(),
            (None, None) => panel.next().unwrap_or_default(),
        }));
        lines.push(clip(&match (self.message, &*self.typed) {
            ("", "") => {
                "Arrows: move and choose   c: count   i: illegal   ?: keys   q: quit".to_owned()
            }
            ("", typed) => format!("Go to move {typed}_"),
            (message, _) => message.to_owned(),
        }));
        lines.truncate(height);
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Preferences;
    use crate::sgf::Outline;

    const GAME: &str = "(;SZ[9];B[cc]C[first\x1b[2J](;W[gg];B[gg];W[aa])(;W[gc]C[other]))";

    fn after(keys: &[KeyCode], screen: (usize, usize)) -> Vec<String> {
        let (mut outline, mut referee, preferences) =
            (Outline::default(), Referee::default(), Preferences::default());
        let record = Record::read(outline.parse(GAME.as_bytes(), None).unwrap()).unwrap();
        let terms = preferences.terms(&record);
        let mut viewer = Viewer::new("game", &record, &terms, Moment::default(), &mut referee);
        keys.iter().for_each(|&key| viewer.press(key));
        viewer.screen(screen, Style::Unicode)
    }

    #[test]
    fn keys_move_through_the_tree() {
        use KeyCode::*;
        let cases: [(&[KeyCode], &str); 7] = [
            (&[Right], "first\\u{1b}[2J"),
            (&[Right, Down], "> B: W G7"),
            (&[Right, Right, Down], "other"),
            (&[Char('i')], "Illegal: it is on top of a white stone."),
            (&[End, Char('i')], "No illegal move follows"),
            (&[End, Char('2'), Enter], "Move 2: White G3"),
            (&[End, Home, Left], "Start"),
        ];
        for (keys, wanted) in cases {
            let screen = after(keys, (80, 24)).join("\n");
            assert!(screen.contains(wanted), "{keys:?}\n{screen}");
        }
    }

    #[test]
    fn every_size_of_screen_is_respected() {
        for (width, height) in [(1, 1), (3, 40), (12, 8), (30, 5), (45, 30), (200, 0)] {
            let screen = after(&[KeyCode::Right], (width, height));
            assert!(
                screen.len() <= height && screen.iter().all(|line| line.width() <= width),
                "{width}x{height}: {screen:#?}"
            );
        }
    }
}
