//! Writes JSON: any report, and a whole tree as one of our records.

use std::collections::BTreeMap;
use std::io::{self, Write as _};

use serde::Serialize;
use serde_json::ser::Formatter;

use super::json::VERSION;
use crate::sgf::damage::hex;
use crate::sgf::{Tree, escape, unescaped_text};
use crate::text::safe::is_hazard;

/// JSON may carry C1 controls bare, but terminals act on them.
struct TerminalSafe;

impl Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + io::Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        if !text.bytes().all(|byte| byte < 0x7F) {
            for (at, hazard) in text.char_indices().filter(|&(_, character)| is_hazard(character)) {
                write!(out, "{}\\u{:04x}", &text[written..at], u32::from(hazard))?;
                written = at + hazard.len_utf8();
            }
        }
        out.write_all(&text.as_bytes()[written..])
    }
}

/// Writes any value as JSON that is safe to show on a terminal.
pub(crate) fn put(value: &(impl Serialize + ?Sized), out: &mut Vec<u8>) {
    let written = value.serialize(&mut serde_json::Serializer::with_formatter(out, TerminalSafe));
    written.expect("plain data can always be written to memory");
}

/// A value that its text alone would not bring back.
#[derive(Serialize)]
struct Exact<'a> {
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    raw: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hex: Option<String>,
}

fn put_value(value: &[u8], out: &mut Vec<u8>) {
    match str::from_utf8(value) {
        Ok(plain) if !value.contains(&b'\\') => put(plain, out),
        raw => {
            let text = unescaped_text(value);
            if escape(&text) == value {
                return put(&text, out);
            }
            put(&Exact { text: &text, raw: raw.ok(), hex: raw.is_err().then(|| hex(value)) }, out);
        }
    }
}

pub(crate) fn write(tree: Tree<'_>, path: &str, game: u64, out: &mut Vec<u8>) {
    out.reserve(tree.source().len() + 8 * tree.nodes().len() + 256);
    let _ = write!(out, "{{\"sgfkit\":{VERSION},\"path\":");
    put(path, out);
    let _ = write!(out, ",\"game\":{game},\"nodes\":[");
    let close = |out: &mut Vec<u8>, ending: &[u8]| {
        out.pop_if(|last| *last == b',');
        out.extend_from_slice(ending);
    };
    for node in tree.all_nodes() {
        let parent = tree.parent(node).unwrap_or(Tree::ROOT);
        out.push(b'{');
        if node > parent + 1 {
            let _ = write!(out, "\"parent\":{parent},");
        }
        if let Some(&[_, color, _, x, y, _]) = tree.bare_move(node) {
            out.extend_from_slice(&[
                b'"', color, b'"', b':', b'[', b'"', x, y, b'"', b']', b'}', b',',
            ]);
            continue;
        }
        let mut uses = BTreeMap::new();
        let mut properties = tree.properties(node).peekable();
        while let Some(property) = properties.next() {
            let name = property.name();
            let is_alone = uses.is_empty() && properties.peek().is_none();
            match if is_alone {
                1
            } else {
                *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1)
            } {
                1 => put(&name, out),
                count => put(&format!("{name}#{count}"), out),
            }
            out.extend_from_slice(b":[");
            for value in property.raw_values() {
                put_value(&tree.charset().escaped_bytewise(value), out);
                out.push(b',');
            }
            close(out, b"],");
        }
        close(out, b"},");
    }
    close(out, b"]}\n");
}
