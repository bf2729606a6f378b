//! Reads one file or stream, through any wrappings, and yields the text of each game in it.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::archive::{Member, Seekable};
use super::volumes::{self, Joined};
use super::wrapping::{self, Archive, Wrapping};
use super::{Failure, FailureKind, Neighbours, Packaging, Place, Settings, archive, names};
use crate::check::FileHead;
use crate::formats::Form;
use crate::sgf::stream::Stream;
use crate::sgf::{Location, Outline};

const ARCHIVE_LEVELS: u8 = 3;
/// Layers of any kind. A file can be made to decompress to itself.
const LAYERS: u8 = 12;

#[derive(Clone, Copy)]
pub(super) struct GameText<'a> {
    pub text: &'a [u8],
    pub packaging: Packaging,
    pub neighbours: Neighbours,
}

pub(super) type Each<'e> =
    &'e mut dyn FnMut(Place<'_>, Result<GameText<'_>, Failure>) -> ControlFlow<()>;

impl<'a> Place<'a> {
    pub fn whole_file(path: &'a Path) -> Place<'a> {
        Place { path, game: None, origin: Location::START, is_only_game: true }
    }
}

/// Keeps its buffers from one file to the next.
pub(super) struct Reader<'s> {
    settings: &'s Settings,
    buffers: Vec<Vec<u8>>,
    outline: Outline,
    /// The members asked for and not yet met, in order. `None` asks for all.
    wanted: Option<VecDeque<PathBuf>>,
    met_wanted: bool,
}

/// An input, and the way to it.
#[derive(Clone, Copy)]
struct Layer<'l> {
    path: &'l Path,
    /// Whether the path is a file that holds this layer and nothing else.
    is_whole_file: bool,
    /// Whether it was met in a directory or an archive, rather than named.
    is_found: bool,
    archives: u8,
    layers: u8,
    packaging: Packaging,
}

impl<'l> Layer<'l> {
    fn outermost(path: &'l Path, is_whole_file: bool, is_found: bool) -> Self {
        Layer {
            path,
            is_whole_file,
            is_found,
            archives: 0,
            layers: 0,
            packaging: Packaging::default(),
        }
    }

    fn inner(self, packaging: Packaging) -> Self {
        Layer { is_whole_file: false, layers: self.layers + 1, packaging, ..self }
    }
}

struct Counted<'c, R>(R, &'c AtomicU64);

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

fn open(path: &Path) -> io::Result<Box<dyn Seekable>> {
    Ok(match names::volume_number(path) {
        Some(1) => Box::new(Joined::open(path)?),
        _ => Box::new(File::open(path)?),
    })
}

fn fail(path: &Path, failure: Failure, each: Each<'_>) -> ControlFlow<()> {
    each(Place::whole_file(path), Err(failure))
}

impl<'s> Reader<'s> {
    pub fn new(settings: &'s Settings) -> Self {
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
            return fail(path, Failure::unopened(volumes::missing(path).unwrap_or_default()), each);
        }
        match open(path) {
            Ok(file) => {
                let mut input = Counted(file, &self.settings.bytes_read);
                self.layer(Layer::outermost(path, true, is_found), &mut input, each)
            }
            Err(error) => fail(path, Failure::unreadable(&error), each),
        }
    }

    pub fn stdin(&mut self, each: Each<'_>) -> ControlFlow<()> {
        let mut input = Counted(io::stdin().lock(), &self.settings.bytes_read);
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
                    fail(&next, Failure::unreadable(&error), each)?;
                }
                self.wanted.as_mut().map(VecDeque::pop_front);
            }
        }
        self.wanted = None;
        ControlFlow::Continue(())
    }

    fn next_wanted(&self) -> Option<&Path> {
        self.wanted.as_ref()?.front().map(PathBuf::as_path)
    }

    fn skip(&self) -> ControlFlow<()> {
        self.settings.skipped.fetch_add(1, Ordering::Relaxed);
        ControlFlow::Continue(())
    }

    fn layer(&mut self, layer: Layer<'_>, input: &mut dyn Read, each: Each<'_>) -> ControlFlow<()> {
        let mut buffer = self.buffers.pop().unwrap_or_default();
        let mut stream = Stream::open(input, &mut buffer);
        let packed = Packaging { is_packed: true, ..layer.packaging };
        let flow = match Wrapping::of(stream.text())
            .filter(|_| layer.packaging.transcoded.is_none())
        {
            None if names::is_foreign_archive(layer.path)
                && layer.packaging.transcoded.is_none() =>
            {
                let kind =
                    layer.path.extension().unwrap_or_default().to_string_lossy().to_uppercase();
                fail(
                    layer.path,
                    Failure::unopened(format!("{kind} archives are not read; unpack it first")),
                    each,
                )
            }
            None => self.games(layer, stream, each),
            Some(wrapping)
                if layer.layers == LAYERS
                    || (layer.archives == ARCHIVE_LEVELS
                        && matches!(wrapping, Wrapping::Archive(_))) =>
            {
                let message =
                    format!("archives are nested deeper than the limit of {ARCHIVE_LEVELS} levels");
                fail(layer.path, Failure { kind: FailureKind::TooLarge, message }, each)
            }
            Some(Wrapping::Compressed(method)) => {
                self.layer(layer.inner(packed), &mut method.decoder(&mut stream), each)
            }
            Some(Wrapping::Wide(encoding)) => {
                let inner =
                    layer.inner(Packaging { transcoded: Some(encoding), ..layer.packaging });
                self.layer(inner, &mut wrapping::to_utf8(&mut stream, encoding), each)
            }
            Some(Wrapping::Archive(kind)) => {
                let inner =
                    Layer { archives: layer.archives + 1, is_found: true, ..layer.inner(packed) };
                let (settings, mut is_locked) = (self.settings, false);
                let visit: archive::Visit<'_> = &mut |name, member| match member {
                    // Once is enough for an archive.
                    Member::Unreadable(error)
                        if error.kind() == io::ErrorKind::PermissionDenied =>
                    {
                        match std::mem::replace(&mut is_locked, true) {
                            true => ControlFlow::Continue(()),
                            false => fail(layer.path, Failure::damaged(&error), each),
                        }
                    }
                    _ => self.member(Layer { path: &layer.path.join(name), ..inner }, member, each),
                };
                list(kind, layer, &mut stream, settings, visit).unwrap_or_else(|error| {
                    let is_cut =
                        error.kind() != io::ErrorKind::PermissionDenied && layer.is_whole_file;
                    let missing = volumes::missing(layer.path).filter(|_| is_cut);
                    let missing = missing.map(|missing| format!("it is damaged, or {missing}"));
                    fail(
                        layer.path,
                        missing.map_or(Failure::damaged(&error), Failure::unopened),
                        each,
                    )
                })
            }
        };
        self.buffers.push(buffer);
        flow
    }

    fn member(
        &mut self,
        mut layer: Layer<'_>,
        member: Member<'_>,
        each: Each<'_>,
    ) -> ControlFlow<()> {
        let next = self.next_wanted();
        let is_named = next == Some(layer.path);
        let is_inside = next.is_none_or(|next| layer.path.starts_with(next));
        if !is_inside && !next.is_some_and(|next| next.starts_with(layer.path)) {
            return ControlFlow::Continue(());
        }
        self.met_wanted |= is_inside;
        let is_in_repository = || layer.path.iter().any(names::is_repository);
        if is_inside && !is_named && (!names::is_known(layer.path) || is_in_repository()) {
            return self.skip();
        }
        layer.is_found = !is_named;
        // All of a named member is wanted, should it be an archive.
        let mut wanted = self.wanted.take_if(|_| is_named);
        let flow = match member {
            Member::Content(content) => self.layer(layer, content, each),
            Member::Link if is_named => {
                let cause = io::Error::other("it is a link, with no content of its own");
                fail(layer.path, Failure::unreadable(&cause), each)
            }
            Member::Link => self.skip(),
            Member::Unreadable(error) => fail(layer.path, Failure::damaged(&error), each),
        };
        if let Some(rest) = &mut wanted {
            rest.pop_front();
            (self.wanted, self.met_wanted) = (wanted, false);
        }
        if self.wanted.as_ref().is_some_and(VecDeque::is_empty) {
            ControlFlow::Break(())
        } else {
            flow
        }
    }

    fn games(&mut self, layer: Layer<'_>, stream: Stream<'_>, each: Each<'_>) -> ControlFlow<()> {
        let path = layer.path;
        if self.next_wanted().is_some_and(|next| !path.starts_with(next)) {
            return ControlFlow::Continue(());
        }
        let form = Form::of(stream.text(), &names::extension(path));
        if layer.is_found && form.is_bystander(stream.text()) {
            return self.skip();
        }
        let packaging = Packaging { form, ..layer.packaging };
        let (mut number, mut first_game, mut flow) = (0, None, ControlFlow::Continue(()));
        let read = stream.split(form.cutter(), |piece| {
            number += 1;
            let is_only_game = number == 1 && piece.is_last;
            let place = Place { path, game: Some(number), origin: piece.origin, is_only_game };
            let neighbours = Neighbours { first_game, has_unclear_end: piece.has_unclear_end };
            flow = each(
                place,
                piece
                    .text
                    .map(|text| GameText { text, packaging, neighbours })
                    .map_err(Failure::from),
            );
            if number == 1 && !piece.is_last && form == Form::Sgf {
                let tree =
                    piece.text.and_then(|text| self.outline.parse(text, self.settings.encoding));
                first_game = tree.ok().map(FileHead::of);
            }
            flow.is_continue()
        });
        match read {
            Err(error) if packaging.is_packed => fail(path, Failure::damaged(&error), each),
            Err(error) => fail(path, Failure::unreadable(&error), each),
            Ok(()) => flow,
        }
    }
}

fn list(
    kind: Archive,
    layer: Layer<'_>,
    stream: &mut Stream<'_>,
    settings: &Settings,
    visit: archive::Visit<'_>,
) -> io::Result<ControlFlow<()>> {
    if kind == Archive::Tar {
        return archive::tar(stream, visit);
    }
    let mut by_directory = |file: &mut dyn Seekable| match kind {
        Archive::Zip => archive::zip(file, settings.encoding, visit),
        _ => archive::seven_zip(file, visit),
    };
    if layer.is_whole_file && layer.path.is_file() {
        return by_directory(&mut Counted(open(layer.path)?, &settings.bytes_read));
    }
    // These two keep their directory at the end, so one from a pipe waits in a temporary file.
    let mut spool = tempfile::tempfile()?;
    let copied = io::copy(stream, &mut spool);
    let listed = by_directory(&mut spool);
    copied.and(listed)
}
