//! A change to a record as a unified diff.

use super::text::{Paint, path_name, printable, say};
use crate::record::Game;

/// The lines in which `new` differs from the game.
pub fn write_patch(game: &Game<'_>, new: &[u8], paint: Paint, out: &mut String) {
    if new == game.tree().source() {
        return;
    }
    use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};
    let [old, new] = [game.tree().source(), new]
        .map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let name = path_name(game.place().path);
    say!(out, "{}", paint.bold(format!("--- {0}\n+++ {0}", name)));
    // Most changes leave the lines where they are, and a search for moved ones can be quadratic.
    let operations = match old.len() == new.len() {
        true => line_by_line(&old, &new),
        false => capture_diff_slices(Algorithm::Patience, &old, &new),
    };
    for hunk in group_diff_ops(operations, 0) {
        let lines: Vec<_> =
            hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)).collect();
        // A side without lines is placed after the line before.
        let side = |start: usize, other| {
            let count = lines.iter().filter(|line| line.tag() != other).count();
            format!(
                "{},{count}",
                game.place().origin.line as usize + start - usize::from(count == 0)
            )
        };
        let from = side(hunk[0].old_range().start, ChangeTag::Insert);
        let to = side(hunk[0].new_range().start, ChangeTag::Delete);
        say!(out, "{}", paint.margin(format!("@@ -{from} +{to} @@")));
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

fn line_by_line(old: &[&[u8]], new: &[&[u8]]) -> Vec<similar::DiffOp> {
    let (are_equal, mut end): (Vec<_>, _) = (old.iter().zip(new).map(|(a, b)| a == b).collect(), 0);
    let operation = |run: &[bool]| {
        let (at, len) = (end, run.len());
        end += len;
        match run[0] {
            true => similar::DiffOp::Equal { old_index: at, new_index: at, len },
            false => similar::DiffOp::Replace {
                old_index: at,
                old_len: len,
                new_index: at,
                new_len: len,
            },
        }
    };
    are_equal.chunk_by(|a, b| a == b).map(operation).collect()
}
