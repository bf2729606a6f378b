//! The games to learn from.

use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

use crate::board::{Point, Size};
use crate::count::{Count, Ending};
use crate::life::model::Judges;
use crate::life::{self, Request, Scene, Study};
use crate::record::{Preferences, Record};
use crate::rules::{Points, Referee, Rules};
use crate::sgf::{Id, Outline};
use crate::{replay, scoring};

pub(super) struct Game {
    pub scene: Scene,
    ending: Ending,
    rules: Rules,
    komi: Points,
    recorded: Points,
}

impl Game {
    /// The recorded margin less the count with these dead stones, in whole points.
    pub fn shortfall(&self, dead: &[Point]) -> i32 {
        self.shortfall_of(&Ending { dead: dead.to_vec(), ..self.ending.clone() })
    }

    pub fn shortfall_after(&self, study: &Study) -> i32 {
        self.shortfall_of(&self.ending.continued(&study.moves, study.dead_after.clone()))
    }

    pub fn study(&self, finish: bool, judges: &Judges) -> Study {
        life::study(&self.scene, Request { finish, judges, ..Request::default() })
    }

    fn shortfall_of(&self, ending: &Ending) -> i32 {
        ((self.recorded - Count::of(ending, &self.rules, self.komi).margin).hundredths() / 100)
            as i32
    }
}

/// One game in four is kept for measuring. The opening decides, so that copies fall together.
fn is_held_out(record: &Record<'_>) -> bool {
    let properties = record.tree.main_line().flat_map(|node| record.tree.properties(node));
    let moves = properties
        .filter(|property| matches!(property.id(), Id::B | Id::W))
        .map(|property| property.raw());
    let mut hash = sha1_smol::Sha1::new();
    moves.filter(|raw| raw.len() == 2).take(50).for_each(|raw| hash.update(raw));
    hash.digest().bytes()[1].is_multiple_of(4)
}

fn counted_game(text: &[u8]) -> Option<Game> {
    let mut outline = Outline::default();
    let record = Record::read(outline.parse(text, None).ok()?).ok()?;
    let (recorded, komi) = (record.counted_margin()?, record.komi().recorded?);
    if record.size != Size::STANDARD || is_held_out(&record) || (recorded + komi).fraction() != 0 {
        return None;
    }
    let rules = Preferences::default().terms(&record).rules.into_owned();
    let mut referee = Referee::default();
    replay::play_main_line(&record, &rules, &mut referee);
    let ending = Ending {
        position: referee.board().position(),
        dead: Vec::new(),
        claims: Vec::new(),
        tally: referee.tally(),
        taken_late: Default::default(),
        handicap: record.handicap,
    };
    (referee.moves() >= 200).then(|| Game {
        scene: scoring::scene(&referee, record.player_after(record.tree.main_line())),
        ending,
        rules,
        komi,
        recorded,
    })
}

pub(super) fn read(folder: &Path) -> io::Result<Vec<Game>> {
    let mut games = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "sgf") {
            games.extend(counted_game(&fs::read(&path)?));
        }
    }
    Ok(games)
}
