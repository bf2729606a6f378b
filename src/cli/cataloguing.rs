//! The first pass of the commands that look for copies.

use std::io;

use anyhow::Result;

use super::delivery::temporary_failure;
use crate::ops::copies::{Candidate, Catalogue};

#[derive(Default)]
pub struct Cataloguing {
    /// A worker's games, until they join the catalogue.
    pub fresh: Vec<Candidate>,
    pub catalogue: Catalogue,
    failure: Option<io::Error>,
}

impl Cataloguing {
    pub fn absorb(&mut self, page: Cataloguing) {
        if self.failure.is_none() {
            self.failure =
                page.fresh.into_iter().try_for_each(|game| self.catalogue.add(game)).err();
        }
    }

    pub fn finish(&mut self) -> Result<Catalogue> {
        self.failure
            .take()
            .map_or(Ok(std::mem::take(&mut self.catalogue)), |error| Err(temporary_failure(&error)))
    }
}
