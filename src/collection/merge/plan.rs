//! A merge: which game of the master each new game belongs to, if to any, and what then is written.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::{Action, Merged, Merger, United};
use crate::Error;
use crate::collection::convert::labels::Template;
use crate::collection::copies::finder::Likeness;
use crate::collection::copies::kinship::Kinship;
use crate::collection::copies::{Catalogue, Spooled};
use crate::collection::output::file_names;
use crate::collection::output::piece::Piece;
use crate::collection::spool::Spool;
use crate::record::stones::hash_of;
use crate::record::{Game, Place, Preferences};

/// Takes new games into a master, which is read a second time for that.
///
/// ```
/// use sgfkit::{Catalogue, Merger};
///
/// let [master, new] = ["(;PB[Ann]DT[2020-01-02];B[pd])", "(;PB[Ann]DT[2020-01-02]KM[6.5];B[pd])"]
///     .map(|text| sgfkit::games(text.as_bytes()).next().unwrap().unwrap().read_from(text, 1));
/// let mut catalogue = Catalogue::default();
/// catalogue.add_game(&master)?;
/// catalogue.end_own();
/// catalogue.add_game(&new)?;
/// let merge = Merger::default().plan(catalogue)?;
/// let update = merge.update(&master, false);
/// assert_eq!(update.text?.unwrap(), b"(;PB[Ann]DT[2020-01-02]KM[6.5];B[pd])");
/// assert_eq!(merge.newcomers(Vec::new()).count(), 0);
/// # Ok::<(), sgfkit::Error>(())
/// ```
pub struct Merge {
    merger: Merger,
    /// By the master's path and game. New games are known by their addresses in the spool.
    copies: HashMap<(u64, u64), Vec<u64>>,
    /// The games that the master lacks, each with its copies after it.
    fresh: Vec<Vec<u64>>,
    spool: Mutex<Spool>,
}

/// What a game of the master gains.
pub struct Update {
    /// Its new text, unless it gains nothing.
    pub text: Result<Option<Vec<u8>>, Error>,
    /// The charset that it was in, if it had to move to UTF-8.
    pub moved_from: Option<&'static str>,
    /// For each copy. Those that are `Added` must be given to [`Merge::newcomers`].
    pub reports: Vec<Merged>,
}

/// A game that the master lacks.
pub struct Newcomer {
    /// With all that its copies add.
    pub text: Vec<u8>,
    /// Its own report, and then those of its copies.
    pub reports: Vec<Merged>,
}

impl Merger {
    /// The catalogue's own games are the master's, and the others need their text.
    pub fn plan(self, mut catalogue: Catalogue) -> Result<Merge, Error> {
        let (mut copies, mut fresh) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        catalogue.groups_among(Likeness::up_to(Kinship::Near), true, |mut group| {
            match group.sides() {
                (0, _) => fresh.push(group.addresses().collect()),
                (_, 0) => {}
                _ => {
                    let master = group.load(group.games()[0])?;
                    let place = (hash_of(master.path.bytes()), master.game);
                    copies.insert(place, group.addresses().skip(1).collect());
                }
            }
            Ok::<(), Error>(())
        })?;
        Ok(Merge { merger: self, copies, fresh, spool: catalogue.into_spool().into() })
    }
}

/// Says in each report which game it is about.
fn label(reports: &mut [Merged], games: &[Spooled], addresses: &[u64]) {
    for ((report, game), &address) in reports.iter_mut().zip(games).zip(addresses) {
        (report.source, report.address) =
            ((game.path.clone().into(), game.game, game.is_only_game), address);
    }
}

impl Merge {
    /// How many new games belong to one of the master's.
    pub fn overlaps(&self) -> usize {
        self.copies.values().map(Vec::len).sum()
    }

    /// Whether some new game belongs to none.
    pub fn has_newcomers(&self) -> bool {
        !self.fresh.is_empty()
    }

    fn load(&self, addresses: &[u64]) -> Result<Vec<Spooled>, Error> {
        let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        addresses.iter().map(|&at| Ok(Spooled::load(&mut spool, at)?)).collect()
    }

    /// Unites a game of the master with its copies. It must be in a plain file to change in place.
    pub fn update(&self, master: &Game<'_>, is_in_place: bool) -> Update {
        let (mut reports, mut moved_from) = (Vec::new(), None);
        let place = (hash_of(master.path().to_string_lossy().bytes()), master.number());
        let text = self.copies.get(&place).map_or(Ok(None), |addresses| {
            let (copies, tree);
            copies = self.load(addresses)?;
            (tree, reports) = self.merger.unite(master, &copies)?;
            label(&mut reports, &copies, addresses);
            let Some(tree) = tree else { return Ok(None) };
            let rewritten =
                master.check_replaceable(is_in_place).and_then(|()| master.rewritten(tree))?;
            moved_from = rewritten.moved_from;
            Ok(Some(rewritten.text))
        });
        if text.is_err() {
            let undo = |report: Merged| {
                if report.action == Some(Action::Merged) { report.undone() } else { report }
            };
            reports = reports.into_iter().map(undo).collect();
        }
        Update { text, moved_from, reports }
    }

    /// The games that the master lacks, and then the copies that had to stay `apart`.
    pub fn newcomers(&self, apart: Vec<Merged>) -> impl Iterator<Item = Result<Newcomer, Error>> {
        let mut fresh = self.fresh.iter().map(|group| (group.clone(), Merged::default()));
        let mut apart = VecDeque::from(apart);
        std::iter::from_fn(move || {
            let (group, own) = fresh
                .next()
                .or_else(|| apart.pop_front().map(|copy| (vec![copy.address], copy)))?;
            Some(self.load(&group).and_then(|games| {
                let United { text, mut reports } = self.merger.unite_new(&games[0], &games[1..])?;
                reports.insert(0, Merged { action: Some(Action::Added), ..own });
                label(&mut reports, &games, &group);
                apart.extend(reports.extract_if(1.., |copy| copy.action == Some(Action::Added)));
                Ok(Newcomer { text, reports })
            }))
        })
    }
}

impl Newcomer {
    /// It goes after the games of this file.
    pub fn after(self, master: &Path) -> Piece {
        Piece::new(Place::whole_file(master), self.text)
    }

    /// In a file of its own in `folder`, named by the template or else after where it lay in `roots`.
    pub fn into_file(
        self,
        folder: &Path,
        template: Option<&Template>,
        roots: &[PathBuf],
    ) -> Result<Piece, Error> {
        let place = self.reports[0].place();
        let name = match template.zip(crate::games(&self.text).next()) {
            Some((template, game)) => {
                game?.at(place).with_facts(&Preferences::default(), |facts| template.fill(facts))?
            }
            None => file_names::with_ending(
                &file_names::mirrored(place.path, roots),
                &Piece::apart(place, None, Vec::new()).suffix,
            ),
        };
        Ok(Piece { name: Some(folder.join(name)), ..self.after(folder) })
    }
}

impl Game<'_> {
    /// The game closed, if it is cut short and whatever came after it could be taken for a part of it.
    pub fn closed(&self) -> Option<Vec<u8>> {
        (self.is_open_ended() && !self.storage.has_unclear_end).then(|| self.to_standard_sgf())
    }
}
