//! Our own JSON: a whole tree on one line, with nothing lost. `docs/formats.md` describes it.

use std::collections::HashMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::{Flaws, Read, json_split, ogs, too_large};
use crate::sgf::{GameTree, MAX_NODES, NodeIndex, Tree, escape, unescaped_text};

pub(super) const VERSION: u32 = 1;

pub(super) fn read(text: &str, flaws: &mut Flaws) -> Read<GameTree> {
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
        return Err(too_large());
    }
    Ok(serde_json::from_str(text).map_err(broken)?)
}

fn read_nodes(nodes: &[&RawValue]) -> Read<GameTree> {
    if nodes.is_empty() {
        return Err("`nodes` must be a list of one node or more".into());
    }
    if nodes.len() > MAX_NODES {
        return Err(too_large());
    }
    let mut tree = GameTree::empty();
    for (index, node) in (0_u32..).zip(nodes) {
        let node = parse(node.get())?;
        let wrong = |what: &str| format!("node {index} {what}");
        let parent = match node.get("parent").filter(|parent| !parent.is_null()) {
            Some(parent) => parent
                .as_u64()
                .filter(|&parent| parent < index.into())
                .ok_or_else(|| wrong("has a parent that does not come before it"))?
                as NodeIndex,
            None => index.checked_sub(1).unwrap_or(Tree::ROOT),
        };
        tree.push_node(parent, 1);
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
            tree.push(
                index,
                name,
                values.ok_or_else(|| {
                    wrong(&format!(
                        "has `{key:.20}`, which is not a name in capitals with a list of texts"
                    ))
                })?,
            );
        }
    }
    if tree.view().charset().is_utf8() {
        tree.declare();
    }
    Ok(tree)
}

/// The exact form is used only while it agrees with the text, which a program may have edited.
fn read_value(value: &Value) -> Option<Vec<u8>> {
    let text = value.as_str().or(value["text"].as_str())?;
    let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
    let bytes = value["hex"].as_str().and_then(|hex| hex.as_bytes().chunks(2).map(byte).collect());
    let exact: Option<Vec<u8>> = bytes.or(value["raw"].as_str().map(Vec::from));
    Some(exact.filter(|exact| unescaped_text(exact) == text).unwrap_or_else(|| escape(text)))
}
