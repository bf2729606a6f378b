//! `--problems`: one sheet from all the input.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;

use anyhow::{Result, anyhow, ensure};

use super::{Medium, Render};
use crate::Error;
use crate::batch::sink::Piece;
use crate::board::Color;
use crate::cli::advice;
use crate::cli::options::{self, Global};
use crate::cli::output::Destination;
use crate::cli::session::Session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{grouped, plural};
use crate::diagram::{Figure, Heading, Sheet, html};
use crate::game::{Game, Place};
use crate::ops::problems::{Asked, Book, Found};
use crate::record::Preferences;
use crate::rules::Referee;
use crate::table::Format;

#[derive(clap::Args)]
pub struct Options {
    /// Make a sheet of all the problems, with their answers at the back
    #[arg(long, conflicts_with_all = ["moves", "per_figure", "caption"])]
    pub problems: bool,
    /// Only these of the problems: 1-6, or 101-
    #[arg(long, value_name = "A-B", value_parser = options::moves, requires = "problems", hide_short_help = true)]
    numbers: Option<RangeInclusive<u32>>,
    /// Who plays in a problem that does not say [default: black]
    #[arg(long, value_name = "PLAYER", value_parser = options::player, requires = "problems", hide_short_help = true)]
    to_play: Option<Color>,
    /// Let the solver answer the problems that have no answer
    #[arg(long, requires = "problems", hide_short_help = true)]
    solve: bool,
    /// Let the solver read so many times as far [default: 1]
    #[arg(long, value_name = "TIMES", requires = "solve", hide_short_help = true)]
    effort: Option<NonZeroU32>,
}

struct Collect<'c>(&'c Render<'c>, Asked);

#[derive(Default)]
struct Totals {
    fresh: Vec<Found>,
    book: Book,
}

impl Task for Collect<'_> {
    type Tools = Referee;
    type Totals = Totals;
    type Row = ();

    fn tools(&self) -> Referee {
        Referee::default()
    }

    fn format(&self) -> Format {
        Format::Text
    }

    fn point_option(&self) -> &'static str {
        "--region"
    }

    fn preferences(&self) -> Option<&Preferences> {
        self.0.preferences()
    }

    fn games_per_unit(&self) -> usize {
        1
    }

    fn destination(&self) -> Destination {
        Destination { header: Vec::new(), holds_one: true, ..self.0.destination() }
    }

    fn game(
        &self,
        game: &Game<'_>,
        referee: &mut Referee,
        page: &mut Page<Totals>,
    ) -> Result<(), Error> {
        let mut asked = self.1.clone();
        // Among other records, its problems' numbers are not known yet.
        if !(game.place().is_only_game && self.0.args.inputs.is_one_file()) {
            asked.numbers = 1..=*asked.numbers.end();
        }
        self.0.drawing.problems(game, &asked, referee).map(|found| page.totals.fresh.push(found))
    }

    fn absorb(&self, totals: &mut Totals, page: Totals, _out: &mut Vec<u8>) {
        page.fresh.into_iter().for_each(|found| totals.book.add(found, &self.1.numbers));
    }

    fn has_failed(&self, totals: &Totals) -> bool {
        totals.book.check_size().is_err()
    }
}

pub fn run(render: &Render<'_>, global: &Global) -> Result<Status> {
    let Options { ref numbers, to_play, solve, effort, .. } = render.args.sheet;
    let (numbers, solving) = (
        numbers.clone().unwrap_or(1..=u32::MAX),
        solve.then_some(effort.unwrap_or(NonZeroU32::MIN)),
    );
    let collect = Collect(render, Asked { numbers, to_play, solving });
    let mut session = Session::open(&collect, &render.args.inputs, global)?;
    session.read()?;
    let book = std::mem::take(&mut session.totals().book);
    book.check_size().map_err(|error| anyhow!("{error}; choose fewer problems with --numbers"))?;
    let (problems, unanswered) = (book.questions.len() as u64, book.unanswered.len() as u64);
    ensure!(book.seen > 0, "no problem was found; --move N makes one of a game's position");
    ensure!(problems > 0, "--numbers: the input has only {}", plural(book.seen.into(), "problem"));
    let assumed = (book.assumed > 0)
        .then(|| format!("{} not saying who plays (--to-play says it)", grouped(book.assumed)));
    let mut page = Page::default();
    for (name, bytes) in
        files(render, book).map_err(|error| anyhow!(advice::on_error(&error, "--region")))?
    {
        page.pieces.push(Piece::new(Place::whole_file(name.as_ref()), bytes));
    }
    session.put(page)?;
    let advice = if solve { " (--effort reads further)" } else { " (--solve asks the solver)" };
    let unanswered =
        (unanswered > 0).then(|| format!("{} without an answer{advice}", grouped(unanswered)));
    session
        .close([plural(problems, "problem")].into_iter().chain(assumed).chain(unanswered).collect())
}

/// Each with its name in a directory.
fn files(render: &Render<'_>, book: Book) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let Render { args, form, picture, drawing } = render;
    let Book { questions, answers, heading, unanswered, .. } = book;
    let (asked, mut questions): (Vec<_>, Vec<_>) = questions.into_iter().unzip();
    let (numbers, mut answers): (Vec<_>, Vec<_>) = answers.into_iter().unzip();
    // On paper the letters and numbers only take room.
    let is_text = matches!(form, Medium::Ascii | Medium::Unicode);
    questions
        .iter_mut()
        .chain(&mut answers)
        .for_each(|figure| figure.has_coordinates = is_text && !args.no_coordinates);
    let draw =
        |header: &Heading, figures: &[Figure]| drawing.draw(&Sheet { header, figures }, *picture);
    if render.is_picture() && args.files.are_many() {
        let problems = asked.iter().map(|number| format!("problem-{number:04}"));
        let solutions = numbers
            .chunk_by(|a, b| a == b)
            .flat_map(|same| (1..=same.len()).map(|nth| format!("answer-{:04}-{nth}", same[0])));
        let named = problems.chain(solutions).zip(questions.iter().chain(&answers));
        return named
            .map(|(name, figure)| {
                Ok((name, draw(&Heading::default(), std::slice::from_ref(figure))?))
            })
            .collect();
    }
    let heading = heading.filter(|_| !args.no_header).unwrap_or_default();
    let front = Heading { title: args.title.clone().or(heading.title), ..heading };
    let mut bytes = Vec::new();
    if *form == Medium::Html {
        bytes.extend(
            html::problems_head(&front.title.clone().unwrap_or_else(|| render.page_title()))
                .bytes(),
        );
    }
    if render.is_picture() {
        questions.append(&mut answers);
    }
    bytes.extend(draw(&front, &questions)?);
    if !answers.is_empty() {
        let missing = Vec::from_iter(unanswered.iter().map(u32::to_string)).join(", ");
        let details = Vec::from_iter((!missing.is_empty()).then(|| format!("None for {missing}.")));
        bytes.push(b'\n');
        bytes.extend(draw(&Heading { title: Some("Answers".to_owned()), details }, &answers)?);
    }
    Ok(vec![("problems".to_owned(), bytes)])
}
