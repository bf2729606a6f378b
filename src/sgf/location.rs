/// A line and a column, both from 1. Columns count characters, taking the text as UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub line: u64,
    pub column: u64,
}

impl Location {
    pub const START: Location = Location { line: 1, column: 1 };

    /// Where we are after reading `text` from here.
    #[must_use]
    pub fn after(self, text: &[u8]) -> Location {
        let characters = |text: &[u8]| text.iter().filter(|&&b| b & 0xC0 != 0x80).count() as u64;
        match memchr::memrchr(b'\n', text) {
            Some(last) => Location {
                line: self.line + memchr::memchr_iter(b'\n', text).count() as u64,
                column: 1 + characters(&text[last + 1..]),
            },
            None => {
                let text = crate::text::without_bom(text);
                Location { line: self.line, column: self.column + characters(text) }
            }
        }
    }
}
