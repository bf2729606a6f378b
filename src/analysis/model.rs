//! Small learned judges. Each weighs the possible answers to a question, about the ending, from
//! facts that the reader supplies. `train` makes the weights.

use std::ops::Range;
use std::sync::LazyLock;

pub(crate) const HIDDEN: usize = 32;

/// The nets, by what they decide.
#[derive(Clone, Default)]
pub(crate) struct Judges {
    /// How a site would have been played out.
    pub endgame: Net,
    /// Whether the count as a whole is right.
    pub trust: Net,
}

pub(crate) static JUDGES: LazyLock<Judges> = LazyLock::new(|| {
    let read = |text| Net::read(text).expect("the weights that are built in have been tested");
    Judges {
        endgame: read(include_str!("weights/endgame.txt")),
        trust: read(include_str!("weights/trust.txt")),
    }
});

/// The name of an input: what it is about, and what it measures.
pub(crate) type Name = (&'static str, &'static str);

/// Numbers between -1 and 1 that describe one part of an answer.
#[derive(Clone, Default)]
pub(crate) struct Facts {
    /// Parts of different kinds get weights of their own.
    pub kind: &'static str,
    pub names: Vec<Name>,
    pub values: Vec<f32>,
    subject: &'static str,
}

impl Facts {
    pub fn of_kind(kind: &'static str) -> Facts {
        Facts { kind, names: vec![("", "bias")], values: vec![1.0], subject: "" }
    }

    pub fn as_kind(&self, kind: &'static str) -> Facts {
        Facts { kind, ..self.clone() }
    }

    /// Says what the next facts are about, where the same are given for several things.
    pub fn about(&mut self, subject: &'static str) {
        self.subject = subject;
    }

    pub fn flag(&mut self, name: &'static str, holds: bool) {
        self.share(name, f32::from(u8::from(holds)));
    }

    pub fn share(&mut self, name: &'static str, share: f32) {
        self.names.push((self.subject, name));
        self.values.push(share);
    }

    /// An amount without bounds; `typical` comes out as one half.
    pub fn amount(&mut self, name: &'static str, amount: impl TryInto<i16>, typical: i16) {
        let amount = f32::from(amount.try_into().unwrap_or(i16::MAX));
        self.share(name, amount / (amount.abs() + f32::from(typical)));
    }

    /// As the rows of the weights are named.
    pub fn inputs(&self) -> impl Iterator<Item = [&'static str; 3]> {
        self.names.iter().map(|&(subject, name)| [self.kind, subject, name])
    }
}

/// The answers to one question, each described in any number of parts.
pub(crate) type Question = Vec<Vec<Facts>>;

/// One hidden layer of rectified units. An answer's score is the sum over its parts. The default has
/// learnt nothing, and takes the first answer.
#[derive(Clone, Default)]
pub(crate) struct Net {
    /// The weights out of the hidden layer, then those into it from each input.
    pub rows: Vec<[f32; HIDDEN]>,
    /// For each row: the kind of part, the subject and the measure.
    pub names: Vec<[String; 3]>,
}

impl Net {
    /// A line for each row: `kind/subject/measure`, and the weights in thousandths.
    pub fn read(text: &str) -> Result<Net, String> {
        let row = |line: &str| {
            let (name, numbers) = line.split_once(' ')?;
            let weight =
                |number: &str| number.parse().ok().map(|weight: i32| weight as f32 / 1000.0);
            let weights: Vec<f32> = numbers.split(' ').map(weight).collect::<Option<_>>()?;
            let name: Vec<String> = name.split('/').map(str::to_owned).collect();
            Some((<[f32; HIDDEN]>::try_from(weights).ok()?, <[String; 3]>::try_from(name).ok()?))
        };
        let rows = (1..).zip(text.lines()).map(|(number, line)| {
            row(line).ok_or_else(|| format!("line {number} is not a name and {HIDDEN} weights"))
        });
        let (rows, names): (Vec<_>, Vec<_>) = rows.collect::<Result<_, _>>()?;
        if rows.len() > 1 { Ok(Net { rows, names }) } else { Err("there are no inputs".to_owned()) }
    }

    /// The rows of these facts. Weights that were made for other inputs would give nonsense in silence.
    pub fn rows_for(&self, facts: &Facts) -> Range<usize> {
        let first = self.names.iter().position(|name| name[0] == facts.kind).unwrap_or(0);
        let rows = first..first + facts.values.len();
        let names = self.names[first..].iter().take_while(|name| name[0] == facts.kind);
        let names = names.map(|name| name.each_ref().map(String::as_str));
        assert!(facts.inputs().eq(names), "the weights for `{}` are for other inputs", facts.kind);
        rows
    }

    pub fn hidden(&self, facts: &Facts) -> [f32; HIDDEN] {
        let mut hidden = [0.0; HIDDEN];
        for (value, row) in facts.values.iter().zip(&self.rows[self.rows_for(facts)]) {
            hidden.iter_mut().zip(row).for_each(|(unit, weight)| *unit += value * weight);
        }
        hidden.map(|unit: f32| unit.max(0.0))
    }

    fn score(&self, facts: &Facts) -> f32 {
        if self.rows.is_empty() {
            return 0.0;
        }
        self.hidden(facts).iter().zip(&self.rows[0]).map(|(unit, weight)| unit * weight).sum()
    }

    /// The chance that each answer is the right one.
    pub fn weigh(&self, question: &Question) -> Vec<f32> {
        let scores = question.iter().map(|parts| parts.iter().map(|facts| self.score(facts)).sum());
        let mut chances: Vec<f32> = scores.collect();
        let top = chances.iter().copied().fold(f32::MIN, f32::max);
        // A polynomial for the exponential, whose last digits differ between systems.
        chances.iter_mut().for_each(|score| {
            *score =
                (0..10).fold((1.0 + (*score - top) / 1024.0).max(0.0), |power, _| power * power);
        });
        let total: f32 = chances.iter().sum();
        chances.into_iter().map(|chance| chance / total).collect()
    }
}

/// Possible answers, with the chance of each.
pub(crate) struct Choice<T> {
    pub answers: Vec<T>,
    pub question: Question,
    pub chances: Vec<f32>,
    pub best: usize,
}

impl<T> Choice<T> {
    pub(super) fn by(net: &Net, answers: Vec<T>, question: Question) -> Choice<T> {
        let chances = net.weigh(&question);
        let best = (0..chances.len()).rev().max_by(|&a, &b| chances[a].total_cmp(&chances[b]));
        Choice { answers, question, chances, best: best.unwrap_or(0) }
    }

    pub(super) fn between(chosen: T, rival: T, chance: f32) -> Choice<T> {
        Choice {
            answers: vec![chosen, rival],
            question: Question::new(),
            chances: vec![chance, 1.0 - chance],
            best: 0,
        }
    }

    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Choice<U> {
        let Choice { answers, question, chances, best } = self;
        Choice { answers: answers.into_iter().map(change).collect(), question, chances, best }
    }

    pub fn chosen(&self) -> &T {
        &self.answers[self.best]
    }

    pub fn certainty(&self) -> f32 {
        self.chances[self.best]
    }

    /// The other answers that have at least this chance.
    pub fn rivals(&self, least: f32) -> impl Iterator<Item = &T> {
        let rivals =
            (0..self.answers.len()).filter(move |&at| at != self.best && self.chances[at] >= least);
        rivals.map(|at| &self.answers[at])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weights(names: &[&str], width: usize) -> String {
        names
            .iter()
            .flat_map(|name| [name.to_string(), " 5".repeat(width), "\n".to_owned()])
            .collect()
    }

    #[test]
    fn weights_of_the_wrong_width_are_refused() {
        let names = ["//output", "site//bias"];
        assert!(Net::read(&weights(&names, HIDDEN)).is_ok());
        for text in [
            weights(&names, HIDDEN - 1),
            weights(&names, HIDDEN).replace(" 5\n", " x\n"),
            String::new(),
        ] {
            assert!(Net::read(&text).is_err());
        }
    }

    #[test]
    #[should_panic = "for other inputs"]
    fn weights_for_other_inputs_are_refused() {
        let net = Net::read(&weights(&["//output", "site//bias", "site//gain"], HIDDEN)).unwrap();
        let mut facts = Facts::of_kind("site");
        facts.flag("is-ko", true);
        net.hidden(&facts);
    }
}
