//! Where the viewer stands and what its keys do, apart from any terminal.

mod counting;
mod screen;

use std::ops::ControlFlow;

use crate::go::{Referee, Ruling, Violation};
use crate::record::moment::Moment;
use crate::record::walk::{Step, Walk};
use crate::record::{Record, Terms};
use crate::render::choices::Choice;
use crate::render::figures::Look;
use crate::render::{Figure, Inherited};
use crate::sgf::value::Rectangle;
use crate::sgf::{NodeIndex, Tree};
use counting::Counting;

const SMALL_KEYS: &str = "cghijklnpq";

#[derive(Clone, Copy)]
struct Visited {
    node: NodeIndex,
    inherited: Inherited,
    violation: Option<Violation>,
}

/// A key that the viewer knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "they are named as on a keyboard")]
pub enum Key {
    Char(char),
    Left,
    Right,
    Up,
    Down,
    PageUp,
    PageDown,
    Home,
    End,
    Enter,
    Backspace,
}

/// Steps through a game by keys, and says what a terminal should show.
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
    counting: Option<Counting>,
    shows_keys: bool,
}

impl<'v> Viewer<'v> {
    /// Lends `run` a viewer of this game, which it calls by `name`.
    pub fn open<T>(
        game: &crate::Game<'_>,
        name: &str,
        start: Moment,
        preferences: &crate::Preferences,
        run: impl FnOnce(&mut Viewer<'_>) -> T,
    ) -> Result<T, crate::Error> {
        let record = game.record()?.on_variation(start.variation);
        let terms = preferences.terms(&record);
        Ok(run(&mut Viewer::new(name, &record, &terms, start, &mut Referee::default())))
    }

    fn new(
        name: &'v str,
        record: &'v Record<'v>,
        terms: &'v Terms<'v>,
        start: Moment,
        referee: &'v mut Referee,
    ) -> Viewer<'v> {
        let tree = record.tree;
        let children = tree.children();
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
            counting: None,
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

    /// Does what the key says.
    pub fn press(&mut self, key: Key) {
        let (typed, scroll, moves) = (
            std::mem::take(&mut self.typed),
            std::mem::take(&mut self.scroll),
            self.walk.referee.moves(),
        );
        self.message = "";
        let is_taken = self.counting.as_mut().is_some_and(|counting| counting.press(key));
        // Any other way through the game ends the count.
        let was_counting = self
            .counting
            .take_if(|_| !is_taken && !matches!(key, Key::Char('?' | '[' | ']')))
            .is_some();
        match key {
            _ if is_taken => {}
            Key::Right | Key::Char('l' | ' ') => drop(self.forward()),
            Key::Left | Key::Char('h') => self.back_to(self.path.len() - 1),
            Key::Down | Key::Char('j') => self.choose(1),
            Key::Up | Key::Char('k') => self.choose(-1),
            Key::PageDown => self.go_to(moves + 10),
            Key::PageUp => self.go_to(moves.saturating_sub(10)),
            Key::Home => self.back_to(1),
            Key::End => while self.forward() {},
            Key::Char(digit @ '0'..='9') => self.typed = format!("{typed:.6}{digit}"),
            Key::Backspace => self.typed = typed[..typed.len().saturating_sub(1)].to_owned(),
            Key::Enter | Key::Char('g') => {
                typed.parse().into_iter().for_each(|number| self.go_to(number))
            }
            Key::Char('i') => self.next_illegal(),
            Key::Char('c') if !was_counting => self.start_counting(),
            Key::Char('?') => self.shows_keys ^= true,
            Key::Char(']') => self.scroll = scroll + 5,
            Key::Char('[') => self.scroll = scroll.saturating_sub(5),
            Key::Char(letter) => drop(self.follow_letter(letter)),
        }
    }

    /// The position with its markup, and the letters of the next moves.
    fn figure(&self) -> (Figure, Vec<Choice>) {
        let (record, here) = (self.record, self.here());
        let look = Look {
            view: Some(Rectangle::whole(record.size)),
            heeds_view: true,
            with_markup: true,
            with_comments: true,
        };
        let mut figure = look.position(record, here.node, here.inherited, self.walk.referee);
        let choices = figure.letter_choices(record, &self.children[here.node as usize]);
        (figure, choices)
    }

    /// Plays the variation of this letter, if there is one. A small letter that is a key stays that.
    fn follow_letter(&mut self, letter: char) -> bool {
        let is_free = !SMALL_KEYS.contains(letter);
        let is_it = |choice: &Choice| choice.letter == Some(letter.to_ascii_uppercase());
        let Some(index) = self.figure().1.iter().position(is_it).filter(|_| is_free) else {
            return false;
        };
        let node = self.here().node as usize;
        self.chosen[node] = index;
        self.forward()
    }

    fn start_counting(&mut self) {
        let to_play = self.record.player_after(self.path.iter().map(|visited| visited.node));
        self.counting = Some(Counting::of(self.record, self.walk.referee, to_play));
    }
}

#[cfg(test)]
mod tests {
    use unicode_width::UnicodeWidthStr;

    use super::*;
    use crate::record::Preferences;
    use crate::render::plain::TextStyle;
    use crate::sgf::Outline;

    const GAME: &str = "(;SZ[9];B[cc]C[first\x1b[2J](;W[gg];B[gg];W[aa])(;W[gc]C[other]))";

    fn after(keys: &[Key], screen: (usize, usize)) -> Vec<String> {
        after_in(GAME, keys, screen)
    }

    fn after_in(game: &str, keys: &[Key], screen: (usize, usize)) -> Vec<String> {
        let (mut outline, mut referee, preferences) =
            (Outline::default(), Referee::default(), Preferences::default());
        let record = Record::read(outline.parse(game.as_bytes(), None).unwrap()).unwrap();
        let terms = preferences.terms(&record);
        let mut viewer = Viewer::new("game", &record, &terms, Moment::default(), &mut referee);
        keys.iter().for_each(|&key| viewer.press(key));
        viewer.screen(screen, TextStyle::Unicode)
    }

    #[test]
    fn keys_move_through_the_tree() {
        use Key::*;
        let cases: [(&[Key], &str); 7] = [
            (&[Right], "first\\u{1b}[2J"),
            (&[Right, Down], "> B: White G7"),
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
    fn a_letter_chooses_the_variation_that_the_record_gives_it() {
        let game = "(;SZ[9]LB[cc:b][gg:a](;B[cc])(;B[gg])(;B[ee]))";
        for (letter, wanted) in
            [('a', "Variation 1. Move 1: Black G3"), ('B', "Move 1: Black C7"), ('C', "Black E5")]
        {
            let screen = after_in(game, &[Key::Char(letter)], (80, 24)).join("\n");
            assert!(screen.contains(wanted), "{screen}");
        }
    }

    #[test]
    fn a_group_can_be_toggled_in_the_count() {
        use Key::*;
        let game = "(;SZ[7]KM[0]AB[da:dg][gd]AW[ea:eg];B[];W[])";
        let screen = |keys: &[Key]| after_in(game, keys, (90, 24)).join("\n");
        let counted = screen(&[End, Char('c')]);
        assert!(counted.contains("As it stands: B+6") && counted.contains("total"), "{counted}");
        assert!(
            screen(&[End, Char('c'), Right, Right, Right, Char(' ')])
                .contains("As it stands: B+21")
        );
        assert!(
            screen(&[End, Char('c'), Right, Right, Right, Enter, Enter])
                .contains("As it stands: B+6")
        );
    }

    #[test]
    fn every_size_of_screen_is_respected() {
        for (width, height) in [(1, 1), (3, 40), (12, 8), (30, 5), (45, 30), (200, 0)] {
            let screen = after(&[Key::Right], (width, height));
            assert!(
                screen.len() <= height && screen.iter().all(|line| line.width() <= width),
                "{width}x{height}: {screen:#?}"
            );
        }
    }
}
