//! Adds to what the library says the flag that is to blame, or that would help.

use crate::Error;
use crate::check::Code;
use crate::formats::Loss;
use crate::ops::Finding;
use crate::record::start;

/// `point_option` is the option of this command that names points.
pub fn on_error(error: &Error, point_option: &str) -> String {
    match error {
        Error::NoSuchPoint(name, size) if point_option == "--region" => {
            format!("--region names `{name}`, which is not a point of this {size} board")
        }
        Error::NoSuchPoint(name, _) => {
            format!("{point_option} names `{name}`, which is not a point of this board")
        }
        Error::NoStone(name) => {
            format!("{point_option} names {name}, where there is no stone at the end of the game")
        }
        Error::PictureTooLarge => {
            format!("{error}; use --out-dir, fewer figures or a smaller --scale")
        }
        Error::TooManyFigures(_) => format!("{error}; choose some with --moves or --variation"),
        Error::EngineTimeout(_) => format!("{error}; --engine-timeout allows more"),
        _ => error.to_string(),
    }
}

pub fn on_findings(findings: &mut [Finding]) {
    for finding in findings.iter_mut().filter(|finding| finding.code == Code::GuessedCharset.name())
    {
        finding.message += "; --encoding overrides it";
    }
}

pub fn on_loss(loss: Loss) -> String {
    loss.describe()
        + match loss {
            Loss::DamagedTextKept => " (see --replace-damaged)",
            Loss::GuessedCharset => " (see --encoding)",
            _ => "",
        }
}

pub fn on_start(error: &start::Error) -> String {
    use start::Error::*;
    match error {
        HalfStone => format!("{error}; give --rules sunjang"),
        SunjangPoints(stones) => format!("{error}; name {stones} with --stones"),
        NoFixedPoints(..) => format!("{error}; name them with --stones, or give --layout free"),
        WrongCount { stones, wanted, named } => {
            format!("a handicap of {stones} takes {wanted} points, but --stones names {named}")
        }
        _ => error.to_string(),
    }
}
