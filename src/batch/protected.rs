//! The files that a run reads, none of which it may replace.

use std::collections::HashSet;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::Input;
use super::sources::{self, Source};

#[derive(Default)]
pub(crate) struct Protected {
    /// Hashes of real paths, as there may be millions.
    files: HashSet<u64>,
    hasher: RandomState,
    /// Standard input, which has no path.
    redirected: Option<Handle>,
}

impl Protected {
    /// Lists all the inputs now, since an output may be written before its turn to be read comes.
    pub fn of(inputs: &[Input], outputs: &[PathBuf]) -> Protected {
        let mut protected = Protected { redirected: Handle::stdin().ok(), ..Protected::default() };
        for input in inputs {
            if let Input::List(list) = input {
                protected.add(&list.path);
            }
        }
        let _ = sources::visit(inputs, (outputs, &[]), &mut |source| {
            match source {
                Source::File { path, .. } | Source::Members(path, _) | Source::Failed(path, _) => {
                    protected.add(&path)
                }
                Source::Stdin | Source::Bytes(..) | Source::Skipped => {}
            }
            ControlFlow::Continue(())
        });
        protected
    }

    fn add(&mut self, path: &Path) {
        self.files.extend(fs::canonicalize(path).map(|real| self.hasher.hash_one(real)));
    }

    pub fn has(&self, path: &Path) -> bool {
        let Ok(real) = fs::canonicalize(path) else { return false };
        self.files.contains(&self.hasher.hash_one(&real))
            || (self.redirected.is_some() && Handle::from_path(real).ok() == self.redirected)
    }
}
