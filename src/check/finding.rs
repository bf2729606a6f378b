//! Collects a game's findings under the user's choice of severities.

use super::{Code, Severity};
use crate::go::{Color, Point, Position};
use crate::sgf::Span;

/// Findings kept for one game; the rest are only counted.
pub(crate) const SHOWN: usize = 100;

/// Something wrong or unusual in a record.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name, such as `ko`.
    pub code: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// One line for people. It may quote the record, control characters included.
    pub message: String,
    /// From 1, in the file or in the text given to [`games`](crate::games).
    pub line: u64,
    /// From 1, in characters.
    pub column: u64,
    /// The move concerned, from 1.
    #[serde(rename = "move")]
    pub move_number: Option<u32>,
    /// The first line of the tree that has that move; 0 is the main line.
    pub variation: Option<u32>,
    #[serde(skip)]
    pub(crate) span: Span,
    #[serde(skip)]
    pub(crate) scene: Option<Box<Scene>>,
}

impl Finding {
    /// It gets its line and column later, unless it comes from a line of another format.
    pub(super) fn new(code: Code, severity: Severity, span: Span, message: String) -> Finding {
        let (line, column, move_number, variation, scene) = Default::default();
        Finding {
            code: code.name(),
            severity,
            message,
            line,
            column,
            move_number,
            variation,
            span,
            scene,
        }
    }
}

/// The board as it stood when an illegal move was made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Scene {
    pub position: Position,
    pub color: Color,
    pub point: Point,
    /// The opponent's last stone.
    pub previous: Option<Point>,
    /// The move whose position comes back, and its stone if it had one.
    pub repeats: Option<(u32, Option<(Color, Point)>)>,
}

/// Which findings matter, and how much is kept of them.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// These are dropped.
    pub allowed: Vec<Code>,
    /// These become errors.
    pub denied: Vec<Code>,
    /// Warnings become errors.
    pub strict: bool,
    /// Count the quirks without describing them.
    pub hide_quirks: bool,
    /// Keep the board of each illegal move, for a report to draw.
    pub with_scenes: bool,
    /// However many a game has.
    pub keeps_all: bool,
}

impl Policy {
    fn room(&self) -> usize {
        if self.keeps_all { usize::MAX } else { SHOWN }
    }

    /// `None` if the code is allowed.
    pub(crate) fn severity(&self, code: Code, usual: Severity) -> Option<Severity> {
        if self.denied.contains(&code) {
            Some(Severity::Error)
        } else if self.allowed.contains(&code) {
            None
        } else if self.strict && usual == Severity::Warning {
            Some(Severity::Error)
        } else {
            Some(usual)
        }
    }
}

pub(crate) struct Findings<'p> {
    policy: &'p Policy,
    kept: Vec<Finding>,
    kept_by_severity: [usize; 3],
    /// How many there are of each code and severity, kept or not.
    counts: Vec<(Code, Severity, u64)>,
    dropped: usize,
}

impl<'p> Findings<'p> {
    pub fn new(policy: &'p Policy) -> Self {
        Findings {
            policy,
            kept: Vec::new(),
            kept_by_severity: [0; 3],
            counts: Vec::new(),
            dropped: 0,
        }
    }

    pub fn wants_scenes(&self) -> bool {
        self.policy.with_scenes
    }

    pub fn add(&mut self, code: Code, span: Span, message: impl FnOnce() -> String) {
        self.add_as(code, code.severity(), span, message);
    }

    /// Returns the finding if it was kept, so that the caller can say more.
    #[inline(never)]
    pub fn add_as(
        &mut self,
        code: Code,
        usual: Severity,
        span: Span,
        message: impl FnOnce() -> String,
    ) -> Option<&mut Finding> {
        let severity = self.admit(code, usual)?;
        self.kept.push(Finding::new(code, severity, span, message()));
        self.kept.last_mut()
    }

    fn admit(&mut self, code: Code, usual: Severity) -> Option<Severity> {
        let severity = self.policy.severity(code, usual)?;
        match self.counts.iter_mut().find(|count| (count.0, count.1) == (code, severity)) {
            Some(count) => count.2 += 1,
            None => self.counts.push((code, severity, 1)),
        }
        if self.policy.hide_quirks && code.is_quirk() && severity == Severity::Note {
            return None;
        }
        // Each severity has its own room, so that a flood of notes cannot hide an error.
        let kept = &mut self.kept_by_severity[severity as usize];
        *kept += 1;
        self.dropped += usize::from(*kept > self.policy.room());
        (*kept <= self.policy.room()).then_some(severity)
    }

    pub fn has_errors(&self) -> bool {
        self.counts.iter().any(|count| count.1 == Severity::Error)
    }

    /// The most severe findings in the order of the text, how many more there are, and the
    /// number of each code and severity.
    pub fn finish(mut self) -> (Vec<Finding>, usize, Vec<(Code, Severity, u64)>) {
        let surplus = self.kept.len().saturating_sub(self.policy.room());
        if surplus > 0 {
            self.kept.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
            self.kept.truncate(SHOWN);
        }
        self.kept.sort_by_key(|finding| finding.span.start);
        (self.kept, self.dropped + surplus, self.counts)
    }
}
