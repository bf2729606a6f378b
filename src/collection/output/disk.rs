//! What a run may write: its transaction, with the inputs that it must spare.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::guard::Protected;
use super::guard::{Locks, Stamp, Stamps};
use super::outlet::Outlet;
use super::pack::Writer;
use super::transaction::{Replaces, Transaction, WriteCause, WriteError};
use crate::collection::Input;

/// A run's hold on the disk. Nothing changes there before [`Disk::commit`].
pub(crate) struct Disk {
    transaction: Transaction,
    /// What an output that is not in place may replace.
    pub(super) replaces: Replaces,
    protected: Protected,
    pub(super) stamps: Stamps,
}

/// A file that a run adds to, beside its main output.
pub(crate) struct Extra(PathBuf, Writer);

impl Disk {
    pub fn new(force: bool, protected: Protected) -> Disk {
        let replaces = if force { Replaces::Anything } else { Replaces::Nothing };
        Disk { transaction: Transaction::default(), replaces, protected, stamps: Stamps::default() }
    }

    /// Waits for the other runs that change these inputs, and then notes the state of each file.
    pub fn claim(&mut self, inputs: &[Input], is_shard: bool, waits: impl Fn(&Path)) {
        self.transaction.locks = Locks::take(&roots(inputs), is_shard, waits);
        self.stamps = Stamps::of(inputs);
    }

    pub(super) fn unprotected(&self, path: &Path) -> Result<(), WriteCause> {
        if self.protected.has(path) { Err(WriteCause::IsInput) } else { Ok(()) }
    }

    /// For a name that the user has typed.
    pub(super) fn outlet(&mut self, path: &Path) -> Result<Outlet, WriteCause> {
        self.unprotected(path)?;
        Outlet::create(path, self.replaces, &mut self.transaction)
    }

    pub(super) fn file(&mut self, path: &Path, replaces: Replaces) -> Result<Writer, WriteCause> {
        self.transaction.create(path, replaces).map(Outlet::File).map(Writer::Plain)
    }

    /// It takes the place of the file as that is now, which the caller reads and adds to.
    pub fn open_extra(&mut self, path: &Path) -> Result<Extra, WriteError> {
        let replaces = Stamp::of(path).map_or(Replaces::Nothing, Replaces::Only);
        let outlet = self
            .unprotected(path)
            .and_then(|()| Outlet::create(path, replaces, &mut self.transaction));
        let writer = outlet.and_then(|outlet| Ok(Writer::named(path, outlet)?));
        Ok(Extra(path.to_owned(), writer.map_err(WriteError::at(path))?))
    }

    /// Lets a file of an earlier run go, as it must not stay beside the new ones.
    pub fn displace(&mut self, path: &Path) -> Result<(), WriteError> {
        let removed = match self.replaces {
            Replaces::Nothing => Err(WriteCause::Exists),
            _ => self.unprotected(path).and_then(|()| self.transaction.remove(path)),
        };
        removed.map_err(WriteError::at(path))
    }

    /// Fails if the commit would replace or remove a file.
    pub fn insist_on_adding(&self) -> Result<(), WriteError> {
        let displaced = self.transaction.first_displaced();
        displaced.map_or(Ok(()), |path| Err(WriteError::at(path)(WriteCause::Incomplete)))
    }

    pub fn commit(&mut self) -> Result<(), WriteError> {
        self.transaction.commit()
    }
}

impl Extra {
    pub fn fill(self, bytes: &[u8]) -> Result<(), WriteError> {
        let Extra(path, mut writer) = self;
        writer
            .write_all(bytes)
            .and_then(|()| writer.finish().map(drop))
            .map_err(WriteError::at(&path))
    }
}

/// The files and folders that the user named.
pub(super) fn roots(inputs: &[Input]) -> Vec<PathBuf> {
    let named = inputs.iter().filter_map(|input| match input {
        Input::Path(path) if path.exists() => Some(path.clone()),
        _ => None,
    });
    named.collect()
}
