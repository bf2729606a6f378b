//! Finds games in files, folders, archives and streams, and hands them to workers in a fixed order.

#[cfg(feature = "archives")]
mod archive;
#[cfg(feature = "archives")]
mod compression;
pub(crate) mod list;
pub(crate) mod names;
pub(crate) mod pipeline;
pub(crate) mod read;
pub(crate) mod sources;
#[cfg(feature = "archives")]
mod unpack;
pub(crate) mod volumes;
pub(crate) mod wrapping;
