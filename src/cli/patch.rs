//! A change to a record as a unified diff.

use crate::cli::text::{Paint, path_name, printable, say};
use crate::game::Game;

pub fn write(game: &Game<'_>, new: &[u8], paint: Paint, out: &mut String) {
    use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};
    let [old, new] = [game.tree().source(), new]
        .map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let name = path_name(game.place().path);
    say!(out, "{}", paint.bold(format!("--- {0}\n+++ {0}", name)));
    // Most changes leave the lines where they are, and a search for moved ones can be quadratic.
    let operations = match old.len() == new.len() {
        true => (0..old.len()).map(|at| line_by_line(at, old[at] == new[at])).collect(),
        false => capture_diff_slices(Algorithm::Patience, &old, &new),
    };
    for hunk in group_diff_ops(operations, 0) {
        let lines: Vec<_> =
            hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)).collect();
        let count = |tag| lines.iter().filter(|line| line.tag() != tag).count();
        let first = game.place().origin.line as usize;
        let (from, to) = (first + hunk[0].old_range().start, first + hunk[0].new_range().start);
        say!(
            out,
            "{}",
            paint.margin(format!(
                "@@ -{from},{} +{to},{} @@",
                count(ChangeTag::Insert),
                count(ChangeTag::Delete)
            ))
        );
        for line in lines {
            say!(
                out,
                "{}{}",
                line.tag(),
                printable(&String::from_utf8_lossy(line.value().trim_ascii_end()))
            );
        }
    }
}

fn line_by_line(at: usize, is_equal: bool) -> similar::DiffOp {
    match is_equal {
        true => similar::DiffOp::Equal { old_index: at, new_index: at, len: 1 },
        false => similar::DiffOp::Replace { old_index: at, old_len: 1, new_index: at, new_len: 1 },
    }
}
