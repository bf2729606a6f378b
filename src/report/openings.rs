//! A tree of openings as text or rows.

use serde::Serialize;

use super::text::{grouped, percent, plural, say, win_rate};
use crate::collection::openings::{Branch, Openings};
use crate::formats::rows::{self, Format};
use crate::go::Color;

#[derive(Default, Serialize)]
struct Row {
    depth: usize,
    line: String,
    games: u64,
    black_wins: u64,
    white_wins: u64,
    by_this_move: u64,
}

impl Openings {
    /// The heading of [`Openings::lines`].
    pub fn header(tree: Option<&Openings>, format: Format) -> String {
        let mut out = rows::bare_header(format, &Row::default());
        tree.filter(|_| format == Format::Text)
            .into_iter()
            .for_each(|tree| write_heading(tree, &mut out));
        out
    }

    /// A line for each move of the tree, or a row for each position.
    pub fn lines(&self, format: Format) -> impl Iterator<Item = String> {
        self.branches.iter().enumerate().map(move |(index, branch)| {
            let mut out = String::new();
            match format {
                Format::Text => write_branch(self, branch, &mut out),
                _ if branch.transposes_to.is_some() => {}
                format => rows::write_bare(format, &row(self, index), &mut out),
            }
            out
        })
    }

    /// How many positions it has, and how many games it left out.
    pub fn remarks(&self) -> Vec<String> {
        let positions =
            self.branches.iter().filter(|branch| branch.transposes_to.is_none()).count();
        let kept = format!(
            "{} with {} or more",
            plural(positions as u64, "position"),
            plural(self.least_games, self.unit())
        );
        let others = plural(self.left_out, self.unit())
            + " left out for another board or other starting stones";
        [kept].into_iter().chain((self.left_out > 0).then_some(others)).collect()
    }
}

fn row(tree: &Openings, index: usize) -> Row {
    let Branch { depth, results, by_this_move, .. } = tree.branches[index];
    let (games, black_wins, white_wins) = (results.games, results.black_wins, results.white_wins);
    Row { depth, line: tree.line(index), games, black_wins, white_wins, by_this_move }
}

fn write_heading(tree: &Openings, out: &mut String) {
    let (games, wins) =
        (grouped(tree.results.games), win_rate([tree.results.black_wins, tree.results.white_wins]));
    let name = |(color, point): (Color, _)| {
        format!("{} {}", color.letter(), tree.size().vertex_name(point))
    };
    let start = [tree.size().to_string()].into_iter().chain(tree.part());
    let given = tree
        .given_moves()
        .iter()
        .map(|&(color, point)| format!("{} {}", color.letter(), tree.move_name(point)));
    let start =
        Vec::from_iter(start.chain(tree.starting_stones().map(name)).chain(given)).join(", ");
    say!(out, "{:>10}   share  Black wins", tree.unit().to_owned() + "s");
    say!(out, "{games:>10}  {:>6}  {wins:>10}  {start}", "");
}

fn write_branch(tree: &Openings, branch: &Branch, out: &mut String) {
    let before = branch.parent.map_or(tree.results, |parent| tree.branches[parent].results);
    let Branch { depth, color, results, .. } = branch;
    let join = branch.transposes_to.map(|home| format!("  = {}", tree.line(home)));
    say!(
        out,
        "{:>10}  {:>6}  {:>10}  {}{} {} {}{}",
        grouped(results.games),
        percent(branch.by_this_move, before.games),
        win_rate([results.black_wins, results.white_wins]),
        "| ".repeat(depth - 1),
        depth + tree.given_moves().len(),
        color.letter(),
        tree.move_name(branch.point),
        join.unwrap_or_default()
    );
}
