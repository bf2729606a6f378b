use std::cell::Cell;
use std::io::Write;

use super::*;

thread_local! {
    /// So many steps succeed before one fails.
    static STEPS_LEFT: Cell<Option<u32>> = const { Cell::new(None) };
}

pub(super) fn step() -> io::Result<()> {
    let left = STEPS_LEFT.get();
    STEPS_LEFT.set(left.and_then(|left| left.checked_sub(1)));
    if left == Some(0) { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
}

/// Every file and folder, hidden ones too, as `name=content`.
fn state(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name();
    let describe = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
        format!("{name}={}", fs::read_to_string(entry.path()).unwrap_or_default())
    };
    entries.into_iter().map(Result::unwrap).map(describe).collect()
}

fn old_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("d")).unwrap();
    for name in ["a", "d/b", "stale"] {
        fs::write(folder.path().join(name), "old").unwrap();
    }
    folder
}

fn write(transaction: &mut Transaction, path: &Path, replaces: Replaces) -> Result<(), WriteCause> {
    let mut staged = transaction.create(path, replaces)?;
    staged.file.write_all(b"new")?;
    Ok(staged.finish()?)
}

fn staged_run(folder: &Path) -> Result<Transaction, WriteCause> {
    let mut transaction = Transaction::default();
    let read = Stamp::of(&folder.join("d/b"))?;
    write(&mut transaction, &folder.join("a"), Replaces::Anything)?;
    write(&mut transaction, &folder.join("d/b"), Replaces::Only(read))?;
    write(&mut transaction, &folder.join("c"), Replaces::Nothing)?;
    write(&mut transaction, &folder.join("e/f/g"), Replaces::Nothing)?;
    transaction.remove(&folder.join("stale"))?;
    Ok(transaction)
}

const OLD: [&str; 4] = ["a=old", "d=", "d/b=old", "stale=old"];
const NEW: [&str; 7] = ["a=new", "c=new", "d=", "d/b=new", "e=", "e/f=", "e/f/g=new"];

#[test]
fn a_failure_at_any_step_leaves_the_old_state() {
    for steps in 0.. {
        let folder = old_folder();
        STEPS_LEFT.set(Some(steps));
        let is_done = staged_run(folder.path()).is_ok_and(|mut run| run.commit().is_ok());
        if STEPS_LEFT.take().is_some() {
            assert!(is_done && steps > 15, "{steps}");
            assert_eq!(state(folder.path()), NEW);
            return;
        }
        assert!(!is_done, "step {steps} failed unnoticed");
        assert_eq!(state(folder.path()), OLD, "step {steps}");
    }
}

#[test]
fn what_another_program_wrote_in_the_meantime_stays() {
    for name in ["d/b", "c"] {
        let folder = old_folder();
        let mut run = staged_run(folder.path()).unwrap();
        fs::write(folder.path().join(name), "theirs").unwrap();
        assert!(matches!(
            run.commit().unwrap_err().cause,
            WriteCause::Changed | WriteCause::Exists
        ));
        let changed: Vec<_> =
            state(folder.path()).into_iter().filter(|file| !OLD.contains(&&**file)).collect();
        assert_eq!(changed, [format!("{name}=theirs")]);
    }
}

#[test]
fn runs_that_make_the_same_folder_add_up() {
    let folder = tempfile::tempdir().unwrap();
    let runs = ["z/1", "z/2"].map(|name| {
        let mut run = Transaction::default();
        write(&mut run, &folder.path().join(name), Replaces::Nothing).map(|()| run).unwrap()
    });
    runs.into_iter().for_each(|mut run| run.commit().unwrap());
    assert_eq!(state(folder.path()), ["z=", "z/1=new", "z/2=new"]);
}
