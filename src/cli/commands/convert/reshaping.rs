//! The options that change a record on its way through `convert`.

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;
use sgfkit::{Edits, Lines, Setting, Symmetry};

use crate::cli::options;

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
    /// Write the position at --move as setup, with the player to play, to start a problem from
    #[arg(long, hide_short_help = true)]
    pub as_setup: bool,
    /// Remove `comments`, `markup`, `analysis` or a property
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = stripped)]
    strip: Vec<Names>,
    /// Give a field or a property this value, as in komi=6.5
    #[arg(long, value_name = "NAME=VALUE", value_parser = options::setting, hide_short_help = true)]
    set: Vec<Setting>,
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

/// Those of properties. There are none for `analysis`, which is more than properties.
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
    Ok(sgfkit::changeable(name.to_owned())?)
}

fn stripped(what: &str) -> Result<Names> {
    let names = match what {
        "analysis" => return Ok(Names::new()),
        "comments" => "C N GC",
        "markup" => "AR CR DD LB LN MA SL SQ TR L M VW FG PM BM TE DO IT DM GB GW HO UC V",
        _ => {
            return property_name(what).map(|name| vec![name]).map_err(|error| {
                anyhow!("{error}; there are also `comments`, `markup` and `analysis`")
            });
        }
    };
    Ok(names.split(' ').map(str::to_owned).collect())
}

impl Reshaping {
    pub fn edits(&self) -> Edits {
        let turned = |turns| {
            (0..turns).fold(Symmetry::default(), |so_far, _| so_far.then(Symmetry::ROTATE_90))
        };
        // Every flip is the horizontal one, and then some quarter turns.
        let turns = |mirror| match mirror {
            Mirror::Horizontal => 0,
            Mirror::Antidiagonal => 1,
            Mirror::Vertical => 2,
            Mirror::Diagonal => 3,
        };
        let mirror = self
            .mirror
            .map_or(Symmetry::default(), |mirror| Symmetry::MIRROR.then(turned(turns(mirror))));
        Edits {
            strip: self.strip.concat(),
            strips_analysis: self.strip.iter().any(Names::is_empty),
            set: self.set.clone(),
            symmetry: turned(self.rotate.map_or(0, |turns| turns as u8)).then(mirror),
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
