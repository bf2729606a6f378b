//! Writes zip, tar and compressed files. The same content always gives the same bytes.

use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use tempfile::SpooledTempFile;
use zip::write::SimpleFileOptions;

use super::outlet::Outlet;

/// A larger member waits on disk until its size is known.
const MEMBER_IN_MEMORY: usize = 8 << 20;
/// 1980-01-01, the first day that a zip can have.
const TIME: u64 = 315_532_800;

/// What the name of an output promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    Zip,
    Tar,
    /// One file, compressed or not.
    Single,
    /// An archive of a kind that is only read, if that.
    Other,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Packing {
    pub fn of(path: &Path) -> Packing {
        let is_inner = crate::collection::input::names::uncompressed(path) != path;
        match &*crate::collection::input::names::extension(path).to_lowercase() {
            "zip" if !is_inner => Packing::Zip,
            "tar" => Packing::Tar,
            "tgz" | "tbz" | "tbz2" | "txz" | "tzst" if !is_inner => Packing::Tar,
            _ if crate::collection::input::names::is_archive(path) => Packing::Other,
            _ => Packing::Single,
        }
    }
}

/// Takes the bytes of one output.
pub(super) enum Writer {
    Plain(Outlet),
    Gzip(Box<flate2::write::GzEncoder<Outlet>>),
    Bzip2(bzip2::write::BzEncoder<Outlet>),
    Xz(Box<lzma_rust2::XzWriter<Outlet>>),
    Zstd(zstd::Encoder<'static, Outlet>),
    Member(SpooledTempFile),
}

impl Writer {
    /// Compresses as the name says.
    pub fn named(path: &Path, outlet: Outlet) -> io::Result<Writer> {
        Ok(match &*extension(path) {
            "gz" | "tgz" => {
                Writer::Gzip(flate2::write::GzEncoder::new(outlet, Default::default()).into())
            }
            "bz2" | "tbz" | "tbz2" => {
                Writer::Bzip2(bzip2::write::BzEncoder::new(outlet, bzip2::Compression::best()))
            }
            "xz" | "txz" => Writer::Xz(
                lzma_rust2::XzWriter::new(outlet, lzma_rust2::XzOptions::with_preset(6))?.into(),
            ),
            "zst" | "tzst" => {
                let mut encoder = zstd::Encoder::new(outlet, 0)?;
                encoder.include_checksum(true)?;
                Writer::Zstd(encoder)
            }
            _ => Writer::Plain(outlet),
        })
    }

    pub fn member() -> Writer {
        Writer::Member(tempfile::spooled_tempfile(MEMBER_IN_MEMORY))
    }

    /// A member is given back, to be packed.
    pub fn finish(self) -> io::Result<Option<SpooledTempFile>> {
        let outlet = match self {
            Writer::Plain(outlet) => outlet,
            Writer::Gzip(encoder) => encoder.finish()?,
            Writer::Bzip2(encoder) => encoder.finish()?,
            Writer::Xz(encoder) => encoder.finish()?,
            Writer::Zstd(encoder) => encoder.finish()?,
            Writer::Member(content) => return Ok(Some(content)),
        };
        outlet.finish().map(|()| None)
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Writer::Plain(outlet) => outlet.write(bytes),
            Writer::Gzip(encoder) => encoder.write(bytes),
            Writer::Bzip2(encoder) => encoder.write(bytes),
            Writer::Xz(encoder) => encoder.write(bytes),
            Writer::Zstd(encoder) => encoder.write(bytes),
            Writer::Member(content) => content.write(bytes),
        }
    }

    /// Only [`Writer::finish`] completes anything.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A zip that is dropped tries to finish itself, and prints its failure to the terminal. So after
/// the first failure, which has been reported, this takes what it is given and writes nothing.
pub(super) struct Fused {
    outlet: Option<Outlet>,
    position: u64,
}

impl Write for Fused {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.outlet.as_mut().map_or(Ok(()), |outlet| outlet.write_all(bytes));
        self.outlet.take_if(|_| written.is_err());
        self.position += bytes.len() as u64;
        written.map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Fused {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let sought = match (&mut self.outlet, to) {
            (_, SeekFrom::Current(0)) | (None, SeekFrom::Current(_) | SeekFrom::End(_)) => {
                Ok(self.position)
            }
            (None, SeekFrom::Start(position)) => Ok(position),
            (Some(outlet), _) => outlet.seek(to),
        };
        self.outlet.take_if(|_| sought.is_err());
        sought.inspect(|&position| self.position = position)
    }
}

pub(super) enum Packer {
    Zip(Box<zip::ZipWriter<Fused>>),
    Tar(Box<tar::Builder<Writer>>),
}

impl Packer {
    pub fn new(path: &Path, outlet: Outlet) -> io::Result<Packer> {
        Ok(match Packing::of(path) {
            Packing::Zip => {
                Packer::Zip(zip::ZipWriter::new(Fused { outlet: Some(outlet), position: 0 }).into())
            }
            _ => Packer::Tar(tar::Builder::new(Writer::named(path, outlet)?).into()),
        })
    }

    pub fn add(&mut self, name: &Path, mut content: SpooledTempFile) -> io::Result<()> {
        let size = content.stream_position()?;
        content.rewind()?;
        match self {
            Packer::Zip(zip) => {
                let options = SimpleFileOptions::default()
                    .compression_method(zip::CompressionMethod::Deflated)
                    .last_modified_time(zip::DateTime::default())
                    .unix_permissions(0o644)
                    .large_file(size >= u32::MAX.into());
                zip.start_file_from_path(name, options)?;
                io::copy(&mut content, zip).map(drop)
            }
            Packer::Tar(tar) => {
                let mut header = tar::Header::new_gnu();
                header.set_size(size);
                header.set_mode(0o644);
                header.set_uid(0);
                header.set_gid(0);
                header.set_mtime(TIME);
                tar.append_data(&mut header, name, content)
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Packer::Zip(zip) => zip.finish()?.outlet.ok_or(io::ErrorKind::WriteZero)?.finish(),
            Packer::Tar(tar) => tar.into_inner()?.finish().map(drop),
        }
    }
}
