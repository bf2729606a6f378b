//! The first pass of `merge`, over the master and the new games.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};

use crate::Error;
use crate::cli::cataloguing::Cataloguing;
use crate::cli::delivery::temporary_failure;
use crate::cli::options::{Global, Inputs};
use crate::cli::session::Session;
use crate::cli::task::{Page, Status, Task};
use crate::game::{Game, Place};
use crate::ops::copies::Describer;
use crate::ops::merge::{self, Plan};
use crate::table::Format;

struct Survey {
    is_at_master: AtomicBool,
    lacks_part_of_master: AtomicBool,
}

impl Task for Survey {
    type Tools = Describer;
    type Totals = Cataloguing;
    type Row = ();

    /// The master's is told by the second pass, and a new game's is kept in `XO`.
    const REPORTS_DAMAGE: bool = true;

    fn tools(&self) -> Describer {
        merge::describer(!self.is_at_master.load(Ordering::Relaxed))
    }

    fn format(&self) -> Format {
        Format::Text
    }

    fn game(
        &self,
        game: &Game<'_>,
        describer: &mut Describer,
        page: &mut Page<Cataloguing>,
    ) -> Result<(), Error> {
        if !self.is_at_master.load(Ordering::Relaxed) {
            page.mention_damage(game);
        }
        describer.describe(game).map(|candidate| page.totals.fresh.push(candidate))
    }

    fn failure(&self, place: Place<'_>, error: &Error, page: &mut Page<Cataloguing>) {
        if self.is_at_master.load(Ordering::Relaxed) {
            if matches!(error, Error::NoGame(_) | Error::Unplayable(_)) {
                return;
            }
            self.lacks_part_of_master.store(true, Ordering::Relaxed);
        }
        self.refuse(place, &error.to_string(), error.into(), page);
    }

    fn absorb(&self, totals: &mut Cataloguing, page: Cataloguing, _out: &mut Vec<u8>) {
        totals.absorb(page);
    }
}

/// With what the reading came to.
pub fn plan(master: &Inputs, new: &Inputs, global: &Global) -> Result<(Plan, Status)> {
    let survey = Survey { is_at_master: true.into(), lacks_part_of_master: false.into() };
    let mut session = Session::open(&survey, master, global)?;
    session.read_without(new.paths())?;
    ensure!(
        !survey.lacks_part_of_master.load(Ordering::Relaxed),
        "a part of the master cannot be read, so nothing is written"
    );
    session.totals().catalogue.end_own();
    survey.is_at_master.store(false, Ordering::Relaxed);
    session.read_also(new)?;
    let plan = Plan::of(session.totals().finish()?).map_err(|error| temporary_failure(&error))?;
    Ok((plan, session.status()))
}
