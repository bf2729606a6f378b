//! Which game of the master each new game belongs to, if to any.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::ops::copies::{Catalogue, Copies, Spool, Spooled};
use crate::query::alignment::{Alignment, Kind};
use crate::query::copies::{Key, hash_of};

/// The games of the master that one copy is lined up with.
const MOST_TRIED: usize = 8;

/// New games are known by their addresses, which are in the order of the input.
pub(crate) struct Plan {
    /// By the master's path and game.
    copies: HashMap<(u64, u64), Vec<u64>>,
    /// The games that the master lacks, each with its copies after it.
    pub fresh: Vec<Vec<u64>>,
    spool: Mutex<Option<Spool>>,
}

/// The game of the master that a copy is most like.
fn closest(group: &mut Copies<'_>, masters: &mut [&Key], copy: &Key) -> io::Result<Spooled> {
    masters.sort_by_key(|master| (master.distance(copy), master.address));
    let mut best = group.spooled(masters[0])?;
    if masters.len() > 1 {
        let stones = group.spooled(copy)?.stones;
        let differences = |master: &Spooled| {
            Alignment::of(&stones, &master.stones).map_or(usize::MAX, |found| found.differences())
        };
        for master in
            masters[1..].iter().take(MOST_TRIED).filter(|master| !master.is_other_game(copy))
        {
            let other = group.spooled(master)?;
            if differences(&other) < differences(&best) {
                best = other;
            }
        }
    }
    Ok(best)
}

impl Plan {
    /// The catalogue's own games are the master's.
    pub fn of(mut catalogue: Catalogue) -> io::Result<Plan> {
        let (mut copies, mut fresh) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        catalogue.groups(Kind::Near, |mut group| {
            let (mut masters, news) = (group.keys(true), group.keys(false));
            if masters.is_empty() {
                fresh.push(news.iter().map(|key| key.address).collect());
                return Ok(());
            }
            for copy in news {
                let master = closest(&mut group, &mut masters, copy)?;
                copies
                    .entry((hash_of(master.path.bytes()), master.game))
                    .or_default()
                    .push(copy.address);
            }
            io::Result::Ok(())
        })?;
        Ok(Plan { copies, fresh, spool: catalogue.into_spool().into() })
    }

    pub fn copies_of(&self, path: &Path, game: u64) -> &[u64] {
        self.copies.get(&(hash_of(path.to_string_lossy().bytes()), game)).map_or(&[], Vec::as_slice)
    }

    /// How many new games belong to one of the master's.
    pub fn overlaps(&self) -> usize {
        self.copies.values().map(Vec::len).sum()
    }

    pub fn load(&self, addresses: &[u64]) -> io::Result<Vec<Spooled>> {
        let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        spool
            .as_mut()
            .map_or(Ok(Vec::new()), |spool| addresses.iter().map(|&at| spool.load(at)).collect())
    }
}
