//! Our own JSON: a whole tree on one line, with nothing lost. `docs/formats.md` describes it.

use std::collections::HashMap;
use std::io::{self, Write as _};

use serde::Serialize;
use serde_json::Value;
use serde_json::ser::Formatter;
use serde_json::value::RawValue;

use super::{Flaws, ImportError, Read, json_split, ogs};
use crate::safe_text::is_hazard;
use crate::sgf::damage::hex;
use crate::sgf::draft::Draft;
use crate::sgf::{MAX_NODES, NodeId, Tree, escape, unescaped_text};

const VERSION: u32 = 1;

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

pub(crate) fn write(draft: &Draft<'_>, path: &str, game: u64, out: &mut Vec<u8>) {
    let _ = write!(out, "{{\"sgfkit\":{VERSION},\"path\":");
    put(path, out);
    let _ = write!(out, ",\"game\":{game},\"nodes\":[");
    let close = |out: &mut Vec<u8>, ending: &[u8]| {
        out.pop_if(|last| *last == b',');
        out.extend_from_slice(ending);
    };
    for ((node, &parent), properties) in (0..).zip(&draft.parents).zip(draft.nodes()) {
        out.push(b'{');
        if node > parent + 1 {
            let _ = write!(out, "\"parent\":{parent},");
        }
        let mut uses = HashMap::new();
        let mut properties = properties.peekable();
        while let Some(values) = properties.next() {
            let name = &*values[0].name;
            let is_alone = uses.is_empty() && properties.peek().is_none();
            match if is_alone {
                1
            } else {
                *uses.entry(name).and_modify(|count| *count += 1).or_insert(1)
            } {
                1 => put(name, out),
                count => put(&format!("{name}#{count}"), out),
            }
            out.extend_from_slice(b":[");
            for item in values {
                put_value(&item.value, out);
                out.push(b',');
            }
            close(out, b"],");
        }
        close(out, b"},");
    }
    close(out, b"]}\n");
}

pub(super) fn read(text: &str, flaws: &mut Flaws) -> Read<Draft<'static>> {
    let text = text
        .trim_matches(|character: char| u8::try_from(character).is_ok_and(json_split::is_filler));
    let members: HashMap<String, &RawValue> = serde_json::from_str(text).map_err(broken)?;
    match members.get("sgfkit").map(|version| version.get()) {
        Some(version) if version.parse() == Ok(f64::from(VERSION)) => {
            let nodes = members
                .get("nodes")
                .and_then(|nodes| serde_json::from_str::<Vec<&RawValue>>(nodes.get()).ok());
            read_nodes(&nodes.unwrap_or_default())
        }
        Some(version) => Err(format!(
            "the record is of version {version:.20}, and this sgfkit reads only {VERSION}"
        )
        .into()),
        None => match parse(members.get("gamedata").map_or(text, |game| game.get()))? {
            game if (game["moves"].is_array() || game["original_sgf"].is_string())
                && game.get("width").is_some() =>
            {
                Ok(ogs::read(&game, flaws)?)
            }
            _ => Err("this JSON is neither an sgfkit record nor an OGS game".into()),
        },
    }
}

fn broken(error: serde_json::Error) -> String {
    format!("the JSON is broken: {error}")
}

/// A parsed value takes far more memory than its text, so a record is parsed a node at a time.
fn parse(text: &str) -> Read<Value> {
    if text.len() > MAX_NODES
        && text.bytes().filter(|byte| b"{[".contains(byte)).count() > MAX_NODES
    {
        return Err(ImportError::TooLarge);
    }
    Ok(serde_json::from_str(text).map_err(broken)?)
}

fn read_nodes(nodes: &[&RawValue]) -> Read<Draft<'static>> {
    if nodes.is_empty() {
        return Err("`nodes` must be a list of one node or more".into());
    }
    if nodes.len() > MAX_NODES {
        return Err(ImportError::TooLarge);
    }
    let mut draft = Draft::default();
    for (index, node) in (0_u32..).zip(nodes) {
        let node = parse(node.get())?;
        let wrong = |what: &str| format!("node {index} {what}");
        let parent = match node.get("parent").filter(|parent| !parent.is_null()) {
            Some(parent) => parent
                .as_u64()
                .filter(|&parent| parent < index.into())
                .ok_or_else(|| wrong("has a parent that does not come before it"))?
                as NodeId,
            None => index.checked_sub(1).unwrap_or(Tree::ROOT),
        };
        draft.add_node(parent, 1);
        for (key, values) in node
            .as_object()
            .ok_or_else(|| wrong("is not an object"))?
            .iter()
            .filter(|(key, _)| *key != "parent")
        {
            let name = key.split('#').next().unwrap_or_default();
            let is_name = name.starts_with(|first: char| first.is_ascii_uppercase())
                && name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
            let values = values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice);
            let values: Option<Vec<_>> = values.iter().map(read_value).collect();
            let values = values.filter(|values| is_name && !values.is_empty());
            draft.add(
                index,
                name.to_owned(),
                values.ok_or_else(|| {
                    wrong(&format!(
                        "has `{key:.20}`, which is not a name in capitals with a list of texts"
                    ))
                })?,
            );
        }
    }
    draft.declare();
    Ok(draft)
}

/// The exact form is used only while it agrees with the text, which a program may have edited.
fn read_value(value: &Value) -> Option<Vec<u8>> {
    let text = value.as_str().or(value["text"].as_str())?;
    let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
    let bytes = value["hex"].as_str().and_then(|hex| hex.as_bytes().chunks(2).map(byte).collect());
    let exact: Option<Vec<u8>> = bytes.or(value["raw"].as_str().map(Vec::from));
    Some(exact.filter(|exact| unescaped_text(exact) == text).unwrap_or_else(|| escape(text)))
}
