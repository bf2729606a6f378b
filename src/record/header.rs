//! Game information as typed values.

use super::{Date, DateReading, Game, Outcome, Rank};
use crate::Error;
use crate::go::{Points, Rules, Size};
use crate::sgf::Id;

/// The game information of the main line, read through any dialect. `None` is absent or not
/// understood; [`Game::property`] has the text as written.
///
/// ```
/// use sgfkit::Rank;
///
/// let text = "(;AP[foxwq]BR[P9段]KM[650]DT[2017.06.22]RE[黑中盘胜])";
/// let header = sgfkit::games(text.as_bytes()).next().unwrap()?.header()?;
/// assert_eq!(header.black_rank, Some(Rank::Professional(9)));
/// assert_eq!(header.komi.unwrap().to_string(), "6.5");
/// assert_eq!(header.result.unwrap().to_string(), "B+R");
/// # Ok::<(), sgfkit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// `SZ`, or 19x19.
    pub size: Size,
    /// `PB`.
    pub black: Option<String>,
    /// `BR`.
    pub black_rank: Option<Rank>,
    /// `PW`.
    pub white: Option<String>,
    /// `WR`.
    pub white_rank: Option<Rank>,
    /// The first day of `DT`.
    pub date: Option<Date>,
    /// `RE`, with any margin in points.
    pub result: Option<Outcome>,
    /// `KM`, in points.
    pub komi: Option<Points>,
    /// Stones; 0 in an even game.
    pub handicap: u32,
    /// `RU`.
    pub rules: Option<Rules>,
    /// `EV`.
    pub event: Option<String>,
    /// `RO`.
    pub round: Option<String>,
    /// `PC`.
    pub place: Option<String>,
}

impl Game<'_> {
    /// Who played, when, on what terms and with what result.
    pub fn header(&self) -> Result<Header, Error> {
        let record = self.record()?;
        let text = |id| record.info_text(id).map(String::from);
        let rank = |id| Rank::read(&record.info_text(id)?);
        Ok(Header {
            size: record.size,
            black: text(Id::PB),
            black_rank: rank(Id::BR),
            white: text(Id::PW),
            white_rank: rank(Id::WR),
            date: record.date().and_then(DateReading::first),
            result: record.outcome(),
            komi: record.komi().recorded,
            handicap: record.handicap,
            rules: record.recorded_rules().map(std::borrow::Cow::into_owned),
            event: text(Id::EV),
            round: text(Id::RO),
            place: text(Id::PC),
        })
    }
}
