//! Takes records and pictures to their files, so that all of them appear or none does.

#[cfg(feature = "archives")]
pub(crate) mod disk;
pub(crate) mod file_names;
#[cfg(feature = "archives")]
pub(crate) mod guard;
#[cfg(feature = "archives")]
pub(crate) mod outlet;
#[cfg(feature = "archives")]
pub(crate) mod pack;
pub(crate) mod piece;
#[cfg(feature = "archives")]
pub(crate) mod sink;
#[cfg(feature = "archives")]
pub(crate) mod sorter;
#[cfg(feature = "archives")]
pub(crate) mod transaction;
#[cfg(feature = "archives")]
pub(crate) mod writer;
