//! Whether each value has the form that its property takes.

use std::collections::HashSet;

use super::{Code, Findings, Severity, quote, quote_property};
use crate::go::Point;
use crate::record::{Action, Record};
use crate::sgf::spec::{Role, Spec, ValueType};
use crate::sgf::value::{self, Rectangle};
use crate::sgf::{Id, Property, Span};

pub(super) struct Values<'c, 'a> {
    record: &'c Record<'a>,
    version: u8,
    /// The points named so far in this node, a bit each, by class of property.
    named: Vec<(Id, [u64; 64])>,
}

impl<'c, 'a> Values<'c, 'a> {
    pub fn new(record: &'c Record<'a>, version: u8) -> Self {
        Values { record, version, named: Vec::new() }
    }

    pub fn enter_node(&mut self) {
        self.named.clear();
    }

    pub fn check(&mut self, property: &Property<'a>, spec: Spec, findings: &mut Findings<'_>) {
        if spec.value_type.is_list() {
            return self.list(property, spec, findings);
        }
        let (tree, id, raw) = (self.record.tree, property.id(), property.raw());
        if property.value_count() > 1 {
            surplus_values(property, spec.value_type, findings);
        }
        if raw.is_empty()
            && !matches!(spec.value_type, ValueType::Empty | ValueType::Move | ValueType::Figure)
        {
            return findings.add(Code::EmptyValue, property.span(), || format!("{id} is empty"));
        }
        let in_range = |range: std::ops::RangeInclusive<i64>| {
            value::number(raw).is_some_and(|n| range.contains(&n))
        };
        let (sound, wanted) = match spec.value_type {
            // The header check knows the other spellings of these.
            _ if spec.role == Role::GameInfo => return,
            ValueType::Move => return self.check_move(property, findings),
            ValueType::Size => return self.check_size(property, findings),
            ValueType::Number if id == Id::FF && !in_range(1..=4) => {
                return findings.add(Code::UnknownVersion, property.span(), || {
                    format!("{} is not a version of SGF", quote_property(tree, property))
                });
            }
            ValueType::Number if id == Id::GM => (in_range(1..=1), "1 for Go"),
            ValueType::Number if id == Id::ST => (in_range(0..=3), "0 to 3"),
            ValueType::Number if id == Id::PM => (in_range(0..=2), "0 to 2"),
            ValueType::Number => (value::number(raw).is_some(), "a whole number"),
            ValueType::Real => (value::is_real(raw), "a number"),
            ValueType::Double => (matches!(raw, b"1" | b"2"), "1 or 2"),
            ValueType::Color => (matches!(raw, b"B" | b"W"), "B or W"),
            ValueType::Empty => (raw.is_empty(), "no value"),
            ValueType::Figure => {
                let flags = tree.charset().halves(raw).and_then(|(flags, _)| value::number(flags));
                (raw.is_empty() || flags.is_some(), "nothing, or flags:title")
            }
            _ => return,
        };
        if !sound {
            findings.add(Code::BadValue, property.span(), || {
                format!("{} is wrong: {id} takes {wanted}", quote_property(tree, property))
            });
        }
    }

    fn needs_version_4(&self, what: &str, span: Span, findings: &mut Findings<'_>) {
        if self.version < 4 {
            findings.add(Code::VersionMismatch, span, || {
                format!("{what} is not in FF[{}]", self.version)
            });
        }
    }

    fn check_move(&self, property: &Property<'a>, findings: &mut Findings<'_>) {
        let (raw, span) = (property.raw(), property.span());
        let quoted = || quote_property(self.record.tree, property);
        match self.record.move_in(property) {
            _ if raw.is_empty() => self.needs_version_4("an empty pass", span, findings),
            Some((_, Action::Play(point))) if raw != point.letters() => {
                findings.add(Code::BadValue, span, || {
                    format!("{} is read as [{}]", quoted(), point.letters().escape_ascii())
                });
            }
            _ => {}
        }
    }

    fn check_size(&self, property: &Property<'a>, findings: &mut Findings<'_>) {
        let (size, raw, span) = (self.record.size, property.raw(), property.span());
        let halves = self.record.tree.charset().halves(raw);
        let (width, height) = halves.unwrap_or((raw, raw));
        if value::number(width).and(value::number(height)).is_none() {
            findings.add(Code::BadValue, span, || {
                format!("{} is read as {size}", quote_property(self.record.tree, property))
            });
        } else if halves.is_some() && width == height {
            findings.add(Code::SquareAsRectangle, span, || {
                "a square board takes one number".to_owned()
            });
        }
        if size.width() != size.height() || size.width() > 19 {
            self.needs_version_4("this board size", span, findings);
        }
    }

    fn list(&mut self, property: &Property<'a>, spec: Spec, findings: &mut Findings<'_>) {
        let (tree, size, id) = (self.record.tree, self.record.size, property.id());
        let mut lines = HashSet::new();
        for (raw, span) in property.raw_values().zip(property.value_spans()) {
            let quoted = || format!("{id}[{}]", quote(tree, raw));
            let on_board = |(a, b): &(Point, Point)| size.contains(*a) && size.contains(*b);
            let single = |raw| value::point(raw).map(|point| (point, point));
            let (corners, wanted) = match spec.value_type {
                ValueType::Opaque => return,
                ValueType::PointsOrNone if raw.is_empty() && property.value_count() == 1 => return,
                _ if raw.is_empty() => {
                    findings.add(Code::EmptyValue, span, || format!("{id} has an empty value"));
                    continue;
                }
                ValueType::Labels => {
                    (tree.charset().halves(raw).and_then(|(at, _)| single(at)), "point:text")
                }
                ValueType::Lines => {
                    (value::point_pair(raw).filter(|(from, to)| from != to), "two different points")
                }
                _ => (single(raw).or_else(|| value::point_pair(raw)), "a point"),
            };
            let Some((a, b)) = corners.filter(on_board) else {
                let severity =
                    if spec.role == Role::Setup { Severity::Error } else { Severity::Warning };
                findings.add_as(Code::BadPoint, severity, span, || match corners {
                    Some(_) => format!("{} is off the {size} board", quoted()),
                    None => format!("{} is not {wanted}", quoted()),
                });
                continue;
            };
            let rectangle = Rectangle::spanning(a, b);
            let is_new = match spec.value_type {
                ValueType::Lines => {
                    lines.insert(if id == Id::of("LN") { (a.min(b), a.max(b)) } else { (a, b) })
                }
                _ => self.claim(id, rectangle),
            };
            if !is_new {
                findings
                    .add(Code::RepeatedPoint, span, || format!("{} names a point again", quoted()));
            }
            if matches!(spec.value_type, ValueType::Points | ValueType::PointsOrNone)
                && raw.contains(&b':')
            {
                self.needs_version_4("a compressed point list", span, findings);
                if a == b || (a, b) != (rectangle.top_left, rectangle.bottom_right) {
                    findings.add(Code::BadRectangle, span, || {
                        format!("{} does not run from upper left to lower right", quoted())
                    });
                }
            }
        }
    }

    /// Returns whether none of the points had been named by a property of the same class.
    fn claim(&mut self, id: Id, rectangle: Rectangle) -> bool {
        let class = match id {
            Id::AW | Id::AE => Id::AB,
            Id::MA | Id::SL | Id::SQ | Id::TR => Id::CR,
            Id::TW => Id::TB,
            other => other,
        };
        let index = self.named.iter().position(|named| named.0 == class).unwrap_or_else(|| {
            self.named.push((class, [0; 64]));
            self.named.len() - 1
        });
        let Rectangle { top_left, bottom_right } = rectangle;
        let columns = (2 << bottom_right.x()) - (1 << top_left.x());
        let rows =
            &mut self.named[index].1[usize::from(top_left.y())..=usize::from(bottom_right.y())];
        rows.iter_mut()
            .fold(0, |clash, row| clash | std::mem::replace(row, *row | columns) & columns)
            == 0
    }
}

#[cold]
fn surplus_values(property: &Property<'_>, form: ValueType, findings: &mut Findings<'_>) {
    let (id, span, count) = (property.id(), property.span(), property.value_count());
    if form == ValueType::Program || property.raw_values().all(|raw| raw == property.raw()) {
        findings.add(Code::RepeatedProperty, span, || {
            format!("{id} has {count} values where one would do")
        });
    } else {
        let severity = if form == ValueType::Move { Severity::Error } else { Severity::Warning };
        findings.add_as(Code::TooManyValues, severity, span, || {
            format!("{id} takes one value, not {count}")
        });
    }
}
