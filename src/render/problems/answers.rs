//! Which lines of a problem are right, by what the record says of them.

use super::{MOST_FIGURES, Posed};
use crate::Error;
use crate::go::{Color, Referee};
use crate::record::{Action, Record};
use crate::render::Figure;
use crate::render::figures::{self, Cuts};
use crate::sgf::{Id, NodeIndex};

/// How far a game is followed as the answer to one of its positions.
pub(super) const MOVES_FROM_A_GAME: u32 = 10;

const WRONG: [&str; 10] = [
    "wrong",
    "incorrect",
    "not correct",
    "failure",
    "mistake",
    "失败",
    "失敗",
    "不正解",
    "실패",
    "오답",
];
const RIGHT: [&str; 7] = ["correct", "solution", "success", "正解", "正确", "정해", "정답"];
/// What goproblems.com puts into comments for its own use. The first marks a right line.
const SIGNS: [&str; 4] = ["RIGHT", "CHOICE", "FORCE", "NOTTHIS"];

/// In the order in which they are printed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Correct,
    /// The first line, where the record marks none as right; or each that lacks the triangle of a wrong one.
    Answer,
    Variation,
    Wrong,
}

/// The verdict on a line, with its first move and its last node.
type Judged = (Verdict, (Color, Action), NodeIndex);

/// Whether a node says that its line is right or wrong. Words count only at the start of a
/// sentence, since "the correct move is A" is said of a wrong line.
fn said_in(record: &Record<'_>, node: NodeIndex, solver: Color) -> Option<Verdict> {
    let is_solvers = record.moves_in(node).any(|played| played.0 == solver);
    let is_good_for =
        |color: Color| record.tree.property(node, [Id::GB, Id::GW][color as usize]).is_some();
    let has = |id| record.tree.property(node, id).is_some();
    let name = record.tree.property(node, Id::N).map(|name| name.text().into_owned());
    let text = Vec::from_iter(name.into_iter().chain(record.comment(node))).join("\n");
    let small = text.to_lowercase();
    let says = |words: &[&str]| {
        let sentences = small.split(['.', '!', '\n', '。']).map(str::trim);
        let mut starts = sentences.map(|sentence| {
            ["also ", "this is ", "that's ", "a "]
                .iter()
                .fold(sentence, |rest, filler| rest.strip_prefix(filler).unwrap_or(rest))
        });
        starts.any(|start| words.iter().any(|word| start.starts_with(word)))
    };
    match () {
        () if text.contains(SIGNS[0]) || ends_rightly(record, node) => Some(Verdict::Correct),
        () if has(Id::of("WV")) || (is_solvers && has(Id::BM)) || says(&WRONG) => {
            Some(Verdict::Wrong)
        }
        () if (is_solvers && has(Id::TE)) || says(&RIGHT) => Some(Verdict::Correct),
        () if is_good_for(solver) => Some(Verdict::Correct),
        () if is_good_for(solver.opponent()) => Some(Verdict::Wrong),
        () => None,
    }
}

/// Whether the solver's move at this node has a triangle, which some teachers put on a wrong one.
fn has_triangle(record: &Record<'_>, node: NodeIndex, solver: Color) -> bool {
    let own =
        record.moves_in(node).find(|played| played.0 == solver).and_then(|played| played.1.point());
    let triangles = record.tree.property(node, Id::TR);
    triangles.is_some_and(|triangles| record.points_in(&triangles).any(|point| Some(point) == own))
}

/// The rest of a comment whose first word is a plus sign.
fn after_plus(comment: &str) -> Option<&str> {
    comment.strip_prefix('+').filter(|rest| rest.chars().next().is_none_or(char::is_whitespace))
}

/// A comment without the signs that are meant for a program.
pub(super) fn without_signs(comment: &str) -> String {
    let comment = after_plus(comment).unwrap_or(comment);
    SIGNS.iter().fold(comment.to_owned(), |text, sign| text.replace(sign, "")).trim().to_owned()
}

/// Whether the problem is solved at this node, whatever follows it.
pub(super) fn ends_rightly(record: &Record<'_>, node: NodeIndex) -> bool {
    record
        .comment(node)
        .is_some_and(|comment| comment.contains(SIGNS[0]) || after_plus(&comment).is_some())
}

impl Posed<'_> {
    pub(super) fn verdicts(&self) -> Result<Vec<Judged>, Error> {
        let (record, mut lines, mut triangled) = (self.record, Vec::new(), Vec::new());
        if self.ends.len() > MOST_FIGURES {
            return Err(Error::TooManyFigures(MOST_FIGURES));
        }
        for &end in &self.ends {
            let line = record.tree.line_to(end);
            let Some(first) =
                line.iter().flat_map(|&node| record.moves_in(node)).nth(self.moves as usize)
            else {
                continue;
            };
            let own = &line[self.line.len()..];
            let said = own.iter().rev().find_map(|&node| said_in(record, node, first.0));
            lines.push((said.unwrap_or(Verdict::Variation), first, end));
            triangled.push(own.iter().any(|&node| has_triangle(record, node, first.0)));
        }
        // Triangles on every line only show the last move. Otherwise the lines without one are the answers.
        if triangled.contains(&true) && triangled.contains(&false) {
            let is_marked = lines.iter().any(|line| line.0 == Verdict::Correct);
            for (line, is_wrong) in lines.iter_mut().zip(triangled) {
                match line.0 {
                    Verdict::Variation if is_wrong => line.0 = Verdict::Wrong,
                    Verdict::Variation if !is_marked => line.0 = Verdict::Answer,
                    _ => {}
                }
            }
        }
        let right: Vec<_> =
            lines.iter().filter(|line| line.0 == Verdict::Correct).map(|line| line.1).collect();
        for (verdict, first, _) in lines.iter_mut().filter(|line| line.0 == Verdict::Variation) {
            if right.is_empty() {
                *verdict = Verdict::Answer;
                break;
            }
            *verdict = if right.contains(first) { Verdict::Variation } else { Verdict::Wrong };
        }
        Ok(lines)
    }

    /// The right lines, and unless `all` are wanted, one other line for each first move.
    pub(super) fn answers(&self, all: bool, referee: &mut Referee) -> Result<Vec<Figure>, Error> {
        let mut lines = self.verdicts()?;
        lines.sort_by_key(|line| line.0);
        let (mut shown, mut answers) = (Vec::new(), Vec::new());
        for (verdict, first, end) in lines {
            if all || verdict == Verdict::Correct || !shown.contains(&first) {
                shown.push(first);
                answers.extend(self.diagrams(end, verdict, referee)?);
            }
        }
        Ok(answers)
    }

    fn diagrams(
        &self,
        end: NodeIndex,
        verdict: Verdict,
        referee: &mut Referee,
    ) -> Result<Vec<Figure>, Error> {
        let record = self.record;
        let is_rest_of_game = self.moves > 0 && verdict == Verdict::Answer;
        let last = if is_rest_of_game { self.moves + MOVES_FROM_A_GAME } else { u32::MAX };
        let cuts = Cuts { after: Some(self.node()), ..Cuts::whole(self.moves + 1..=last) };
        let mut diagrams =
            figures::cut(record, &record.tree.line_to(end), &cuts, &self.look, referee)?;
        diagrams.retain(|figure| !figure.moves.is_empty());
        let name = ["correct", "answer", "variation", "wrong"][verdict as usize];
        for (index, figure) in diagrams.iter_mut().enumerate() {
            figure.caption =
                if index == 0 { name.to_owned() } else { format!("{name}, continued") };
            for (_, text) in &mut figure.comments {
                *text = without_signs(text);
            }
            figure.comments.retain(|(_, text)| {
                !text.is_empty() && !text.trim_end_matches(['.', '!']).eq_ignore_ascii_case(name)
            });
        }
        Ok(diagrams)
    }
}
