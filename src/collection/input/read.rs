//! Reads one file or stream, through any wrappings, and yields the text of each game in it.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::wrapping::Wrapping;
use super::{names, volumes};
use crate::check::FileHead;
use crate::collection::Settings;
use crate::formats::InputFormat;
use crate::record::{Place, Storage};
use crate::sgf::Outline;
use crate::sgf::stream::Stream;
use crate::{Error, text};

const ARCHIVE_LEVELS: u8 = 3;
/// Layers of any kind. A file can be made to decompress to itself.
const LAYERS: u8 = 12;

#[derive(Clone, Copy)]
pub(super) struct GameText<'a> {
    pub text: &'a [u8],
    pub storage: Storage,
}

pub(super) type Each<'e> =
    &'e mut dyn FnMut(Place<'_>, Result<GameText<'_>, Error>) -> ControlFlow<()>;

/// Keeps its buffers from one file to the next.
pub(super) struct Reader<'s> {
    pub settings: &'s Settings<'s>,
    buffers: Vec<Vec<u8>>,
    outline: Outline,
    /// The members asked for and not yet met, in order. `None` asks for all.
    pub wanted: Option<VecDeque<PathBuf>>,
    pub met_wanted: bool,
}

/// An input, and the way to it.
#[derive(Clone, Copy)]
pub(super) struct Layer<'l> {
    pub path: &'l Path,
    /// Whether the path is a file that holds this layer and nothing else.
    pub is_whole_file: bool,
    /// Whether it was met in a directory or an archive, rather than named.
    pub is_found: bool,
    pub archives: u8,
    pub layers: u8,
    pub storage: Storage,
}

impl<'l> Layer<'l> {
    fn outermost(path: &'l Path, is_whole_file: bool, is_found: bool) -> Self {
        Layer { path, is_whole_file, is_found, archives: 0, layers: 0, storage: Storage::default() }
    }

    pub fn inner(self, storage: Storage) -> Self {
        Layer { is_whole_file: false, layers: self.layers + 1, storage, ..self }
    }
}

pub(super) struct Counted<'c, R>(pub R, pub &'c AtomicU64);

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

impl<R: Seek> Seek for Counted<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// An error from inside an archive is the archive's, unless the system reported it.
pub(super) fn damaged(error: &io::Error) -> Error {
    match error.kind() {
        _ if error.raw_os_error().is_some() => Error::unreadable(error),
        io::ErrorKind::PermissionDenied => Error::UnopenedArchive(error.to_string()),
        io::ErrorKind::UnexpectedEof => {
            Error::DamagedArchive("the archive is cut short".to_owned())
        }
        _ => Error::DamagedArchive(format!("cannot be unpacked in full: {error}")),
    }
}

pub(super) fn fail(path: &Path, failure: Error, each: Each<'_>) -> ControlFlow<()> {
    each(Place::whole_file(path), Err(failure))
}

impl<'s> Reader<'s> {
    pub fn new(settings: &'s Settings<'s>) -> Self {
        Reader {
            settings,
            buffers: Vec::new(),
            outline: Outline::default(),
            wanted: None,
            met_wanted: false,
        }
    }

    pub fn file(&mut self, path: &Path, is_found: bool, each: Each<'_>) -> ControlFlow<()> {
        if names::volume_number(path).is_some_and(|number| number > 1) && path.is_file() {
            return fail(
                path,
                Error::UnopenedArchive(volumes::missing(path).unwrap_or_default()),
                each,
            );
        }
        match volumes::open(path) {
            Ok(file) => {
                let mut input = Counted(file, &self.settings.meter.bytes);
                self.layer(Layer::outermost(path, true, is_found), &mut input, each)
            }
            Err(error) => fail(path, Error::unreadable(&error), each),
        }
    }

    pub fn bytes(&mut self, name: &Path, mut bytes: &[u8], each: Each<'_>) -> ControlFlow<()> {
        self.layer(Layer::outermost(name, false, false), &mut bytes, each)
    }

    pub fn stdin(&mut self, each: Each<'_>) -> ControlFlow<()> {
        let mut input = Counted(io::stdin().lock(), &self.settings.meter.bytes);
        self.layer(Layer::outermost(Path::new("-"), false, false), &mut input, each)
    }

    /// Members listed in the archive's own order take one pass over it.
    pub fn members(
        &mut self,
        archive: &Path,
        members: Vec<PathBuf>,
        each: Each<'_>,
    ) -> ControlFlow<()> {
        self.wanted = Some(members.into());
        while let Some(next) = self.next_wanted().map(Path::to_owned) {
            let (before, mut flow) =
                (self.wanted.as_ref().map(VecDeque::len), ControlFlow::Continue(()));
            self.met_wanted = false;
            // The pass also breaks off once nothing more is wanted.
            let _ = self.file(archive, false, &mut |place, content| {
                flow = each(place, content);
                flow
            });
            flow?;
            if self.met_wanted || self.wanted.as_ref().map(VecDeque::len) == before {
                if !self.met_wanted {
                    let error =
                        io::Error::other(format!("{} holds no such member", archive.display()));
                    fail(&next, Error::unreadable(&error), each)?;
                }
                self.wanted.as_mut().map(VecDeque::pop_front);
            }
        }
        self.wanted = None;
        ControlFlow::Continue(())
    }

    pub fn next_wanted(&self) -> Option<&Path> {
        self.wanted.as_ref()?.front().map(PathBuf::as_path)
    }

    pub fn skip(&self) -> ControlFlow<()> {
        self.settings.meter.skipped.fetch_add(1, Ordering::Relaxed);
        ControlFlow::Continue(())
    }

    pub fn layer(
        &mut self,
        layer: Layer<'_>,
        input: &mut dyn Read,
        each: Each<'_>,
    ) -> ControlFlow<()> {
        let mut buffer = self.buffers.pop().unwrap_or_default();
        let mut stream = Stream::open(input, &mut buffer);
        let flow = match Wrapping::of(stream.text()).filter(|_| layer.storage.transcoded.is_none())
        {
            None if names::is_foreign_archive(layer.path) && layer.storage.transcoded.is_none() => {
                let kind =
                    layer.path.extension().unwrap_or_default().to_string_lossy().to_uppercase();
                fail(
                    layer.path,
                    Error::UnopenedArchive(format!(
                        "{kind} archives are not read; unpack it first"
                    )),
                    each,
                )
            }
            None if names::is_zip(layer.path) && stream.text().contains(&0) => {
                let cause = "it does not start as a zip; if it is split, join it with `zip -s 0`";
                fail(layer.path, Error::UnopenedArchive(cause.to_owned()), each)
            }
            None => self.games(layer, stream, each),
            Some(wrapping)
                if layer.layers == LAYERS
                    || (layer.archives == ARCHIVE_LEVELS
                        && matches!(wrapping, Wrapping::Archive(_))) =>
            {
                let message =
                    format!("archives are nested deeper than the limit of {ARCHIVE_LEVELS} levels");
                fail(layer.path, Error::TooLarge(message), each)
            }
            Some(Wrapping::Wide(encoding)) => {
                let inner = layer.inner(Storage { transcoded: Some(encoding), ..layer.storage });
                self.layer(inner, &mut text::in_utf8(&mut stream, Some(encoding)), each)
            }
            #[cfg(feature = "archives")]
            Some(Wrapping::Compressed(method)) => {
                let inner = layer.inner(Storage { is_packed: true, ..layer.storage });
                self.layer(inner, &mut method.decoder(&mut stream), each)
            }
            #[cfg(feature = "archives")]
            Some(Wrapping::Archive(kind)) => self.archive(kind, layer, &mut stream, each),
            #[cfg(not(feature = "archives"))]
            Some(_) => {
                let cause = "sgfkit was built without its feature `archives`".to_owned();
                fail(layer.path, Error::UnopenedArchive(cause), each)
            }
        };
        self.buffers.push(buffer);
        flow
    }

    fn games(&mut self, layer: Layer<'_>, stream: Stream<'_>, each: Each<'_>) -> ControlFlow<()> {
        let path = layer.path;
        if self.next_wanted().is_some_and(|next| !path.starts_with(next)) {
            return ControlFlow::Continue(());
        }
        let format = InputFormat::of(stream.text(), &names::extension(path));
        if layer.is_found && format.is_bystander(stream.text()) {
            return self.skip();
        }
        let mut storage = Storage { format, given: self.settings.encoding, ..layer.storage };
        let (mut number, mut flow) = (0, ControlFlow::Continue(()));
        let read = stream.split(format.cutter(), |piece| {
            number += 1;
            let is_only_game = number == 1 && piece.is_last;
            let place = Place { path, game: Some(number), origin: piece.origin, is_only_game };
            storage.has_unclear_end = piece.has_unclear_end;
            flow = each(
                place,
                piece.text.map(|text| GameText { text, storage }).map_err(Error::refused),
            );
            if number == 1 && !piece.is_last && format == InputFormat::Sgf {
                let tree =
                    piece.text.and_then(|text| self.outline.parse(text, self.settings.encoding));
                storage.first_game = tree.ok().map(FileHead::of);
            }
            flow.is_continue()
        });
        match read {
            Err(error) if storage.is_packed => fail(path, damaged(&error), each),
            Err(error) => fail(path, Error::unreadable(&error), each),
            Ok(()) => flow,
        }
    }
}
