//! A game as commands of the Go Text Protocol.

use std::io::Write;

use super::script::Script;
use super::{Loss, Losses};
use crate::Error;
use crate::go::Referee;
use crate::record::{Record, Terms};

/// The protocol has one letter for each column.
const LARGEST: u8 = 25;

pub(crate) fn write(
    record: &Record<'_>,
    terms: &Terms<'_>,
    referee: &mut Referee,
    losses: &mut Losses,
    out: &mut Vec<u8>,
) -> Result<(), Error> {
    let size = record.size;
    let _ = match (size.width(), size.height()) {
        (width, height) if width.max(height) > LARGEST => {
            return Err(Error::Unwritable(format!(
                "GTP has no boards over {LARGEST} lines, and this is {size}"
            )));
        }
        (width, height) if width == height => writeln!(out, "boardsize {width}"),
        (width, height) => {
            losses.insert(Loss::Rectangle);
            writeln!(out, "rectangular_boardsize {width} {height}")
        }
    };
    let _ = writeln!(out, "clear_board\nkomi {}", terms.komi);
    let script = Script::of(record, &terms.rules, referee, losses);
    let is_handicap = script.starts_with_handicap(record);
    let Script { stones, moves, .. } = script;
    let (given, played) = stones.split_at(if is_handicap { stones.len() } else { 0 });
    if is_handicap {
        let vertices: Vec<String> = given.iter().map(|stone| size.vertex(stone.1)).collect();
        let _ = writeln!(out, "set_free_handicap {}", vertices.join(" "));
    }
    losses.extend((!played.is_empty()).then_some(Loss::SetupAsMoves));
    for (color, point) in played.iter().map(|&(color, point)| (color, Some(point))).chain(moves) {
        for word in [
            "play ",
            color.letter(),
            " ",
            point.map_or("pass", |point| size.vertex_name(point)),
            "\n",
        ] {
            out.extend_from_slice(word.as_bytes());
        }
    }
    Ok(())
}
