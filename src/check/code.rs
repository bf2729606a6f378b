//! Every finding's code, default severity and explanation.

use std::fmt;

use serde::Serialize;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing; nothing is wrong with the game.
    Note,
    /// Probably a mistake, but the game can be trusted.
    Warning,
    /// The record is damaged or breaks the rules.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        })
    }
}

/// A code's default treatment. A quirk is a note so common that text reports only count it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Quirk,
    Note,
    Warning,
    Error,
}

/// What is said of a kind of finding.
pub struct About {
    /// As reports spell it.
    pub name: &'static str,
    level: Level,
    /// One line.
    pub summary: &'static str,
    /// What it means, and what to do.
    pub detail: &'static str,
    /// A record that earns the finding, where one line can show it. A test runs them all.
    pub example: &'static str,
}

macro_rules! codes {
    ($($code:ident $name:literal $level:ident $summary:literal $detail:literal $example:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        /// The kind of a finding.
        pub enum Code { $(#[doc = $summary] $code),* }

        impl Code {
            /// In the order of the manual.
            pub const ALL: &[Code] = &[$(Code::$code),*];
        }

        static ABOUT: &[About] = &[$(About {
            name: $name, level: Level::$level, summary: $summary, detail: $detail, example: $example,
        }),*];
    };
}

impl Code {
    /// Its name and its explanation.
    pub fn about(self) -> &'static About {
        &ABOUT[self as usize]
    }

    /// As reports spell it, such as `ko`.
    pub fn name(self) -> &'static str {
        self.about().name
    }

    /// The code that is spelt so.
    pub fn named(name: &str) -> Option<Code> {
        Code::ALL.iter().copied().find(|code| code.name() == name)
    }

    /// Whether it is a note so common that text reports only count it.
    pub fn is_quirk(self) -> bool {
        self.about().level == Level::Quirk
    }

    /// Its severity, and whether it is a quirk.
    pub fn level_name(self) -> String {
        if self.is_quirk() { "note (quirk)".to_owned() } else { self.severity().to_string() }
    }

    /// Unless a [`Policy`](crate::Policy) says otherwise.
    pub fn severity(self) -> Severity {
        match self.about().level {
            Level::Quirk | Level::Note => Severity::Note,
            Level::Warning => Severity::Warning,
            Level::Error => Severity::Error,
        }
    }
}

codes! {
    Unreadable "unreadable" Error "A file or directory cannot be read"
        "The message gives the system's reason. The exit status is 2, and the other inputs are still read."
        ""
    DamagedArchive "damaged-archive" Error "An archive or a compressed file cannot be unpacked in full"
        "Whatever could be unpacked is read. The last game before the damage may be cut short. An archive that needs a password, lacks a volume or is of another kind, such as RAR, gives nothing."
        ""
    DamagedRecord "damaged-record" Error "A line of a GIB, NGF or UGF record is unreadable, or its end is missing"
        "The other lines are read. A move may be lost."
        ""
    NoGame "no-game" Error "A file holds no game"
        "It is empty, filled with zeros, or some other kind of file."
        ""
    TooLarge "too-large" Error "A game is past a limit"
        "One game may have 64 MiB, 2,000,000 nodes and 50,000,000 points of setup, and archives may be nested 3 deep. The games after it are still read."
        ""
    InternalError "internal-error" Error "sgfkit failed on a game"
        "This is a fault in sgfkit, not in the record. Please report it with the file."
        ""

    Truncated "truncated" Error "A game is cut short inside a property"
        "Everything before the cut is read. Look for a complete copy."
        "(;B[pd];W[d"
    UnclosedGame "unclosed-game" Error "A game lacks its closing parenthesis"
        "All its nodes are read, but more may once have followed."
        "(;B[pd];W[dd]"
    UnclearEnd "unclear-end" Error "It cannot be told where an unclosed game ends"
        "The trees after it may be its variations or other games. The likelier reading is taken, and `fix` leaves the game as it is. Put its `)` in by hand."
        ""
    KnownDamage "known-damage" Warning "A game was damaged before it was repaired or converted"
        "`XO` says that it was cut short, or keeps text that could not be read. The game still counts as `damaged`; `convert --strip XO` removes the mark."
        "(;XO[cut:W[d];B[pd])"
    MissingOpenParen "missing-open-paren" Error "A game lacks its opening parenthesis"
        "It is read as if the `(` were there. Most programs refuse such a file."
        ";GM[1];B[pd])"
    MissingBracket "missing-bracket" Error "A value lacks its closing bracket"
        "The value is taken to end where the next node starts."
        "(;GM[1];B[pd;W[dd])"
    SgfOutsideGame "sgf-outside-game" Error "Moves or properties stand outside any game"
        "Directly after a surplus `)` they are not read. Elsewhere they are read as a game of their own that has lost its start, which `fix` leaves as it is."
        "(;GM[1];B[pd]);W[dd])"
    StrayText "stray-text" Error "Text stands between properties"
        "It is not read, and may be what is left of a move."
        "(;GM[1];B[pd];Wdd];B[pp])"
    ValueWithoutName "value-without-name" Error "A value belongs to no property"
        "It is not read, and may be what is left of a move."
        "(;GM[1];B[pd];[dd])"
    TextOutsideGame "text-outside-game" Note "Text stands before or after a game"
        "Mail headers and the like are passed over."
        "Subject: a game (;GM[1];B[pd])"
    MissingSemicolon "missing-semicolon" Warning "A node lacks its semicolon"
        "A property directly after a parenthesis starts a new node. Cyberoro writes its root so."
        "(GM[1];B[pd])"
    DoubledParen "doubled-paren" Warning "Two opening parentheses have no node between them"
        "The spare one is passed over."
        "(;GM[1]((;B[pd])))"
    EmptyVariation "empty-variation" Warning "A variation has no node"
        "It is passed over."
        "(;GM[1];B[pd]())"
    NodeAfterVariation "node-after-variation" Warning "A node follows a variation without its own parentheses"
        "It is read as one more variation, although its author may have meant the main line."
        "(;GM[1](;B[pd]);B[dd])"
    NulByte "nul-byte" Warning "A record holds NUL bytes"
        "Between properties they are passed over. Many programs stop reading at one."
        ""
    MissingValue "missing-value" Warning "A property has no value"
        "It is passed over."
        "(;GM[1]KM;B[pd])"
    UnescapedBracket "unescaped-bracket" Warning "A closing bracket inside text is not escaped"
        "It is read as text, because no SGF follows it and a spare `]` does. Write `\\]`."
        "(;PB[Shusaku [4d]];B[pd])"
    LongName "long-name" Warning "A property's name has more than 100 letters"
        "It is kept as an unknown property, but is more likely a piece of stray text."
        ""
    LowercaseName "lowercase-name" Quirk "A property's name has small letters"
        "They are dropped, as before FF[4]: `PlayerBlack` is `PB`."
        "(;FF[4]PlayerBlack[Shusaku])"
    UnknownProperty "unknown-property" Quirk "A property is not in the standard"
        "Private properties are legal, and are kept."
        "(;GM[1]JD[Koka 3])"
    ObsoleteProperty "obsolete-property" Quirk "A property has been replaced by another"
        "`L` is now `LB`, `M` is `MA` or `TR`, and `KI` (twice the komi) is `KM`."
        "(;GM[1]KI[11])"
    VersionMismatch "version-mismatch" Quirk "A record uses what its declared FF lacks"
        "Empty passes, compressed point lists, rectangles, boards over 19 and several properties came with FF[4]. They are read in any version."
        "(;FF[3];B[])"
    UnknownVersion "unknown-version" Warning "FF is not 1, 2, 3 or 4"
        "The record is read as FF[4]."
        "(;FF[5])"
    NotGo "not-go" Error "A record is of another game"
        "GM is not 1, so only the syntax is checked."
        "(;GM[2])"
    BadSize "bad-size" Error "SZ is not a board size"
        "A side has 1 to 52 lines. Without a board, only the syntax is checked."
        "(;SZ[60])"
    SquareAsRectangle "square-as-rectangle" Quirk "A square board is written as a rectangle"
        "A square takes one number."
        "(;SZ[19:19])"

    BadValue "bad-value" Warning "A value does not have its property's form"
        "Where the meaning is plain it is still read; otherwise it is passed over."
        "(;GM[1];B[pd]MN[first])"
    EmptyValue "empty-value" Quirk "A property is empty"
        "It is taken as absent."
        "(;GM[1]KM[])"
    TooManyValues "too-many-values" Warning "A property has several values but takes one"
        "The first is used. In a move this is an error, as a move may be lost; but a move with three points or more, or beside setup or in the root, is read as setup."
        "(;GM[1]PB[Shusaku][Gennan])"
    BadPoint "bad-point" Warning "A point in a list is unreadable or off the board"
        "It is passed over. In setup this is an error, as the position is then wrong."
        "(;SZ[9]TR[pd])"
    BadRectangle "bad-rectangle" Warning "A compressed point list has swapped corners or a single point"
        "The rectangle between the two corners is used."
        "(;GM[1]AB[cc:aa])"
    RepeatedPoint "repeated-point" Warning "A node names a point twice"
        "A point may have one setup stone, one mark, one label and one owner. The last one is used."
        "(;GM[1]AB[aa]AW[aa])"
    RepeatedProperty "repeated-property" Quirk "A node has a property twice, harmlessly"
        "The values are equal, or can be joined."
        "(;KM[6.5]KM[6.5])"
    ConflictingValues "conflicting-values" Warning "A node has a property twice, with different values"
        "The first that is not empty is used."
        "(;RE[B+4.5]RE[B+1.5])"
    ConflictingAnnotations "conflicting-annotations" Warning "A node judges its move or position in two ways"
        "A node takes one of BM, TE, DO and IT, and one of DM, GB, GW and UC."
        "(;GM[1];B[pd]TE[1]BM[1])"
    AnnotationWithoutMove "annotation-without-move" Warning "A node judges a move but has none"
        "KO, BM, TE, DO and IT belong with a move."
        "(;GM[1];BM[1])"
    MoveInRoot "move-in-root" Quirk "The root node has a move"
        "It is move 1."
        "(;GM[1]B[pd])"
    SetupWithMove "setup-with-move" Warning "A node has both setup and a move"
        "The setup is applied first."
        "(;GM[1];AB[dd]W[pd])"
    TwoMovesInNode "two-moves-in-node" Warning "A node has more than one move"
        "They are played in the order written. Other programs drop one of them."
        "(;GM[1];B[pd]W[dd])"
    MisplacedRootProperty "misplaced-root-property" Warning "A root property stands in a later node"
        "It has no effect there, except for SZ in the second node."
        "(;GM[1];B[pd];W[dd]SZ[9])"
    SecondGameInfo "second-game-info" Warning "Game information is spread over several nodes of a line"
        "It is all read, and the first value of each property is used."
        "(;PB[Shusaku];B[pd]RE[B+R])"

    SeveralGames "several-games" Quirk "A file holds more than one game"
        "That is legal, but many programs read only the first."
        ""
    MixedCollection "mixed-collection" Quirk "The games of a file differ in FF, GM or CA"
        "Each is read by its own header. Some programs apply the first to all."
        ""
    DamagedText "damaged-text" Quirk "Some text cannot be decoded"
        "Each damaged character is shown as U+FFFD. Moves and numbers are not affected."
        ""
    UnknownCharset "unknown-charset" Warning "CA names no known charset"
        "The charset is worked out from the text."
        "(;CA[Klingon])"
    WrongCharset "wrong-charset" Note "The text is not in the charset that CA names"
        "The text is believed rather than CA."
        "(;CA[GB2312]PB[秀策])"
    UndeclaredCharset "undeclared-charset" Quirk "The text is UTF-8, but CA does not say so"
        "Programs that follow the standard will read it as Latin-1."
        "(;GM[1]PB[秀策])"
    GuessedCharset "guessed-charset" Note "The charset is a guess"
        "Short texts are valid in several charsets. If names look wrong, give --encoding."
        ""
    MixedCharsets "mixed-charsets" Note "One game has text in two charsets"
        "Each value is decoded on its own."
        ""

    NonstandardValue "nonstandard-value" Quirk "DT, RE, KM, HA, TM or RU is not spelt as the standard asks"
        "Common spellings are understood, and the message gives the reading."
        "(;TM[5h])"
    UnreadableValue "unreadable-value" Warning "KM is not a number, or HA is a number but no count of stones"
        "It is taken as not recorded."
        "(;KM[some])"
    ImpossibleDate "impossible-date" Warning "DT names a day that does not exist"
        "A swapped day and month or a lunar date is the usual cause."
        "(;DT[2023-02-30])"
    ImpossibleMargin "impossible-margin" Warning "No count gives this margin with this komi"
        "The board gives whole points, so margin and komi must have the same fraction."
        "(;KM[6.5]RE[B+3])"
    ResultMismatch "result-mismatch" Error "No count of the board reaches the margin in RE"
        "Only with --results. The result, the komi, the rules or the moves are wrong, and the message names the slips that give exactly the recorded margin. A near miss is a note, and so is a difference for which an assumed komi or rule set may be to blame."
        "(;SZ[7]RU[Japanese]KM[0.5]RE[B+7.5]AB[ca:cg]AW[da:dg];B[];W[]TB[aa:bg]TW[ea:gg])"
    MissingRequired "missing-required" Error "A game lacks a property that --require names"
        "An empty value counts as none, and so does a komi that cannot be read or that a server did not record."
        ""
    MissingKomi "missing-komi" Quirk "The margin shows that there was a komi, but none is recorded"
        "A count then takes the komi that the result implies, and is doubtful. --default-komi supplies one."
        "(;RE[B+3.5])"
    HandicapMismatch "handicap-mismatch" Warning "HA does not match the stones set up"
        "HA places no stones; AB does. Handicap compensation follows HA."
        "(;HA[3]AB[dp][pd];W[dd])"
    UnexpectedSetup "unexpected-setup" Warning "The board or the starting stones do not fit the rule set"
        "The historical rule sets have starting stones, and two have a board size. The moves are judged all the same."
        "(;RU[Sunjang];B[pd])"
    FreeHandicap "free-handicap" Quirk "Handicap stones are not on the points that the rule set fixes"
        "Many servers allow free placement under any rules."
        "(;RU[Japanese]HA[2]AB[aa][bb];W[pd])"
    ImpliedHandicap "implied-handicap" Note "Handicap stones are not written, and are supplied"
        "HA is 2 or more, there is no setup and White moves first. The stones go on the usual points."
        "(;HA[2];W[dd])"

    Occupied "occupied" Error "A move is on an occupied point"
        "Nearly always a recording error, here or earlier. The stone is replaced and the game goes on."
        "(;SZ[9];B[ee];W[ee])"
    OffBoard "off-board" Error "A move is not on the board"
        "Its value is no point, or lies outside SZ. It counts as a move and changes nothing."
        "(;SZ[9];B[pd])"
    Suicide "suicide" Error "A move leaves its own stones without liberties"
        "New Zealand rules allow it; Ing and Tromp-Taylor rules allow it for two stones or more. The stones come off and the game goes on."
        "(;SZ[9]AW[ab][ba];B[aa])"
    Ko "ko" Error "A move retakes a ko at once"
        "Every rule set forbids it. A pair of moves missing from the record is the usual cause."
        "(;SZ[9]AB[ab][ba]AW[bb][ca];W[aa];B[ba])"
    Superko "superko" Error "A move repeats an earlier position"
        "Chinese, AGA, New Zealand and Tromp-Taylor rules forbid it. It is a warning in a game recorded as void, and a note when the rule set is only assumed."
        "(;SZ[9]RU[AGA]AB[ab][ba]AW[bb][ca];W[aa];B[];W[];B[ba])"
    ForfeitMove "forfeit-move" Warning "The last move is illegal, and lost the game by forfeit"
        "The record is faithful, so this is no error, but the game is not legal."
        "(;SZ[9]RE[W+F]AB[ab][ba]AW[bb][ca];W[aa];B[ba])"
    LongCycle "long-cycle" Note "A position comes round again, legally"
        "Under Japanese and Korean rules the game may end without result. Under Ing rules a referee must say who has to vary."
        "(;SZ[9]AB[ab][ba]AW[bb][ca];W[aa];B[];W[];B[ba])"
    VacatedPoint "vacated-point" Error "A move is on a point just emptied"
        "Tibetan Go forbids it for one turn, even in a snapback."
        "(;SZ[5]RU[Tibetan]AB[ac][bc][cd][ce]AW[ad][bd];B[ae];W[be];B[ae])"
    ForbiddenPass "forbidden-pass" Error "A player passes although the rule set forbids it"
        "Only with the rule field `passes` set to false."
        ""
    OutOfStones "out-of-stones" Error "A player has no stone left to play"
        "Only with the rule field `stone-supply` set. Setup stones count, and captured stones are not returned."
        ""
    OutOfTurn "out-of-turn" Warning "A player moves twice, or against PL"
        "A dropped pass and a lost move look alike. In a variation this is a note."
        "(;GM[1];B[pd];B[dd])"
    NonstandardPass "nonstandard-pass" Warning "A pass is not written as the standard asks"
        "A pass is `[]`, or `[tt]` on boards up to 19x19."
        "(;GM[1];B[pass])"
    RedundantSetup "redundant-setup" Quirk "Setup changes nothing on a point"
        "It is harmless."
        "(;GM[1]AE[aa])"
    LateSetup "late-setup" Note "The main line has setup after its first move"
        "The position then no longer follows from the moves."
        "(;GM[1];B[pd];AW[dd])"
    SmotheredSetup "smothered-setup" Warning "Setup leaves stones without liberties"
        "Setup captures nothing, so they stay."
        "(;GM[1]AB[aa]AW[ab][ba])"
}
