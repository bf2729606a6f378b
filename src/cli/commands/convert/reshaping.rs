//! The options that change a record on its way through `convert`.

use anyhow::{Result, anyhow, bail, ensure};
use clap::ValueEnum;

use crate::board::Symmetry;
use crate::formats::reshape::Edits;
use crate::ops::convert::Lines;
use crate::record;

#[derive(clap::Args)]
#[command(next_help_heading = "Reshaping")]
pub struct Reshaping {
    /// Keep only the main line
    #[arg(long, conflicts_with = "variation")]
    main_line: bool,
    /// Keep only this line, numbered as in findings
    #[arg(long, value_name = "N", hide_short_help = true)]
    variation: Option<u32>,
    /// Stop after this move
    #[arg(long = "move", value_name = "N")]
    pub last_move: Option<u32>,
    /// Remove `comments`, `markup`, or properties by name
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = stripped)]
    strip: Vec<Names>,
    /// Give a property this value, as in KM=6.5
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting, hide_short_help = true)]
    set: Vec<(String, String)>,
    /// Turn the board clockwise
    #[arg(long, value_name = "DEGREES", hide_short_help = true)]
    rotate: Option<Rotation>,
    /// Flip the board, after any turn
    #[arg(long, value_name = "HOW", hide_short_help = true)]
    mirror: Option<Mirror>,
    /// Exchange Black and White, with komi and result
    #[arg(long, hide_short_help = true)]
    swap_colors: bool,
    /// Make a record of each game or variation; with --out-dir, a file too
    #[arg(long, value_name = "WHAT")]
    pub split: Option<Split>,
}

type Names = Vec<String>;

#[derive(Clone, Copy, ValueEnum)]
enum Rotation {
    #[value(name = "90")]
    Quarter = 1,
    #[value(name = "180")]
    Half,
    #[value(name = "270")]
    ThreeQuarters,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mirror {
    /// Left and right change places
    Horizontal,
    /// Top and bottom change places
    Vertical,
    /// Upper right and lower left change places
    Diagonal,
    /// Upper left and lower right change places
    Antidiagonal,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Split {
    Games,
    Variations,
}

fn property_name(name: &str) -> Result<String> {
    ensure!(
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_uppercase()),
        "a property's name is in capitals, such as KM"
    );
    ensure!(
        !["B", "W", "SZ", "GM", "FF", "CA"].contains(&name),
        "{name} cannot be changed: the record would be misread"
    );
    Ok(name.to_owned())
}

fn stripped(what: &str) -> Result<Names> {
    let names = match what {
        "comments" => "C N GC",
        "markup" => "AR CR DD LB LN MA SL SQ TR L M VW FG PM BM TE DO IT DM GB GW HO UC V",
        _ => {
            return property_name(what)
                .map(|name| vec![name])
                .map_err(|error| anyhow!("{error}; there are also `comments` and `markup`"));
        }
    };
    Ok(names.split(' ').map(str::to_owned).collect())
}

fn setting(text: &str) -> Result<(String, String)> {
    let (name, value) =
        text.split_once('=').ok_or_else(|| anyhow!("give a name and a value, as in KM=6.5"))?;
    if let Some(wanted) = record::wanted_instead(name, value) {
        bail!("{name} takes {wanted}");
    }
    Ok((property_name(name)?, value.to_owned()))
}

impl Reshaping {
    pub fn edits(&self) -> Edits {
        let turned = (0..self.rotate.map_or(0, |turns| turns as u8))
            .fold(Symmetry::default(), |so_far, _| so_far.then(Symmetry::ROTATE_90));
        let mirror = Symmetry {
            flip_x: matches!(self.mirror, Some(Mirror::Horizontal | Mirror::Antidiagonal)),
            flip_y: matches!(self.mirror, Some(Mirror::Vertical | Mirror::Antidiagonal)),
            transpose: matches!(self.mirror, Some(Mirror::Diagonal | Mirror::Antidiagonal)),
        };
        Edits {
            strip: self.strip.concat(),
            set: self.set.clone(),
            symmetry: turned.then(mirror),
            swap_colors: self.swap_colors,
        }
    }

    pub fn lines(&self) -> Lines {
        match self.variation.or(self.main_line.then_some(0)) {
            Some(variation) => Lines::Only(variation),
            None if self.split == Some(Split::Variations) => Lines::Apart,
            None => Lines::Together,
        }
    }
}
