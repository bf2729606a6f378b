//! Drawings of games and of problems, cut into files.

use super::drawing::{Drawing, Picture};
use super::problems::{Book, ProblemChoice};
use super::{Figure, Heading, Sheet, html};
use crate::score::Counter;
use crate::{Error, Game, Scorer};

impl Picture {
    /// That of its files.
    pub fn extension(self) -> &'static str {
        match self {
            Picture::Text(_) | Picture::Sensei => "txt",
            Picture::Svg => "svg",
            Picture::Png(_) => "png",
            Picture::Gif(..) => "gif",
            Picture::Html | Picture::Player => "html",
        }
    }

    /// Whether a file can hold no more than one game.
    pub fn holds_one(self) -> bool {
        !matches!(self, Picture::Text(_) | Picture::Sensei | Picture::Html)
    }

    /// What a file of several games starts with.
    pub fn head(self, title: &str) -> String {
        if self == Picture::Html { html::head(title) } else { String::new() }
    }
}

/// How the drawing of a game stands in an output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Company {
    /// It has a file to itself.
    Alone,
    /// Other games share the file, so it says which it is.
    AmongOthers,
    /// Each of its figures has a file.
    FiguresApart,
}

impl Drawing {
    /// The game in any form: one file, or one for each figure.
    ///
    /// ```
    /// use sgfkit::{Company, Drawing, Picture};
    ///
    /// let game = sgfkit::games(b"(;SZ[5];B[cc];W[bb])").next().unwrap()?;
    /// let files = Drawing::new().files(&game, Picture::Gif(1.0, 60), Company::Alone)?;
    /// assert!(files[0].starts_with(b"GIF89a"));
    /// # Ok::<(), sgfkit::Error>(())
    /// ```
    pub fn files(
        &self,
        game: &Game<'_>,
        picture: Picture,
        company: Company,
    ) -> Result<Vec<Vec<u8>>, Error> {
        self.files_with(&mut Counter::default(), game, picture, company)
    }

    /// The same, with any count made as this scorer would make it, by its options and its engine.
    pub fn files_counted_by(
        &self,
        scorer: &mut Scorer,
        game: &Game<'_>,
        picture: Picture,
        company: Company,
    ) -> Result<Vec<Vec<u8>>, Error> {
        let mut drawing = self.clone().preferences(scorer.preferences.clone());
        drawing.choice.counting = scorer.options.clone();
        drawing.files_with(&mut scorer.counter, game, picture, company)
    }

    fn files_with(
        &self,
        counter: &mut Counter,
        game: &Game<'_>,
        picture: Picture,
        company: Company,
    ) -> Result<Vec<Vec<u8>>, Error> {
        let (mut header, figures) = match picture {
            Picture::Gif(scale, delay) => return Ok(vec![self.gif(game, (scale, delay))?]),
            Picture::Player if self.poses_problems(game) => {
                let (asked, mut book) =
                    (ProblemChoice { to_try: true, ..ProblemChoice::default() }, Book::default());
                book.add(self.problems(game, &asked)?, &asked.numbers);
                let title = game.property("GN").unwrap_or("Go problems".into());
                return Ok(self
                    .book(book, picture, company, &title)?
                    .into_iter()
                    .map(|file| file.1)
                    .collect());
            }
            Picture::Player => return Ok(vec![self.player(game, counter)?.into()]),
            _ => self.figures(game, picture, counter)?,
        };
        let is_among_others = company == Company::AmongOthers;
        if is_among_others
            && (header.title.is_none() || (picture != Picture::Html && self.title.is_none()))
        {
            header.details.splice(0..0, header.title.replace(game.place().to_string()));
        }
        let sheets =
            figures.chunks(if company == Company::FiguresApart { 1 } else { figures.len().max(1) });
        let draw = |figures| {
            let mut bytes = self.draw(&Sheet { header: &header, figures }, picture)?;
            bytes.extend(is_among_others.then_some(b'\n'));
            Ok(bytes)
        };
        sheets.map(draw).collect()
    }

    /// A book as one sheet with its answers at the back, or as a file for each figure. Each comes with
    /// its name. `title` is that of a page whose book has none.
    pub fn book(
        &self,
        book: Book,
        picture: Picture,
        company: Company,
        title: &str,
    ) -> Result<Vec<(String, Vec<u8>)>, Error> {
        let Book { questions, answers, exercises, heading, unanswered, .. } = book;
        let heading = heading.filter(|_| !self.no_heading).unwrap_or_default();
        let front = Heading { title: self.title.clone().or(heading.title), ..heading };
        if picture == Picture::Player {
            let front = Heading { title: front.title.or(Some(title.to_owned())), ..front };
            return Ok(vec![("problems".to_owned(), exercises.into_problem_page(&front).into())]);
        }
        let (asked, mut questions): (Vec<_>, Vec<_>) = questions.into_iter().unzip();
        let (numbers, mut answers): (Vec<_>, Vec<_>) = answers.into_iter().unzip();
        // On paper the letters and numbers only take room.
        let has_coordinates = matches!(picture, Picture::Text(_)) && !self.no_coordinates;
        questions
            .iter_mut()
            .chain(&mut answers)
            .for_each(|figure| figure.has_coordinates = has_coordinates);
        let draw =
            |header: &Heading, figures: &[Figure]| self.draw(&Sheet { header, figures }, picture);
        if company == Company::FiguresApart {
            let problems = asked.iter().map(|number| format!("problem-{number:04}"));
            let solutions = numbers.chunk_by(|a, b| a == b).flat_map(|same| {
                (1..=same.len()).map(|nth| format!("answer-{:04}-{nth}", same[0]))
            });
            let named = problems.chain(solutions).zip(questions.iter().chain(&answers));
            return named
                .map(|(name, figure)| {
                    Ok((name, draw(&Heading::default(), std::slice::from_ref(figure))?))
                })
                .collect();
        }
        let mut bytes = Vec::new();
        if picture == Picture::Html {
            bytes.extend(html::problems_head(front.title.as_deref().unwrap_or(title)).bytes());
        } else if picture.holds_one() {
            questions.append(&mut answers);
        }
        bytes.extend(draw(&front, &questions)?);
        if !answers.is_empty() {
            let missing = Vec::from_iter(unanswered.iter().map(u32::to_string)).join(", ");
            let details =
                Vec::from_iter((!missing.is_empty()).then(|| format!("None for {missing}.")));
            bytes.push(b'\n');
            bytes.extend(draw(&Heading { title: Some("Answers".to_owned()), details }, &answers)?);
        }
        Ok(vec![("problems".to_owned(), bytes)])
    }
}
