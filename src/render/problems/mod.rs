//! The problems of a record, each with its answers, and a book of them.

mod answers;
#[cfg(feature = "pictures")]
pub(crate) mod exercise;
mod mistakes;
mod solving;

use std::num::NonZeroU32;
use std::ops::RangeInclusive;

use super::drawing::Drawing;
use super::figures::Look;
use super::region::{self, Region};
use super::{Figure, Heading, Inherited};
use crate::analysis::Depth;
use crate::go::{ANY_RULES, Color, Referee};
use crate::record::moment::Moment;
use crate::record::{Game, Record, walk};
use crate::sgf::{Id, NodeIndex, Tree};
use crate::{Error, score};

const MOST_FIGURES: usize = 20_000;

/// What is asked of a sheet.
#[derive(Clone)]
pub struct ProblemChoice {
    /// Which problems, counted from 1.
    pub numbers: RangeInclusive<u32>,
    /// Who plays where a problem does not say.
    pub to_play: Option<Color>,
    /// The solver answers at this effort where the record does not. On a page it also answers the
    /// moves that the record lacks.
    pub solving: Option<NonZeroU32>,
    /// Whether the problems are the mistakes that a review has found.
    pub from_mistakes: bool,
    /// Whether they are for a page on which they can be tried, and not for a sheet.
    pub to_try: bool,
}

impl Default for ProblemChoice {
    /// All the problems that a record sets up, for a sheet.
    fn default() -> ProblemChoice {
        let (to_play, solving, from_mistakes, to_try) = Default::default();
        ProblemChoice { numbers: 1..=u32::MAX, to_play, solving, from_mistakes, to_try }
    }
}

/// Its figures' captions lack its number.
pub(crate) struct Problem {
    question: Figure,
    answers: Vec<Figure>,
    is_turn_assumed: bool,
    is_answered: bool,
    /// In place of the answers.
    #[cfg(feature = "pictures")]
    exercise: Option<exercise::Exercise>,
}

/// The problems of one record, on their way into a [`Book`].
#[derive(Default)]
pub struct Problems {
    /// How many of the first were not asked for.
    skipped: u32,
    problems: Vec<Problem>,
    /// That of a book in one record.
    heading: Option<Heading>,
}

impl Problems {
    /// How many the record has, up to the last that was asked for.
    pub fn seen(&self) -> u32 {
        self.skipped + self.problems.len() as u32
    }
}

/// One problem of a record.
struct Posed<'p> {
    record: &'p Record<'p>,
    /// From the root to the problem's node.
    line: Vec<NodeIndex>,
    /// The moves before it.
    moves: u32,
    /// The ends of the lines through it.
    ends: Vec<NodeIndex>,
    look: Look,
}

/// The last nodes that set up stones before any move. Another setup takes their place unless it
/// clears points, or they have moves of their own.
fn starts(record: &Record<'_>) -> Vec<NodeIndex> {
    let tree = record.tree;
    // For each node before any move, the nearest setup at or above it.
    let mut setups: Vec<Option<Option<NodeIndex>>> = Vec::with_capacity(tree.nodes().len());
    let (mut starts, mut replaced, mut played) = (Vec::new(), Vec::new(), Vec::new());
    for node in tree.all_nodes() {
        let Some(above) = tree.parent(node).map_or(Some(None), |parent| setups[parent as usize])
        else {
            setups.push(None);
            continue;
        };
        let sets_up = record.setup_in(node).any(|change| change.1.is_some());
        let has_move = record.moves_in(node).next().is_some();
        if sets_up {
            starts.push(node);
            replaced.extend(above.filter(|_| tree.property(node, Id::AE).is_none()));
        }
        let own = if sets_up { Some(node) } else { above };
        played.extend(own.filter(|_| has_move));
        setups.push((!has_move).then_some(own));
    }
    replaced.sort_unstable();
    played.sort_unstable();
    starts
        .retain(|node| replaced.binary_search(node).is_err() || played.binary_search(node).is_ok());
    starts
}

/// The player that a comment names, and the rest of it.
fn split_turn(comment: &str) -> (Option<Color>, String) {
    let small = comment.to_ascii_lowercase();
    let phrases = Color::BOTH.into_iter().flat_map(|color| {
        ["to play", "to move", "first"]
            .map(|words| (color, format!("{color} {words}").to_lowercase()))
    });
    let Some((at, color, phrase)) =
        phrases.filter_map(|(color, phrase)| Some((small.find(&phrase)?, color, phrase))).min()
    else {
        let first = Color::BOTH
            .into_iter()
            .find(|color| small.starts_with(&format!("{color} to ").to_lowercase()));
        return (first, comment.to_owned());
    };
    let is_mark = |mark: char| mark.is_whitespace() || ",.:;-".contains(mark);
    let is_all = comment[at + phrase.len()..].chars().all(is_mark);
    (Some(color), if is_all { comment[..at].trim_end_matches(is_mark) } else { comment }.to_owned())
}

impl Posed<'_> {
    fn node(&self) -> NodeIndex {
        self.line[self.line.len() - 1]
    }

    /// With who plays, if the record tells. Leaves `referee` at the problem.
    fn question(&self, referee: &mut Referee) -> (Figure, Option<Color>) {
        let (record, node) = (self.record, self.node());
        walk::play_until(record, ANY_RULES, referee, self.line.iter().copied(), self.moves);
        let mut figure =
            self.look.position(record, node, Inherited::along(record, &self.line), referee);
        let (said, rest) =
            figure.comments.pop().map_or((None, String::new()), |comment| split_turn(&comment.1));
        figure.comments.extend((!rest.is_empty()).then_some((None, rest)));
        let first_line = self.ends.first().map(|&end| record.tree.line_to(end)).unwrap_or_default();
        let mover =
            first_line.into_iter().flat_map(|node| record.moves_in(node)).nth(self.moves as usize);
        let named = || {
            self.line
                .iter()
                .rev()
                .find_map(|&node| record.player_in(node))
                .filter(|_| self.moves == 0)
        };
        let after = || (self.moves > 0).then(|| record.player_after(self.line.iter().copied()));
        (figure, mover.map(|played| played.0).or_else(named).or(said).or_else(after))
    }
}

impl Drawing {
    /// Whether the record is a problem or a book of them, and so no game to step through.
    pub fn poses_problems(&self, game: &Game<'_>) -> bool {
        const LONGEST_ANSWER: usize = 60;
        let Ok(record) = game.record() else { return false };
        let has = |color| record.opening().0.iter().any(|stone| stone.1 == Some(color));
        self.choice.moment == Moment::default()
            && Color::BOTH.into_iter().all(has)
            && record.outcome().is_none()
            && record.main_line_moves().count() <= LONGEST_ANSWER
            && !record.tree.has(Id::XA)
    }

    /// Finds the problems of a record, and draws them with their answers.
    pub fn problems(&self, game: &Game<'_>, asked: &ProblemChoice) -> Result<Problems, Error> {
        if asked.from_mistakes {
            return self.mistakes(game, asked);
        }
        let (record, moment) = (game.record()?, self.choice.moment);
        let (tree, moves) = (record.tree, moment.move_number.unwrap_or(0));
        let nodes = match moment == Moment::default() {
            true => starts(&record),
            false => Vec::from_iter(
                Moment { move_number: Some(moves), ..moment }
                    .reach(&record, &mut Referee::default())?
                    .pop(),
            ),
        };
        if nodes.is_empty() {
            return Err(Error::Unwritable(
                "it sets up no stones, so it holds no problem".to_owned(),
            ));
        }
        let region = self.choice.region.as_ref();
        let view = region.unwrap_or(&Region::Cropped).within(record.size)?;
        let mut found = Problems {
            heading: (nodes.len() > 1).then(|| book_heading(&record)),
            ..Problems::default()
        };
        let (ends, mut figures): (Vec<_>, _) = (tree.line_ends().collect(), 0);
        for (index, &node) in nodes.iter().enumerate() {
            if !asked.numbers.contains(&(index as u32 + 1)) {
                found.skipped += u32::from(found.problems.is_empty());
                continue;
            }
            // A problem's own nodes stop where its tree does, or at the next problem.
            let next = nodes.get(index + 1).copied().unwrap_or(tree.all_nodes().end);
            let end =
                (node + 1..next).find(|&later| tree.parent(later) < Some(node)).unwrap_or(next);
            let line = tree.line_to(node);
            let around = || region::around_play(&record, line.iter().copied().chain(node..end));
            let cropped = if nodes.len() > 1 && tree.has(Id::AE) { None } else { Some(around()) };
            let look = Look {
                view: view.or(cropped),
                heeds_view: region.is_none(),
                with_markup: !self.choice.no_markup,
                with_comments: true,
            };
            let ends = ends[ends.partition_point(|&leaf| leaf < node)
                ..ends.partition_point(|&leaf| leaf < end)]
                .to_vec();
            let problem =
                self.problem(&Posed { record: &record, line, moves, ends, look }, asked)?;
            figures += 1 + problem.answers.len();
            if figures > MOST_FIGURES {
                return Err(Error::TooManyFigures(MOST_FIGURES));
            }
            found.problems.push(problem);
        }
        Ok(found)
    }

    fn mistakes(&self, game: &Game<'_>, asked: &ProblemChoice) -> Result<Problems, Error> {
        let problem = |tree: &crate::GameTree| {
            let record = Record::read(tree.view())?;
            let view = self.choice.region.as_ref().unwrap_or(&Region::Whole).within(record.size)?;
            let look = Look { view, heeds_view: false, with_markup: true, with_comments: true };
            let (line, ends) = (vec![Tree::ROOT], record.tree.line_ends().collect());
            let mut problem =
                self.problem(&Posed { record: &record, line, moves: 0, ends, look }, asked)?;
            for answer in &mut problem.answers {
                answer.caption = answer.caption.replace("correct", "KataGo's line");
            }
            #[cfg(feature = "pictures")]
            problem.exercise.iter_mut().for_each(exercise::Exercise::decide_at_once);
            Ok(problem)
        };
        let problems =
            mistakes::of(game, asked.to_try)?.iter().map(problem).collect::<Result<_, Error>>()?;
        Ok(Problems { problems, ..Problems::default() })
    }

    fn problem(&self, posed: &Posed<'_>, asked: &ProblemChoice) -> Result<Problem, Error> {
        let (record, referee) = (posed.record, &mut Referee::default());
        let (mut question, told) = posed.question(referee);
        let told = told.or(asked.to_play);
        let player = told.unwrap_or_else(|| record.player_after(posed.line.iter().copied()));
        let (is_turn_assumed, rules) = (told.is_none(), self.preferences.terms(record).rules);
        question.caption = format!("{player} to play");
        #[cfg(feature = "pictures")]
        if asked.to_try {
            question.has_coordinates = !self.no_coordinates;
            let scene = score::scene(referee, player);
            let mut exercise = posed.exercise((&question, player), self.theme, referee)?;
            if let Some(effort) = asked.solving {
                let depth = Depth { effort: effort.into(), ..score::depth_under(&rules) };
                exercise.solve(&scene, depth, question.view);
            }
            let (is_answered, exercise) = (exercise.has_answer(), Some(exercise));
            return Ok(Problem {
                question,
                answers: Vec::new(),
                is_turn_assumed,
                is_answered,
                exercise,
            });
        }
        let mut answers = posed.answers(self.choice.all_variations, &mut Referee::default())?;
        if let Some(effort) = asked.solving.filter(|_| answers.is_empty()) {
            answers.extend(solving::answer(referee, player, &rules, effort, question.view)?);
        }
        Ok(Problem {
            question,
            is_answered: !answers.is_empty(),
            answers,
            is_turn_assumed,
            #[cfg(feature = "pictures")]
            exercise: None,
        })
    }
}

/// The name, or else a short first line of the comment; then the rest of that.
fn book_heading(record: &Record<'_>) -> Heading {
    const LONGEST_TITLE: usize = 80;
    let comment = record.comment(Tree::ROOT).unwrap_or_default();
    let mut lines = comment
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .peekable();
    let name = record.info_text(Id::GN).map(String::from);
    Heading {
        title: name.or_else(|| lines.next_if(|line| line.len() <= LONGEST_TITLE)),
        details: lines.collect(),
    }
}

/// Numbers the problems of many records.
///
/// ```
/// use sgfkit::{Book, Company, Drawing, Picture, ProblemChoice};
///
/// let game = sgfkit::games(b"(;SZ[9]AB[ab]AW[aa];B[ba])").next().unwrap()?;
/// let (drawing, mut book) = (Drawing::new(), Book::default());
/// let all = ProblemChoice::default();
/// book.add(drawing.problems(&game, &all)?, &all.numbers);
/// let files = drawing.book(book, Picture::Svg, Company::FiguresApart, "")?;
/// assert_eq!([&files[0].0, &files[1].0], ["problem-0001", "answer-0001-1"]);
/// # Ok::<(), sgfkit::Error>(())
/// ```
#[derive(Default)]
pub struct Book {
    /// Each figure with the number of its problem.
    pub(crate) questions: Vec<(u32, Figure)>,
    pub(crate) answers: Vec<(u32, Figure)>,
    /// The same problems for a page on which they are tried.
    #[cfg(feature = "pictures")]
    pub(crate) exercises: super::player::Items,
    /// Of the only record, if that is a book.
    pub(crate) heading: Option<Heading>,
    /// The numbers of the problems that have no answer.
    pub unanswered: Vec<u32>,
    /// The problems that do not say who plays.
    pub assumed: u64,
    /// All so far, wanted or not.
    pub seen: u32,
}

impl Book {
    /// Numbers the problems of one more record, and keeps those that are `wanted`.
    pub fn add(&mut self, found: Problems, wanted: &RangeInclusive<u32>) {
        self.heading = found.heading.filter(|_| self.seen == 0);
        self.seen += found.skipped;
        for problem in found.problems {
            let Problem { mut question, answers, is_turn_assumed, is_answered, .. } = problem;
            self.seen += 1;
            let number = self.seen;
            if !wanted.contains(&number) {
                continue;
            }
            question
                .comments
                .retain(|comment| !comment.1.eq_ignore_ascii_case(&format!("problem {number}")));
            let numbered = |figure: Figure| {
                (
                    number,
                    Figure { caption: format!("Problem {number}: {}", figure.caption), ..figure },
                )
            };
            #[cfg(feature = "pictures")]
            if let Some(exercise) = problem.exercise {
                self.exercises.add(exercise.numbered(number));
            }
            self.unanswered.extend((!is_answered).then_some(number));
            self.assumed += u64::from(is_turn_assumed);
            self.questions.push(numbered(question));
            self.answers.extend(answers.into_iter().map(numbered));
        }
    }

    /// How many problems it has.
    pub fn problems(&self) -> usize {
        self.questions.len()
    }

    /// Fails once it has more figures than a sheet may.
    pub fn check_size(&self) -> Result<(), Error> {
        let fits = self.questions.len() + self.answers.len() <= MOST_FIGURES;
        fits.then_some(()).ok_or(Error::TooManyFigures(MOST_FIGURES))
    }
}
