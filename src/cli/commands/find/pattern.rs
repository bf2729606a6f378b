//! The pattern as the user gives it: moves, a diagram or a record.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};

use crate::board::Size;
use crate::cli::advice;
use crate::cli::gather::gather;
use crate::cli::moment::MomentArgs;
use crate::cli::options::{self, Global, Inputs};
use crate::cli::text::path_name;
use crate::diagram::region::{self, Region};
use crate::query::pattern::Pattern;
use crate::query::sequence;

const LARGEST_DIAGRAM: u64 = 1 << 16;

#[derive(clap::Args)]
pub struct PatternArgs {
    /// Moves as in 'Q16 D4', a diagram, or a file with a record or a diagram
    pattern: PathBuf,
    #[command(flatten)]
    moment: MomentArgs,
    /// Look only for this part of the board: A1:K10, top-left, or auto
    #[arg(long, value_parser = options::region)]
    region: Option<Region>,
    /// The board that typed moves are on [default: 19]
    #[arg(long, value_parser = options::size, hide_short_help = true)]
    size: Option<Size>,
}

impl PatternArgs {
    pub fn read(&self, inputs: &Inputs, global: &Global) -> Result<Pattern> {
        let name = path_name(&self.pattern);
        let text = self.text().filter(|text| !text.contains(['[', '{']) && !text.contains("\nPM"));
        if let Some(moves) = text.as_deref().filter(|text| sequence::is_sequence(text)) {
            return self.of_moves(moves).map_err(|reason| anyhow!("{name}: {reason}"));
        }
        ensure!(
            self.size.is_none(),
            "--size goes only with typed moves; --where 'size = 9' chooses games"
        );
        if let Some(diagram) = text {
            return diagram.parse().map_err(|reason| anyhow!("{name}: {reason}"));
        }
        let [game] = &gather(&inputs.others(vec![self.pattern.clone()]), 2, global)?.0[..] else {
            bail!(
                "{name}: the pattern must be one game, a diagram or moves; `sgfkit convert --game N` takes a game from a collection"
            );
        };
        let pattern = game.pattern(self.moment.moment(), self.region.as_ref());
        pattern.map_err(|error| anyhow!("{name}: {}", advice::on_error(&error, "--region")))
    }

    /// The argument itself if it is a pattern, or else the file's text.
    fn text(&self) -> Option<String> {
        let (path, typed) = (&self.pattern, self.pattern.to_string_lossy());
        let is_diagram = typed.contains(['X', 'O'])
            && !typed.contains(|mark| !"XOxo.,+?*|-/ \n$".contains(mark));
        if !path.exists() && (is_diagram || sequence::is_sequence(&typed)) {
            return Some(typed.into_owned());
        }
        path.metadata().ok().filter(|about| about.is_file() && about.len() < LARGEST_DIAGRAM)?;
        let bytes = std::fs::read(path).ok()?;
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        (!is_damaged).then(|| text.into_owned())
    }

    fn of_moves(&self, moves: &str) -> Result<Pattern, String> {
        let size = self.size.unwrap_or(Size::STANDARD);
        let position = sequence::position_after(moves, size, self.moment.moment().move_number)?;
        let view = self.region.as_ref().unwrap_or(&Region::Whole).within(size);
        let view =
            view.map_err(|error| advice::on_error(&error, "--region"))?.unwrap_or_else(|| {
                region::around_points(
                    size,
                    size.points().filter(|&point| position[point].is_some()),
                )
            });
        Ok(Pattern::of_position(&position, view, &[]))
    }
}
