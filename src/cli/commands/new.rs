use anyhow::{Result, anyhow};
use clap::ValueEnum;
use sgfkit::{
    Handicap, HandicapLayout, KomiChoice, NewGame, Placing, Points, RuleChange, Rules, Size,
};

use crate::cli::advice;
use crate::cli::options::{self, Global};
use crate::cli::output::{self, OneFile};
use crate::cli::page::Status;

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit new --size 13 --handicap 4 -o game.sgf
  sgfkit new --rules chinese --stones D4,Q16,R4
  sgfkit new --rules sunjang --handicap 1.5 --stones G7,N13")]
pub struct Args {
    /// The rule set: a name or a TOML file
    #[arg(long, default_value = "japanese", value_parser = options::rule_set)]
    rules: Rules,
    /// Change one field of the rule set, as in ko=positional
    #[arg(long = "rule", value_name = "FIELD=VALUE")]
    changes: Vec<RuleChange>,
    /// Lines a side, or COLUMNSxROWS [default: 19, or the rule set's]
    #[arg(long, value_parser = options::size)]
    size: Option<Size>,
    /// Handicap stones: 2 to 9, 13, 17 or 21 on fixed points; 0.5, 1.5 and so on in Sunjang
    #[arg(long, value_name = "N", value_parser = handicap)]
    handicap: Option<Handicap>,
    /// Where the handicap stones go [default: by the rule set's custom]
    #[arg(long, conflicts_with = "stones")]
    layout: Option<LayoutChoice>,
    /// Put the handicap stones on these points
    #[arg(long, value_name = "POINTS", value_delimiter = ',')]
    stones: Vec<String>,
    /// The komi in points [default: the rule set's]
    #[arg(long, value_parser = options::komi, allow_negative_numbers = true)]
    komi: Option<KomiChoice>,
    /// Black's name
    #[arg(long, value_name = "NAME")]
    black: Option<String>,
    /// White's name
    #[arg(long, value_name = "NAME")]
    white: Option<String>,
    #[command(flatten)]
    output: OneFile,
}

#[derive(Clone, Copy, ValueEnum)]
enum LayoutChoice {
    /// The third stone at the lower right
    Traditional,
    /// The third stone at the upper left
    Gtp,
    /// Three stones on a diagonal
    OldChinese,
    /// None are placed; Black plays them as moves
    Free,
}

fn handicap(text: &str) -> Result<Handicap> {
    let amount = Points::parse(text)
        .map(Points::hundredths)
        .filter(|amount| *amount >= 0 && amount % 50 == 0);
    let amount =
        amount.ok_or_else(|| anyhow!("give a number of stones, such as 4, or 1.5 in Sunjang"))?;
    Ok(Handicap { stones: ((amount + 50) / 100) as u32, less_half: amount % 100 == 50 })
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let mut rules = args.rules.clone();
    args.changes.iter().for_each(|change| rules.apply(change));
    let usual = NewGame::under(rules);
    let size = args.size.unwrap_or(usual.size);
    let point = |name: &String| {
        size.point(name.trim()).ok_or_else(|| anyhow!("`{name}` is not a point of a {size} board"))
    };
    let placing = match args.layout {
        _ if !args.stones.is_empty() => {
            Placing::At(args.stones.iter().map(point).collect::<Result<_>>()?)
        }
        Some(LayoutChoice::Free) => Placing::Free,
        Some(LayoutChoice::Gtp) => Placing::Fixed(HandicapLayout::Gtp),
        Some(LayoutChoice::OldChinese) => Placing::Fixed(HandicapLayout::OldChinese),
        Some(LayoutChoice::Traditional) => Placing::Fixed(HandicapLayout::Traditional),
        None => usual.placing,
    };
    let handicap =
        args.handicap.unwrap_or(Handicap { stones: args.stones.len() as u32, less_half: false });
    let players = [args.black.clone(), args.white.clone()];
    let game = NewGame { rules: usual.rules, size, handicap, placing, komi: args.komi, players };
    let text = game.write().map_err(|error| anyhow!(advice::on_start(&error)))?;
    output::write_whole(args.output.output("sgf"), text, global)
}
