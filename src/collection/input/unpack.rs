//! The way through an archive or a compressed stream to the files in it.

use std::collections::VecDeque;
use std::io;
use std::ops::ControlFlow;

use super::archive::{self, Member};
use super::names;
use super::read::{Counted, Each, Layer, Reader, damaged, fail};
use super::volumes::{self, Seekable};
use super::wrapping::Archive;
use crate::Error;
use crate::collection::Settings;
use crate::record::Storage;
use crate::sgf::stream::Stream;
use crate::text::paths;

impl Reader<'_> {
    pub(super) fn archive(
        &mut self,
        kind: Archive,
        layer: Layer<'_>,
        stream: &mut Stream<'_>,
        each: Each<'_>,
    ) -> ControlFlow<()> {
        let packed = Storage { is_packed: true, ..layer.storage };
        let inner = Layer { archives: layer.archives + 1, is_found: true, ..layer.inner(packed) };
        let (settings, mut is_locked) = (self.settings, false);
        let visit: archive::Visit<'_> = &mut |name, member| match member {
            // Once is enough for an archive.
            Member::Unreadable(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                match std::mem::replace(&mut is_locked, true) {
                    true => ControlFlow::Continue(()),
                    false => fail(layer.path, damaged(&error), each),
                }
            }
            _ => self.member(
                Layer { path: &paths::inside(layer.path, &name), ..inner },
                member,
                each,
            ),
        };
        list(kind, layer, stream, settings, visit).unwrap_or_else(|error| {
            let is_cut = error.kind() != io::ErrorKind::PermissionDenied && layer.is_whole_file;
            let missing = volumes::missing(layer.path).filter(|_| is_cut);
            let missing = missing.map(|missing| format!("it is damaged, or {missing}"));
            fail(layer.path, missing.map_or(damaged(&error), Error::UnopenedArchive), each)
        })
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
                fail(layer.path, Error::unreadable(&cause), each)
            }
            Member::Link => self.skip(),
            Member::Unreadable(error) => fail(layer.path, damaged(&error), each),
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
        return by_directory(&mut Counted(volumes::open(layer.path)?, &settings.meter.bytes));
    }
    // These two keep their directory at the end, so one from a pipe waits in a temporary file.
    let mut spool = tempfile::tempfile()?;
    let copied = io::copy(stream, &mut spool);
    let listed = by_directory(&mut spool);
    copied.and(listed)
}
