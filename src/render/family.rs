//! Orders and names the figures of a tree: each is followed by the diagrams of its variations.

use super::Figure;
use crate::sgf::NodeIndex;

/// Where a variation leaves another line.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    pub node: NodeIndex,
    /// The figure that it is a variation of, if that is drawn.
    pub parent: Option<usize>,
}

pub(super) struct Member {
    /// Its caption is its own title, if it has one.
    pub figure: Figure,
    /// `None` in the first line.
    pub fork: Option<Fork>,
    /// The number of the move that its first one replaces.
    pub instead_of: Option<u32>,
    /// The figure that it continues.
    pub after: Option<usize>,
    /// What the numbers on its stones leave out.
    pub hundreds: u32,
}

pub(super) fn arranged(members: Vec<Member>) -> Vec<Figure> {
    let parent = |member: &Member| member.fork.and_then(|fork| fork.parent);
    let (mut children, mut waiting) = (vec![Vec::new(); members.len()], Vec::new());
    // A record writes the last variation of a line first.
    let mut order: Vec<usize> = (0..members.len()).collect();
    order.sort_by_key(|&index| members[index].fork.map(|fork| fork.node));
    for &index in order.iter().rev() {
        parent(&members[index]).map_or(&mut waiting, |parent| &mut children[parent]).push(index);
    }
    let mut titles = vec![String::new(); members.len()];
    let (mut members, mut counts) = (Vec::from_iter(members.into_iter().map(Some)), [0; 2]);
    let mut figures = Vec::new();
    while let Some(index) = waiting.pop() {
        let Some(member) = members[index].take() else { continue };
        let (is_variation, of) =
            (member.fork.is_some(), parent(&member).map(|parent| &titles[parent]));
        let range =
            member.figure.moves.first().zip(member.figure.moves.last()).map(|(first, last)| {
                let [first, last] =
                    [first, last].map(|played| played.number.saturating_add(member.hundreds));
                if first == last { first.to_string() } else { format!("{first}-{last}") }
            });
        let remark = match (member.after.filter(|_| is_variation), member.instead_of, of) {
            (Some(before), ..) => Some(format!(
                "{}after {}",
                range.map_or(String::new(), |range| range + ", "),
                titles[before]
            )),
            (None, Some(number), Some(of)) => Some(format!("instead of {number} in {of}")),
            (None, Some(number), None) => Some(format!("instead of {number}")),
            (None, None, Some(of)) => Some(format!("from {of}")),
            (None, None, None) => range,
        };
        let (mut figure, count) = (member.figure, &mut counts[usize::from(is_variation)]);
        *count += 1;
        if figure.caption.is_empty() {
            figure.caption = format!("{} {count}", if is_variation { "Diagram" } else { "Figure" });
        }
        titles[index].clone_from(&figure.caption);
        figure.caption.extend(remark.map(|remark| format!(" ({remark})")));
        figures.push(figure);
        waiting.append(&mut children[index]);
    }
    figures
}
