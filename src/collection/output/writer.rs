//! A run's whole output, from its first piece to the commit.

use std::path::{Path, PathBuf};

use super::disk::{Disk, Extra};
use super::guard::Protected;
use super::pack::Packing;
use super::piece::{Piece, State};
use super::sink::{Mirror, Sink, Target};
use super::sorter::Sorter;
use super::transaction::{WriteCause, WriteError};
use super::{file_names, outlet};
use crate::collection::input::names;
use crate::collection::input::sources::Input;
use crate::text::paths::real_path;
use crate::{Collection, Error};

/// Where the pieces of a run go.
#[derive(Clone, Default)]
pub struct Output {
    /// Without one, the pieces are handed back to be printed.
    pub target: Option<Target>,
    /// That of the form which is written.
    pub extension: &'static str,
    /// Whether files that exist may be replaced.
    pub force: bool,
    /// Whether the files are cut from all the games together, and mirror no input.
    pub is_set: bool,
    /// Whether a file of this form can hold no more than one piece.
    pub holds_one: bool,
    /// Whether the pieces wait to be put in order.
    pub is_sorted: bool,
    /// Whether each file of a folder, or in place, appears as soon as it is whole. That is for slow
    /// work, which a stop must not undo.
    pub is_gradual: bool,
    /// Starts every file, or what is printed.
    pub header: Vec<u8>,
    /// A table that the run adds to, beside its main output.
    pub list: Option<PathBuf>,
}

impl Target {
    /// A zip or a tar if the name says so, and else one file.
    pub fn named(path: PathBuf) -> Target {
        if matches!(Packing::of(&path), Packing::Zip | Packing::Tar) {
            Target::Archive(path)
        } else {
            Target::File(path)
        }
    }

    /// That of the name in small letters, without that of any compression; empty if there is none.
    pub fn extension_of(path: &Path) -> String {
        names::extension(path).to_lowercase()
    }

    /// Whether every system takes this as the name of a file.
    pub fn is_portable(name: &str) -> bool {
        file_names::portable(name) == name
    }

    /// Whether it is standard output, a device or a pipe, beside which no file can lie.
    pub fn is_stream(&self) -> bool {
        self.is_standard_output() || self.path().is_some_and(outlet::is_device)
    }

    /// Whether it is `-`, or another name of what standard output already is.
    pub fn is_standard_output(&self) -> bool {
        matches!(self, Target::File(path) if outlet::is_standard_output(path))
    }
}

/// How much of the input a run has seen, which decides what it may write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    /// All of it, and all was well.
    #[default]
    Whole,
    /// All was read, but some games got a negative answer.
    Faulty,
    /// Some games are missing from the output, so it may be added but may replace nothing.
    Incomplete,
    /// There was no record at all, so nothing is written.
    Empty,
    /// An input could not be read, so nothing is written.
    Failed,
}

impl From<&Error> for Coverage {
    fn from(error: &Error) -> Coverage {
        match error {
            Error::Unreadable(_) => Coverage::Failed,
            Error::DamagedArchive(_) | Error::UnopenedArchive(_) => Coverage::Incomplete,
            _ => Coverage::Faulty,
        }
    }
}

/// Writes the files of a run. They appear together at the commit, and dropping it leaves the disk as it was.
///
/// ```
/// use sgfkit::{Collection, Coverage, Output, Piece, Target, Writer};
///
/// let folder = tempfile::tempdir()?;
/// let target = Some(Target::named(folder.path().join("games.zip")));
/// let mut games = Collection::open("testdata/ear-reddening.sgf");
/// let output = Output { target, extension: "sgf", ..Output::default() };
/// let mut writer = Writer::open(output, &mut games, &Collection::default(), |_| ())?;
/// for game in games.games() {
///     let game = game?;
///     writer.add(Piece::new(game.place(), game.to_standard_sgf()), &mut |_| ())?;
/// }
/// assert_eq!(writer.commit(Coverage::Whole, &mut |_| ())?.0, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Writer {
    sink: Option<Sink>,
    list: Option<Extra>,
    /// After the files, as it must outlast them.
    disk: Disk,
    sorter: Option<Sorter>,
    /// The real paths of what grows during the run.
    outputs: Vec<PathBuf>,
    /// How many more pieces the output can hold.
    room: u64,
    is_gradual: bool,
}

/// Takes the bytes of an output that has no target.
type Print<'p> = &'p mut dyn FnMut(&[u8]);

/// A name must not promise another form than the file has.
fn check_name(path: &Path, extension: &'static str) -> Result<(), WriteError> {
    let cause = match Packing::of(path) {
        Packing::Other => WriteCause::OtherArchive,
        Packing::Zip | Packing::Tar => WriteCause::NoArchive,
        Packing::Single if file_names::promises_other_form(path, extension) => {
            WriteCause::OtherForm(extension)
        }
        Packing::Single => return Ok(()),
    };
    Err(WriteError::at(path)(cause))
}

impl Writer {
    /// Prepares `games` to be read beside this output. No file of theirs or of `also_read` is
    /// replaced, except in place, and then `waits` is told of each lock that another run holds.
    pub fn open(
        output: Output,
        games: &mut Collection,
        also_read: &Collection,
        waits: impl Fn(&Path),
    ) -> Result<Writer, WriteError> {
        let Output { target, extension, force, header, list, .. } = output;
        let has_many_files = target.as_ref().is_some_and(Target::has_many_files);
        let is_in_place = matches!(target, Some(Target::InPlace));
        let is_gradual =
            output.is_gradual && (is_in_place || matches!(target, Some(Target::Directory(_))));
        games.outputs = Vec::from_iter(outlet::standard_output_file());
        games.selection.keeps_files_whole = has_many_files && !output.is_set;
        match &target {
            Some(Target::File(path)) => check_name(path, extension)?,
            Some(Target::Directory(folder)) => games.outputs.extend(future_path(folder)),
            _ => {}
        }
        list.iter().try_for_each(|path| check_name(path, "csv"))?;
        let replaced = target.iter().flat_map(Target::path).filter(|_| force);
        let may_replace = replaced.chain(list.as_deref()).any(Path::exists);
        if may_replace || is_in_place {
            games
                .keep_lists()
                .map_err(|error| WriteError::at("-".as_ref())(WriteCause::Temporary(error)))?;
        }
        let protected =
            may_replace.then(|| Protected::of(&[&games.inputs[..], &also_read.inputs].concat()));
        let mut disk = Disk::new(force, protected.unwrap_or_default());
        if is_in_place {
            disk.claim(&games.inputs, games.selection.shard.is_some(), waits);
        }
        let sink =
            target.map(|target| Sink::new(target, (extension, header), &games.inputs, &mut disk));
        Ok(Writer {
            sink: sink.transpose()?,
            list: list.map(|path| disk.open_extra(&path)).transpose()?,
            disk,
            outputs: games.outputs.clone(),
            sorter: output.is_sorted.then(|| Sorter::new(Sorter::ROOM)),
            room: if output.holds_one && !has_many_files { 1 } else { u64::MAX },
            is_gradual,
        })
    }

    /// Prepares more games to be read beside this output, which must not be read as it grows.
    pub fn beside(&self, mut games: Collection) -> Collection {
        games.outputs.clone_from(&self.outputs);
        games
    }

    /// `None` if the pieces are printed.
    pub fn mirror(&self) -> Option<Mirror> {
        self.sink.as_ref().map(|sink| sink.mirror.clone())
    }

    /// Whether the files appear one by one.
    pub fn is_gradual(&self) -> bool {
        self.is_gradual
    }

    /// Gives [`Output::list`] its new content.
    pub fn fill_list(&mut self, bytes: &[u8]) -> Result<(), WriteError> {
        self.list.take().map_or(Ok(()), |list| list.fill(bytes))
    }

    /// Lets a file of an earlier run go when the new ones come.
    pub fn displace(&mut self, path: &Path) -> Result<(), WriteError> {
        self.disk.displace(path)
    }

    /// Pieces come in the order of the input. `print` takes those of an output without a target.
    pub fn add(&mut self, piece: Piece, print: Print<'_>) -> Result<(), WriteError> {
        let is_there = piece.state != State::Missing;
        if let Some(sorter) = &mut self.sorter {
            return if is_there { Ok(sorter.add(piece)?) } else { Ok(()) };
        }
        self.room = self
            .room
            .checked_sub(is_there.into())
            .ok_or_else(|| WriteError::at(&piece.source)(WriteCause::OnePicture))?;
        match &mut self.sink {
            Some(sink) if self.is_gradual => {
                let is_alone = piece.is_alone;
                if sink.starts_a_file(&piece) {
                    sink.close().and_then(|()| self.disk.commit())?;
                }
                sink.add(piece, &mut self.disk)?;
                if is_alone {
                    sink.close().and_then(|()| self.disk.commit())?;
                }
            }
            Some(sink) => sink.add(piece, &mut self.disk)?,
            None => print(&piece.bytes),
        }
        Ok(())
    }

    /// Puts the files in their places, as far as the coverage allows. Returns how many there are,
    /// and the files that could not be changed in place.
    pub fn commit(
        mut self,
        coverage: Coverage,
        print: Print<'_>,
    ) -> Result<(u64, Vec<WriteError>), WriteError> {
        if let Some(sorter) = self.sorter.take() {
            sorter.drain(|piece| self.add(piece, print))?;
        }
        let mut written = (0, Vec::new());
        if coverage >= Coverage::Empty && !self.is_gradual {
            return Ok(written);
        }
        if let Some(mut sink) = self.sink {
            // A sound run that chose no game still owes its file, but a picture cannot be empty.
            if coverage == Coverage::Whole && self.room > 1 {
                sink.accept_empty();
            }
            sink.finish()?;
            // A file that is changed in place depends on no other.
            if coverage == Coverage::Incomplete && !sink.is_in_place() {
                self.disk.insist_on_adding()?;
            }
            written = (sink.files_written, std::mem::take(&mut sink.refusals));
        }
        self.disk.commit().map(|()| written)
    }
}

/// It may not exist yet.
fn future_path(path: &Path) -> Option<PathBuf> {
    let whole = std::path::absolute(path).ok()?;
    let above = whole.ancestors().find(|above| above.exists())?;
    Some(real_path(above).ok()?.join(whole.strip_prefix(above).ok()?).components().collect())
}

impl Collection {
    /// Whether this file is an archive, or is compressed.
    pub fn is_packed(path: &Path) -> bool {
        crate::collection::input::wrapping::is_packed_file(path)
    }

    /// Whether this folder has files, and lies inside a folder that is read.
    pub fn surrounds(&self, folder: &Path) -> bool {
        let Ok(real) = real_path(folder) else { return false };
        let holds =
            |root: &Path| real_path(root).is_ok_and(|root| root != real && real.starts_with(root));
        self.inputs.iter().any(|input| matches!(input, Input::Path(root) if holds(root)))
            && real.read_dir().is_ok_and(|mut entries| entries.next().is_some())
    }
}
