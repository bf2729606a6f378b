//! Adds to what the library says the flag that is to blame, or that would help.

use sgfkit::report::path_name;
use sgfkit::{Code, Error, Finding, Hindrance, Loss, NewGameError, WriteCause, WriteError};

use super::system::TEMPORARY;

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
        Error::GuessedCharset => format!("{error}; --encoding names the charset"),
        Error::EngineTimeout(_) => format!("{error}; --engine-timeout allows more"),
        Error::TooManyBoards(_) => format!("{error}; give --boards a larger number"),
        Error::NotPlain => format!("{error}; use --out-dir"),
        Error::NoReview(_) => format!("{error}; `sgfkit review --katago MODEL` makes one"),
        Error::Temporary(_) => format!("{error}; {TEMPORARY} moves it"),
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
            Loss::GuessedCharset => " (--encoding names it)",
            _ => "",
        }
}

pub fn on_start(error: &NewGameError) -> String {
    use NewGameError::*;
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

pub fn on_hindrance(hindrance: Hindrance) -> &'static str {
    match hindrance {
        Hindrance::SetApart(why) => why.describe(),
        Hindrance::Unfinished => "the game is unfinished",
        Hindrance::StonesInDoubt => {
            "stones are in doubt; say which are dead with --dead +POINT and --alive"
        }
        Hindrance::NoKomi => "the komi is not recorded; give --komi or --default-komi",
        Hindrance::Doubtful => "the count is doubtful; --from-result or --katago may settle it",
        Hindrance::NearMiss => {
            "the count misses the recorded margin, and cannot show it to be wrong; --from-result follows it"
        }
    }
}

pub fn on_writing(error: &WriteError) -> String {
    let advice = match &error.cause {
        WriteCause::OnePicture => {
            return "a picture holds one game; --out-dir draws them all, and --game picks one"
                .to_owned();
        }
        WriteCause::Temporary(_) => &format!("; {TEMPORARY} moves it"),
        WriteCause::OtherForm(_) => {
            "; `sgfkit convert` and `sgfkit render` write other forms, and a report is saved with `> FILE`"
        }
        WriteCause::Exists => "; --force replaces it",
        WriteCause::NotPlain => "; use -o or --out-dir",
        WriteCause::Changed => "; run the command again",
        _ => "",
    };
    format!("{}: {error}{advice}", path_name(&error.path))
}

/// For a failure that ends the run.
pub fn on_failure(error: &anyhow::Error) -> String {
    match (error.downcast_ref::<WriteError>(), error.downcast_ref()) {
        (Some(error @ WriteError { cause: WriteCause::NotRestored(_), .. }), _) => {
            on_writing(error)
        }
        (Some(error), _) => on_writing(error) + "\nNo file was written.",
        (_, Some(error @ Error::Temporary(_))) => on_error(error, ""),
        _ => format!("{error:#}"),
    }
}
