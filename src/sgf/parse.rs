//! Builds the outline of one game from the elements of the grammar, recovering from every fault.

use std::collections::BTreeSet;

use encoding_rs::Encoding;

use super::charset::Charset;
use super::grammar::{self, Element, LeadBytes, skip_space};
use super::tree::{Node, Value};
use super::{
    Fault, FaultKind, Id, MAX_GAME_BYTES, MAX_NODES, NodeIndex, Outline, Property, Refusal, Span,
    Tree, lookahead, spec, value,
};

/// Garbage must not cost more memory than the text itself.
const FAULTS_KEPT_OF_A_KIND: u16 = 1000;

impl Outline {
    /// Parses one game, as cut by the splitter. `given` overrides the search for its charset.
    pub fn parse<'a>(
        &'a mut self,
        source: &'a [u8],
        given: Option<&'static Encoding>,
    ) -> Result<Tree<'a>, Refusal> {
        self.scan(source, LeadBytes::None)?;
        self.charset = Charset::detect(Tree::new(source, self), given);
        let leads = self.charset.lead_bytes();
        if leads != LeadBytes::None {
            // Most writers escape characters, but some escape bytes. The cleaner reading wins.
            let by_bytes = self.blemishes(source);
            self.charset.escapes_characters = true;
            self.scan(source, leads)?;
            if self.blemishes(source) > by_bytes {
                self.charset.escapes_characters = false;
                self.scan(source, LeadBytes::None)?;
            }
        }
        Ok(Tree::new(source, self))
    }

    /// The wrong reading can also run on past a `]` without a fault, and then finds fewer values.
    fn blemishes(&self, source: &[u8]) -> (usize, std::cmp::Reverse<usize>) {
        let faults = self.faults.len() + Tree::new(source, self).undecodable_values().count();
        (faults, std::cmp::Reverse(self.values.len() + self.nodes.len()))
    }

    fn scan(&mut self, source: &[u8], leads: LeadBytes) -> Result<(), Refusal> {
        if source.len() > MAX_GAME_BYTES {
            return Err(Refusal::TooManyBytes);
        }
        self.nodes.count = 0;
        self.values.clear();
        self.detailed.clear();
        self.ids = Default::default();
        self.faults.clear();
        self.open_parens.clear();
        self.lines.clear();
        self.main_line_len = NodeIndex::MAX;
        let fault_counts = [0; FaultKind::COUNT];
        let (tip, in_node, has_move_lists) = (Tree::ROOT, false, false);
        let mut builder =
            Builder { source, leads, outline: self, tip, in_node, has_move_lists, fault_counts };
        builder.game()?;
        if builder.has_move_lists {
            builder.setup_written_as_moves();
        }
        self.main_line_len = self.main_line_len.min(self.nodes.len() as NodeIndex);
        Ok(())
    }
}

struct Builder<'a> {
    source: &'a [u8],
    leads: LeadBytes,
    outline: &'a mut Outline,
    /// The parent of the next node.
    tip: NodeIndex,
    /// False after a parenthesis, where a property would have no node.
    in_node: bool,
    /// Whether some move has more than one value.
    has_move_lists: bool,
    fault_counts: [u16; FaultKind::COUNT],
}

impl<'a> Builder<'a> {
    fn game(&mut self) -> Result<(), Refusal> {
        let source = self.source;
        let start = lookahead::find_start(source).ok_or_else(|| Refusal::of(source))?;
        self.outside(0, start.at);
        match start.body - start.at {
            _ if start.is_lost => {
                self.fault(FaultKind::LostStart, start.at, start.body);
                if source[start.body] != b';' {
                    self.node(start.body);
                }
            }
            0 => self.fault(FaultKind::MissingOpenParen, start.at, start.at + 1),
            1 => {}
            _ => self.fault(FaultKind::DoubledParen, start.at, start.body),
        }
        let mut input = &source[start.body..];
        loop {
            input = self.plain_properties(skip_space(input));
            input = self.plain_moves(input);
            if self.outline.nodes.len() > MAX_NODES {
                return Err(Refusal::TooManyNodes);
            }
            let at = self.offset(input);
            let Ok((rest, element)) = grammar::element(input) else {
                self.unclosed();
                return Ok(());
            };
            input = rest;
            match element {
                Element::NodeStart => self.node(at),
                Element::Property(name) => input = self.property(at, name, rest),
                Element::NameWithoutValue(name) => self.name_without_value(at, name, rest),
                Element::TreeStart => self.open(at, rest),
                // What has lost its start may close variations that it never opened.
                Element::TreeEnd
                    if start.is_lost && matches!(skip_space(rest), [b'(' | b')', ..]) =>
                {
                    self.close(rest)
                }
                Element::TreeEnd if self.outline.open_parens.is_empty() => {
                    self.outside(at + 1, source.len());
                    return Ok(());
                }
                Element::TreeEnd => self.close(rest),
                Element::ValueWithoutName => input = self.bracket_without_name(at),
                Element::Stray(text) if text.iter().all(|&b| b == 0 || b.is_ascii_whitespace()) => {
                    self.fault(FaultKind::NulByte, at, at + text.len());
                }
                Element::Stray(text) if is_blank(text) => {}
                Element::Stray(text) => self.fault(FaultKind::StrayText, at, at + text.len()),
            }
        }
    }

    fn offset(&self, rest: &[u8]) -> usize {
        self.source.len() - rest.len()
    }

    /// Takes any run of plain properties.
    #[inline]
    fn plain_properties(&mut self, mut input: &'a [u8]) -> &'a [u8] {
        #[cfg(test)]
        if self.outline.skips_optimisation {
            return input;
        }
        while self.in_node
            && let Some((length, rest)) = grammar::plain_property(input)
        {
            let at = self.offset(input);
            self.value(Id::read(&input[..2]), at, Span::new(at + 3, at + 3 + length));
            input = rest;
        }
        input
    }

    #[inline(always)]
    fn value(&mut self, id: Id, name_start: usize, text: Span) {
        if self.outline.detailed.last() != Some(&self.tip) {
            self.outline.detailed.push(self.tip);
        }
        self.outline.values.push(Value { id, name_start: name_start as u32, text });
        self.outline.ids.insert(id);
    }

    /// Takes any run of plain moves.
    #[inline]
    fn plain_moves(&mut self, input: &'a [u8]) -> &'a [u8] {
        #[cfg(test)]
        if self.outline.skips_optimisation {
            return input;
        }
        if input.first_chunk().and_then(grammar::plain_move).is_none() {
            return input;
        }
        let first_value = self.outline.values.len() as u32;
        let first = Node {
            start: self.offset(input) as u32,
            parent: (self.outline.nodes.len() as NodeIndex).wrapping_sub(1),
            first_value,
            played: 0,
        };
        // In stretches, so that the limit on nodes is soon noticed.
        let stretch = &input[..input.len().min(1 << 16)];
        let spare = self.outline.nodes.spare(stretch.len() / 6 + 1);
        let (count, length) = read_plain_moves(stretch, first, spare);
        spare[0].parent = self.tip;
        self.outline.nodes.count += count;
        (self.tip, self.in_node) = (self.outline.nodes.len() as NodeIndex - 1, true);
        skip_space(&input[length..])
    }

    fn node(&mut self, at: usize) {
        let Outline { nodes, values, .. } = &mut *self.outline;
        let first_value = values.len() as u32;
        nodes.push(Node { start: at as u32, parent: self.tip, first_value, played: Node::NO_MOVE });
        self.tip = nodes.len() as NodeIndex - 1;
        self.in_node = true;
    }

    fn open(&mut self, at: usize, rest: &[u8]) {
        match skip_space(rest).first() {
            Some(b'(') => self.fault(FaultKind::DoubledParen, at, at + 1),
            Some(b')') => self.fault(FaultKind::EmptyVariation, at, at + 1),
            _ => {}
        }
        self.outline.open_parens.push(self.tip);
        self.in_node = false;
    }

    fn close(&mut self, rest: &[u8]) {
        let fork = self.outline.open_parens.pop().unwrap_or_default();
        if fork != self.tip {
            let length = self.outline.nodes.len() as NodeIndex;
            self.outline.main_line_len = self.outline.main_line_len.min(length);
        }
        (self.tip, self.in_node) = (fork, false);
        if let next @ [b';', ..] = skip_space(rest) {
            let at = self.offset(next);
            self.fault(FaultKind::NodeAfterVariation, at, at + 1);
        }
    }

    #[cold]
    fn name_without_value(&mut self, at: usize, name: &[u8], rest: &[u8]) {
        let is_property = name.len() <= 2 && name[0].is_ascii_uppercase();
        let kind = match Id::read(name) {
            _ if skip_space(rest).is_empty() => FaultKind::Truncated,
            id if is_property && id != Id::B && id != Id::W => FaultKind::MissingValue,
            _ => FaultKind::StrayText,
        };
        self.fault(kind, at, at + name.len());
    }

    fn property(&mut self, at: usize, name: &[u8], values: &'a [u8]) -> &'a [u8] {
        if !self.in_node {
            self.fault(FaultKind::MissingSemicolon, at, at + name.len());
            self.node(at);
        }
        self.values(Id::read(name), at, values)
    }

    fn values(&mut self, id: Id, name_start: usize, mut input: &'a [u8]) -> &'a [u8] {
        let holds_text = spec::of(id).is_none_or(|spec| spec.value_type.holds_text());
        while let Some(inside) = input.strip_prefix(b"[") {
            let start = self.offset(inside);
            let Ok((mut rest, text)) = grammar::prop_value(input, self.leads_for(input)) else {
                let end = self.source.trim_ascii_end().len();
                self.fault(FaultKind::Truncated, name_start, end);
                return &[];
            };
            let mut end = start + text.len();
            if holds_text {
                while let Some(next) = lookahead::value_goes_on(&self.source[..=end], rest) {
                    self.fault(FaultKind::UnescapedBracket, end, end + 1);
                    (end, rest) = (end + 1 + next, &rest[next + 1..]);
                }
            } else if let Some(cut) = next_node_inside(text) {
                (end, rest) = (start + cut, &inside[cut..]);
                self.fault(FaultKind::MissingBracket, name_start, end);
            }
            self.has_move_lists |=
                matches!(id, Id::B | Id::W) && rest.trim_ascii_start().starts_with(b"[");
            self.value(id, name_start, Span::new(start, end));
            input = skip_space(rest);
        }
        input
    }

    /// `B[cc][cg][ee]` is setup if it stands beside other setup or in the root, or if it
    /// has too many points to be a slip.
    #[cold]
    fn setup_written_as_moves(&mut self) {
        let tree = Tree::new(self.source, self.outline);
        let points = |property: &Property<'_>| {
            let points: Option<BTreeSet<_>> = property.raw_values().map(value::point).collect();
            points
                .filter(|_| matches!(property.id(), Id::B | Id::W))
                .map_or(0, |points| points.len())
        };
        let mut found = Vec::new();
        for &node in tree.detailed_nodes() {
            let is_setup = |p: Property<'_>| matches!(p.id(), Id::AB | Id::AW | Id::AE);
            let lists = tree.properties(node).filter(|property| points(property) > 1);
            let is_sure = node == Tree::ROOT
                || tree.properties(node).any(is_setup)
                || lists.clone().map(|list| points(&list)).sum::<usize>() > 2;
            found.extend(lists.filter(|_| is_sure).map(|list| list.span()));
        }
        for value in &mut self.outline.values {
            if found.binary_search_by_key(&value.name_start, |span| span.start).is_ok() {
                value.id = if value.id == Id::B { Id::AB } else { Id::AW };
                self.outline.ids.insert(value.id);
            }
        }
        let before = std::mem::take(&mut self.outline.faults);
        found.iter().for_each(|span| {
            self.fault(FaultKind::SetupAsMove, span.start as usize, span.end as usize)
        });
        self.outline.faults.extend(before);
    }

    /// A value in UTF-8 keeps its plain reading among values in a two-byte charset.
    fn leads_for(&self, value: &[u8]) -> LeadBytes {
        let charset = &self.outline.charset;
        let is_utf8 = || {
            grammar::prop_value(value, LeadBytes::None)
                .is_ok_and(|(_, text)| charset.is_utf8_among_others(text))
        };
        if self.leads == LeadBytes::None || is_utf8() { LeadBytes::None } else { self.leads }
    }

    fn bracket_without_name(&mut self, at: usize) -> &'a [u8] {
        let source = self.source;
        // A second value of what looked like a plain move: read that property again, in full.
        if let Some(node) = self.outline.nodes.last_mut()
            && node.plain_move().is_some()
            && source[node.start as usize + 6..at].trim_ascii_start().is_empty()
        {
            node.played = Node::NO_MOVE;
            let name = node.start as usize + 1;
            return self.values(Id::read(&source[name..=name]), name, &source[name + 1..]);
        }
        let rest = grammar::prop_value(&source[at..], self.leads).map_or(&[][..], |(r, _)| r);
        self.fault(FaultKind::ValueWithoutName, at, self.offset(rest));
        rest
    }

    fn unclosed(&mut self) {
        if self.outline.faults.last().is_none_or(|fault| fault.kind != FaultKind::Truncated) {
            let end = self.source.trim_ascii_end().len();
            self.fault(FaultKind::Unclosed, end - 1, end);
        }
    }

    fn outside(&mut self, start: usize, end: usize) {
        let text = &self.source[start..end];
        if is_blank(text) {
            return;
        }
        let kind = if lookahead::looks_like_sgf(text) {
            FaultKind::SgfOutsideGame
        } else {
            FaultKind::TextOutsideGame
        };
        let start = end - skip_space(crate::text::without_bom(text)).len();
        self.fault(kind, start, self.source[..end].trim_ascii_end().len());
    }

    #[cold]
    fn fault(&mut self, kind: FaultKind, start: usize, end: usize) {
        let faults = &mut self.outline.faults;
        if let Some(last) = faults.last_mut()
            && last.kind == kind
            && self.source.get(last.span.end as usize..start).is_some_and(is_blank)
        {
            last.span.end = end as u32;
        } else if self.fault_counts[kind as usize] < FAULTS_KEPT_OF_A_KIND {
            self.fault_counts[kind as usize] += 1;
            faults.push(Fault { kind, span: Span::new(start, end) });
        }
    }
}

/// The hot loop. Returns the number of the moves and the length of their text.
#[inline(never)]
fn read_plain_moves(text: &[u8], first: Node, nodes: &mut [Node]) -> (usize, usize) {
    let (mut input, mut count) = (text, 0);
    loop {
        let (mut next, before) = (first, count);
        next.start += (text.len() - input.len()) as u32;
        next.parent = next.parent.wrapping_add(count as u32);
        for (node, written) in nodes[count..].iter_mut().zip(input.as_chunks().0) {
            let Some(played) = grammar::plain_move(written) else { break };
            *node = Node { played, ..next };
            (next.start, next.parent) = (next.start + 6, next.parent.wrapping_add(1));
        }
        count = next.parent.wrapping_sub(first.parent) as usize;
        input = &input[6 * (count - before)..];
        match input {
            [b'\r', b'\n', rest @ ..] | [b'\n' | b'\r' | b' ', rest @ ..] => input = rest,
            _ => return (count, text.len() - input.len()),
        }
    }
}

/// White space, with what editors and joined files leave: byte order marks, no-break spaces and
/// the end-of-file mark of DOS.
fn is_blank(mut text: &[u8]) -> bool {
    loop {
        text = match skip_space(text) {
            [] => return true,
            [0x0B | 0x1A, rest @ ..]
            | [0xC2, 0xA0, rest @ ..]
            | [0xEF, 0xBB, 0xBF, rest @ ..]
            | [0xE3, 0x80, 0x80, rest @ ..] => rest,
            _ => return false,
        }
    }
}

/// In `B[pd;W[dd]`, the offset of the `;`.
fn next_node_inside(text: &[u8]) -> Option<usize> {
    let cut = text.iter().take(16).position(|&byte| byte == b';')?;
    grammar::property_start(&text[cut + 1..]).is_ok().then_some(cut)
}
