//! Which properties stand where: names, versions, repeats and conflicts.

use std::collections::HashMap;

use super::values::Values;
use super::{Code, Findings, quote, quote_property};
use crate::record::Record;
use crate::sgf::spec::{self, Role, Spec, ValueType};
use crate::sgf::{Id, IdSet, NodeIndex, Property, Span, Tree, value};

/// Checks the nodes before `end`.
pub(super) fn check(record: &Record<'_>, end: NodeIndex, findings: &mut Findings<'_>) {
    let tree = record.tree;
    // Without `FF` the standard means version 1, but writers mean nothing.
    let declared =
        tree.property(Tree::ROOT, Id::FF).and_then(|version| value::number(version.raw()));
    let version = declared.filter(|version| (1..=4).contains(version)).unwrap_or(4) as u8;
    let mut checker = Checker {
        record,
        findings,
        version,
        values: Values::new(record, version),
        noted: IdSet::default(),
        info_above: Vec::new(),
    };
    if tree.nodes()[0].plain_move().is_some() && tree.detailed_nodes().first() != Some(&Tree::ROOT)
    {
        checker.node(Tree::ROOT);
    }
    for &node in tree.detailed_nodes().iter().take_while(|&&node| node < end) {
        checker.node(node);
    }
}

/// The first property of each class in one node.
#[derive(Default)]
struct Classes {
    played: Option<Span>,
    setup: Option<Span>,
    info: Option<Span>,
    about_move: Option<(Id, Span)>,
    move_verdict: Option<Id>,
    position_verdict: Option<Id>,
}

struct Checker<'c, 'a, 'p> {
    record: &'c Record<'a>,
    findings: &'c mut Findings<'p>,
    version: u8,
    values: Values<'c, 'a>,
    /// A quirk of a name is noted once a game.
    noted: IdSet,
    /// For each node so far, whether it or an ancestor has game information. Filled on demand.
    info_above: Vec<bool>,
}

impl<'a> Checker<'_, 'a, '_> {
    fn node(&mut self, node: NodeIndex) {
        let mut seen = IdSet::default();
        let mut classes = Classes::default();
        let mut repeats = false;
        self.values.enter_node();
        for property in self.record.tree.properties(node) {
            let id = property.id();
            repeats |= !seen.insert(id);
            if node == Tree::ROOT && self.is_plain_information(&property) {
                continue;
            }
            let renamed =
                node == Tree::ROOT && self.record.dialect.renamed().iter().any(|pair| pair.1 == id);
            let spec = spec::of(id).filter(|_| !renamed);
            self.name(&property, spec);
            if let Some(spec) = spec {
                self.classify(node, &property, spec, &mut classes);
                self.values.check(&property, spec, self.findings);
            }
        }
        if repeats {
            self.repeats(node);
        }
        self.placement(node, &classes);
    }

    /// Most of a root is game information that only the header's check could find fault with.
    #[inline]
    fn is_plain_information(&self, property: &Property<'a>) -> bool {
        spec::of(property.id())
            .is_some_and(|spec| spec.role == Role::GameInfo && spec.since <= self.version)
            && property.is_plain()
    }

    fn name(&mut self, property: &Property<'a>, spec: Option<Spec>) {
        let (tree, id, written) = (self.record.tree, property.id(), property.name_as_written());
        let name = || quote(tree, property.name().as_bytes());
        let known = spec.is_some_and(|spec| (spec.since..=spec.until).contains(&self.version));
        let has_small_letters = written.iter().any(u8::is_ascii_lowercase);
        if known && !has_small_letters {
            return;
        }
        let span = property.span();
        if written.len() > 100 {
            self.findings
                .add(Code::LongName, span, || format!("this name has {} letters", written.len()));
        }
        if !self.noted.insert(id) {
            return;
        }
        if has_small_letters && self.version == 4 {
            self.findings.add(Code::LowercaseName, span, || {
                format!("{} is read as {}", quote(tree, written), name())
            });
        }
        match spec {
            _ if known => {}
            _ if matches!(id, Id::L | Id::M | Id::KI) => {
                self.findings
                    .add(Code::ObsoleteProperty, span, || format!("{id} has been replaced"));
            }
            Some(spec) if spec.since > self.version => {
                let version = self.version;
                self.findings
                    .add(Code::VersionMismatch, span, || format!("{id} is not in FF[{version}]"));
            }
            _ => self.findings.add(Code::UnknownProperty, span, || {
                format!("{} is not a standard property", name())
            }),
        }
    }

    fn classify(
        &mut self,
        node: NodeIndex,
        property: &Property<'a>,
        spec: Spec,
        classes: &mut Classes,
    ) {
        let (id, span) = (property.id(), property.span());
        match spec.role {
            Role::GameInfo => classes.info = classes.info.or(Some(span)),
            Role::Setup => classes.setup = classes.setup.or(Some(span)),
            Role::Root if node != Tree::ROOT => {
                self.findings.add(Code::MisplacedRootProperty, span, || {
                    format!("{id} belongs in the root node")
                });
            }
            _ => {}
        }
        if spec.value_type == ValueType::Move && classes.played.replace(span).is_some() {
            self.findings
                .add(Code::TwoMovesInNode, span, || "this node already has a move".to_owned());
        }
        if matches!(id, Id::KO | Id::BM | Id::TE | Id::DO | Id::IT) {
            classes.about_move = Some((id, span));
        }
        let verdict = match id {
            Id::BM | Id::TE | Id::DO | Id::IT => &mut classes.move_verdict,
            Id::DM | Id::GB | Id::GW | Id::UC => &mut classes.position_verdict,
            _ => return,
        };
        if let Some(other) = verdict.replace(id).filter(|&other| other != id) {
            self.findings
                .add(Code::ConflictingAnnotations, span, || format!("{id} contradicts {other}"));
        }
    }

    fn placement(&mut self, node: NodeIndex, classes: &Classes) {
        let mut add =
            |code, span, message: &str| self.findings.add(code, span, || message.to_owned());
        match (classes.played, classes.about_move) {
            (Some(span), _) => {
                if node == Tree::ROOT {
                    add(Code::MoveInRoot, span, "the root node has a move");
                }
                if let Some(span) = classes.setup {
                    add(Code::SetupWithMove, span, "this node has both setup and a move");
                }
            }
            (None, Some((id, span))) => {
                add(
                    Code::AnnotationWithoutMove,
                    span,
                    &format!("{id} is about a move, but this node has none"),
                );
            }
            (None, None) => {}
        }
        if let Some(span) = classes.info.filter(|_| node != Tree::ROOT)
            && self.has_info_above(node)
        {
            let message = "an earlier node of this line already has game information";
            self.findings.add(Code::SecondGameInfo, span, || message.to_owned());
        }
    }

    fn has_info_above(&mut self, node: NodeIndex) -> bool {
        let tree = self.record.tree;
        for earlier in self.info_above.len() as NodeIndex..node {
            let inherited =
                tree.parent(earlier).is_some_and(|parent| self.info_above[parent as usize]);
            self.info_above.push(inherited || self.record.has_game_info(earlier));
        }
        tree.parent(node).is_some_and(|parent| self.info_above[parent as usize])
    }

    #[cold]
    fn repeats(&mut self, node: NodeIndex) {
        let tree = self.record.tree;
        let mut firsts = HashMap::new();
        for property in tree.properties(node) {
            let first = *firsts.entry(property.name()).or_insert(property);
            let form = spec::of(property.id()).map_or(ValueType::Opaque, |spec| spec.value_type);
            if first.span() == property.span() || form == ValueType::Move {
                continue;
            }
            let joinable = form.is_list() || matches!(form, ValueType::Text | ValueType::Program);
            let is_blank = |property: &Property<'_>| property.raw().trim_ascii().is_empty();
            if is_blank(&first) {
                firsts.insert(property.name(), property);
            }
            if joinable || first.raw() == property.raw() || is_blank(&first) || is_blank(&property)
            {
                self.findings.add(Code::RepeatedProperty, property.span(), || {
                    format!("{} is already in this node", quote(tree, property.name().as_bytes()))
                });
            } else {
                self.findings.add(Code::ConflictingValues, property.span(), || {
                    let (this, first) =
                        (quote_property(tree, &property), quote_property(tree, &first));
                    format!("{this} contradicts {first}, which is used")
                });
            }
        }
    }
}
