//! Finds games in files, directories and streams, and hands them to workers in a fixed order.

#[cfg(feature = "archives")]
mod archive;
mod collection;
#[cfg(feature = "archives")]
mod compression;
#[cfg(feature = "cli")]
pub(crate) mod file_names;
mod list;
pub(crate) mod names;
#[cfg(feature = "cli")]
mod pack;
mod pipeline;
#[cfg(feature = "cli")]
mod protected;
mod read;
#[cfg(feature = "cli")]
pub(crate) mod sink;
#[cfg(feature = "cli")]
mod sorter;
mod sources;
#[cfg(feature = "archives")]
mod unpack;
mod volumes;
mod wrapping;
#[cfg(feature = "cli")]
mod write;

pub use collection::{Collection, ReadError};
pub(crate) use list::List;
pub(crate) use pipeline::{Job, Settings, run};
pub(crate) use sources::Input;
#[cfg(feature = "cli")]
pub(crate) use {
    pack::Packing,
    protected::Protected,
    sorter::Sorter,
    sources::{identity, total_bytes},
    write::{discard_unfinished_files, is_standard_output, standard_output_file},
};
