//! The games to learn from.

use std::collections::HashSet;
use std::path::PathBuf;
use std::{fs, io};

use walkdir::WalkDir;

use crate::analysis::model::Judges;
use crate::analysis::{self, Request, Scene, Study};
use crate::go::{Counting, Point, Points, Referee, Rules, Size, Symmetry};
use crate::record::{Preferences, Record, walk};
use crate::score;
use crate::score::count::{Count, Ending};
use crate::sgf::{Id, Outline};

pub(super) struct Game {
    pub scene: Scene,
    ending: Ending,
    rules: Rules,
    komi: Points,
    recorded: Points,
}

impl Game {
    /// The recorded margin less the count with these dead stones, in whole points.
    fn shortfall(&self, dead: &[Point]) -> i32 {
        self.shortfall_of(&Ending { dead: dead.to_vec(), ..self.ending.clone() })
    }

    pub fn shortfall_after(&self, study: &Study) -> i32 {
        match &study.by_territory {
            Some(finished) => {
                self.shortfall_of(&self.ending.continued(&finished.moves, finished.dead.clone()))
            }
            None => self.shortfall(&study.dead),
        }
    }

    /// Such a result hides a point in two.
    pub fn is_by_area(&self) -> bool {
        self.rules.counting == Counting::Area
    }

    pub fn study(&self, finish: bool, judges: &Judges) -> Study {
        analysis::study(&self.scene, Request { finish, judges, ..Request::default() })
    }

    fn shortfall_of(&self, ending: &Ending) -> i32 {
        ((self.recorded - Count::of(ending, &self.rules, self.komi).margin).hundredths() / 100)
            as i32
    }
}

fn opening(record: &Record<'_>) -> Vec<Point> {
    let properties = record.tree.main_line().flat_map(|node| record.tree.properties(node));
    let moves = properties.filter(|property| matches!(property.id(), Id::B | Id::W));
    moves.filter_map(|property| crate::sgf::value::point(property.raw())).take(50).collect()
}

/// One game in four is kept for measuring.
fn is_held_out(opening: &[Point]) -> bool {
    let mut hash = sha1_smol::Sha1::new();
    opening.iter().for_each(|point| hash.update(&point.letters()));
    hash.digest().bytes()[1].is_multiple_of(4)
}

/// The same for all copies of a game, however they are turned.
fn in_any_orientation(opening: &[Point]) -> Vec<Point> {
    let stones = || opening.iter().filter(|&&point| Size::STANDARD.contains(point));
    let turned =
        |symmetry: Symmetry| stones().map(|&point| symmetry.apply(Size::STANDARD, point)).collect();
    Symmetry::eight().map(turned).min().unwrap_or_default()
}

fn counted_game(record: &Record<'_>) -> Option<Game> {
    let (recorded, komi) = (record.counted_margin()?, record.komi().recorded?);
    if record.size != Size::STANDARD || (recorded + komi).fraction() != 0 {
        return None;
    }
    let rules = Preferences::default().terms(record).rules.into_owned();
    let mut referee = Referee::default();
    walk::play_main_line(record, &rules, &mut referee);
    let ending = Ending::of(referee.board().position(), referee.tally(), record.handicap);
    (referee.moves() >= 200).then(|| Game {
        scene: score::scene(&referee, record.player_after(record.tree.main_line())),
        ending,
        rules,
        komi,
        recorded,
    })
}

/// One copy of each game of which no copy is held out.
pub(super) fn read(folders: &[PathBuf]) -> io::Result<Vec<Game>> {
    let (mut games, mut taken, mut outline) = (Vec::new(), HashSet::new(), Outline::default());
    for entry in folders.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()) {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "sgf") {
            continue;
        }
        let text = fs::read(&path)?;
        let Some(record) = outline.parse(&text, None).ok().and_then(|tree| Record::read(tree).ok())
        else {
            continue;
        };
        let opening = opening(&record);
        if is_held_out(&opening) {
            taken.insert(in_any_orientation(&opening));
        } else {
            games.extend(counted_game(&record).map(|game| (in_any_orientation(&opening), game)));
        }
    }
    Ok(games
        .into_iter()
        .filter_map(|(opening, game)| taken.insert(opening).then_some(game))
        .collect())
}
