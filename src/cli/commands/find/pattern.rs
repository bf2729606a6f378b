//! The pattern as the user gives it: moves, a diagram or a record.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use sgfkit::report::path_name;
use sgfkit::{Pattern, Region, Size};

use crate::cli::advice;
use crate::cli::inputs::Inputs;
use crate::cli::options::{self, Global, MomentArgs};
use crate::cli::session::gather;

const LARGEST_DIAGRAM: u64 = 1 << 16;

#[derive(clap::Args)]
pub struct PatternArgs {
    /// Moves as in 'Q16 D4', a diagram, or a file with a record or a diagram
    pattern: PathBuf,
    #[command(flatten)]
    moment: MomentArgs,
    /// Look only for this part of the board: A1:K10, top-left or auto; all is the whole board
    #[arg(long, value_parser = options::region)]
    region: Option<Region>,
    /// The board that typed moves are on [default: 19]
    #[arg(long, value_parser = options::size, hide_short_help = true)]
    size: Option<Size>,
}

impl PatternArgs {
    pub fn read(&self, inputs: &Inputs, global: &Global) -> Result<Pattern> {
        let name = path_name(&self.pattern);
        let failed = |error| anyhow!("{name}: {}", advice::on_error(&error, "--region"));
        let text = self.text().filter(|text| !text.contains(['[', '{']) && !text.contains("\nPM"));
        if let Some(moves) = text.as_deref().filter(|text| Pattern::is_moves(text)) {
            let (size, region) = (
                self.size.unwrap_or(Size::STANDARD),
                self.region.as_ref().unwrap_or(&Region::Recorded),
            );
            return Pattern::of_moves(moves, size, self.moment.move_number, region).map_err(failed);
        }
        ensure!(
            self.size.is_none(),
            "--size goes only with typed moves; --where 'size = 9' chooses games"
        );
        if let Some(diagram) = text {
            return diagram.parse().map_err(|reason| anyhow!("{name}: {reason}"));
        }
        let [game] = &gather(&inputs.other(&self.pattern), 2, global)?.0[..] else {
            bail!(
                "{name}: the pattern must be one game, a diagram or moves; `sgfkit convert --game N` takes a game from a collection"
            );
        };
        game.pattern(self.moment.moment(), self.region.as_ref()).map_err(failed)
    }

    /// The argument itself if it is a pattern, or else the file's text.
    fn text(&self) -> Option<String> {
        let (path, typed) = (&self.pattern, self.pattern.to_string_lossy());
        let is_diagram = typed.contains(['X', 'O'])
            && !typed.contains(|mark| !"XOxo.,+?*|-/ \n$".contains(mark));
        if !path.exists() && (is_diagram || Pattern::is_moves(&typed)) {
            return Some(typed.into_owned());
        }
        path.metadata().ok().filter(|about| about.is_file() && about.len() < LARGEST_DIAGRAM)?;
        let bytes = std::fs::read(path).ok()?;
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        (!is_damaged).then(|| text.into_owned())
    }
}
