//! Which lines of a problem are right, by what the record says of them.

use super::{MOST_FIGURES, Posed};
use crate::Error;
use crate::diagram::Figure;
use crate::diagram::figures::{self, Cuts};
use crate::record::Record;
use crate::rules::Referee;
use crate::sgf::{Id, NodeIndex};

/// How far a game is followed as the answer to one of its positions.
const MOVES_FROM_A_GAME: u32 = 10;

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
enum Verdict {
    Correct,
    /// The first line, where the record marks none as right.
    Answer,
    Variation,
    Wrong,
}

/// Whether a node says that its line is right or wrong. Words count only at the start of a
/// sentence, since "the correct move is A" is said of a wrong line.
fn said_in(record: &Record<'_>, node: NodeIndex, is_solvers: bool) -> Option<Verdict> {
    let has = |id| record.tree.property(node, id).is_some();
    let name = record.tree.property(node, Id::N).map(|name| name.text().into_owned());
    let text = Vec::from_iter(name.into_iter().chain(figures::comment(record, node))).join("\n");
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
        () if text.contains(SIGNS[0]) => Some(Verdict::Correct),
        () if has(Id::of("WV")) || (is_solvers && has(Id::BM)) || says(&WRONG) => {
            Some(Verdict::Wrong)
        }
        () if (is_solvers && has(Id::TE)) || says(&RIGHT) => Some(Verdict::Correct),
        () => None,
    }
}

impl Posed<'_> {
    /// The right lines, and unless `all` are wanted, one other line for each first move.
    pub(super) fn answers(&self, all: bool, referee: &mut Referee) -> Result<Vec<Figure>, Error> {
        let (record, mut lines) = (self.record, Vec::new());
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
            let is_solvers = |node| record.moves_in(node).any(|played| played.0 == first.0);
            let said = line[self.line.len()..]
                .iter()
                .rev()
                .find_map(|&node| said_in(record, node, is_solvers(node)));
            lines.push((said.unwrap_or(Verdict::Variation), first, end));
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
                *text = SIGNS
                    .iter()
                    .fold(text.clone(), |text, sign| text.replace(sign, ""))
                    .trim()
                    .to_owned();
            }
            figure.comments.retain(|(_, text)| {
                !text.is_empty() && !text.trim_end_matches(['.', '!']).eq_ignore_ascii_case(name)
            });
        }
        Ok(diagrams)
    }
}
