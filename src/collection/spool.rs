//! The temporary file in which things wait that memory should not hold.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

/// Blocks of bytes, each known by its address. The file is made when the first comes.
#[derive(Default)]
pub(crate) struct Spool {
    file: Option<BufWriter<File>>,
    length: u64,
}

impl Spool {
    /// Returns the address. Nothing may be added once loading has begun.
    pub fn add(&mut self, block: &[u8]) -> io::Result<u64> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(BufWriter::with_capacity(1 << 16, tempfile::tempfile()?)),
        };
        file.write_all(&(block.len() as u32).to_le_bytes())?;
        file.write_all(block)?;
        let end = self.length + 4 + block.len() as u64;
        Ok(std::mem::replace(&mut self.length, end))
    }

    pub fn load(&mut self, address: u64) -> io::Result<Vec<u8>> {
        let file = self.file.as_mut().ok_or(io::ErrorKind::UnexpectedEof)?;
        file.seek(SeekFrom::Start(address))?;
        let mut length = [0; 4];
        file.get_mut().read_exact(&mut length)?;
        let mut block = vec![0; u32::from_le_bytes(length) as usize];
        file.get_mut().read_exact(&mut block).map(|()| block)
    }
}

/// Adds parts to a block, each after its length.
pub(crate) fn join<'p>(parts: impl IntoIterator<Item = &'p [u8]>, block: &mut Vec<u8>) {
    for part in parts {
        block.extend((part.len() as u32).to_le_bytes());
        block.extend_from_slice(part);
    }
}

pub(crate) fn parts(mut block: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = u32::from_le_bytes(block.split_off(..4)?.try_into().ok()?);
        block.split_off(..length as usize)
    })
}
