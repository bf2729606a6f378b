//! A small convolutional net that says who will own each point, on a board of any size.
//!
//! It is taught from KataGo's answers by `training/train.py`, which has the same layers. It counts in
//! whole numbers, so the answer is the same on every machine.

use std::array::from_fn;
use std::sync::LazyLock;

use super::bits::Bits;
use super::goban::Goban;
use super::prover::guide::dot;
use crate::go::Color;

/// Empty; each player's stones with one, two, three or more liberties; and any point of the board.
const INPUTS: usize = 10;
const CHANNELS: usize = 32;
/// So many channels of each block are shared along a chain or an empty space, however long it is.
const SHARED: usize = 8;
const BLOCKS: usize = 6;
const VERSION: &[u8] = b"sgfkit net 1\n";

/// What stands for 1 in a unit, and in a weight, as powers of two.
const UNIT_BITS: i32 = 8;
const WEIGHT_BITS: i32 = 12;

type Units = [i16; CHANNELS];
type Sums = [i32; CHANNELS];

struct Layer {
    /// For each point of three by three and each pair of inputs, their weights for every channel.
    weights: Vec<[[i16; 2]; CHANNELS]>,
    biases: Sums,
}

struct Net {
    layers: Vec<Layer>,
    /// The weights and the bias for who owns a point, and for how good a move there is.
    heads: [([f32; CHANNELS], f32); 2],
}

static NET: LazyLock<Net> = LazyLock::new(|| {
    let bytes = include_bytes!("weights/net.bin").strip_prefix(VERSION);
    let numbers = numbers(bytes.expect("the weights that are built in have been tested"));
    let (mut rows, biases) = numbers.as_chunks();
    let inputs = [INPUTS].into_iter().chain([CHANNELS; 2 * BLOCKS]);
    let layers =
        inputs.filter_map(|inputs| rows.split_off(..9 * inputs + 1).map(Layer::of)).collect();
    Net { layers, heads: [0, 1].map(|head| (rows[head], biases[head])) }
});

pub(super) fn numbers(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number)).collect()
}

/// From 1 where Black will own a point to -1 where White will.
#[derive(Clone)]
pub(super) struct Owners(pub Vec<f32>);

impl Owners {
    /// How firmly a player holds these points, on average.
    pub fn hold<const N: usize>(&self, points: &Bits<N>, color: Color) -> f32 {
        let sum: f32 = points.iter().map(|at| self.0[at]).sum();
        sum * color.sign() as f32 / points.len().max(1) as f32
    }
}

/// A board as the layers take it. Points are numbered as on a goban, and those off it stay 0.
struct Plan {
    stride: usize,
    points: Vec<usize>,
    inputs: Vec<[i16; INPUTS]>,
    /// Each chain and empty space, with the share that its points get of their sum.
    parts: Vec<(Vec<usize>, f32)>,
}

/// The odds of each point as the next move, against those of the best, as a natural logarithm.
#[derive(Clone)]
pub(super) struct Likings(pub Vec<f32>);

pub(super) fn owners<const N: usize>(goban: &Goban<N>, to_play: Color) -> Owners {
    opinion(goban, to_play).0
}

pub(super) fn opinion<const N: usize>(goban: &Goban<N>, to_play: Color) -> (Owners, Likings) {
    let [owners, likings] = NET.ask(&Plan::of(goban, to_play));
    // A power in place of the exponential, whose last digits differ between systems.
    let owner = |odds: f32| {
        let against =
            (0..10).fold(1.0 - odds.clamp(-20.0, 20.0) / 1024.0, |power, _| power * power);
        to_play.sign() as f32 * (1.0 - against) / (1.0 + against)
    };
    let best = goban.empty.iter().map(|at| likings[at]).fold(f32::MIN, f32::max);
    let likings = likings.into_iter().map(|odds| odds - best);
    (Owners(owners.into_iter().map(owner).collect()), Likings(likings.collect()))
}

impl Plan {
    fn of<const N: usize>(goban: &Goban<N>, to_play: Color) -> Plan {
        let mut inputs = vec![[0; INPUTS]; 64 * N + 1];
        for at in goban.board().iter() {
            let kind = |color| {
                usize::from(goban.chain(at).liberty_count.clamp(1, 4))
                    + 4 * usize::from(color != to_play)
            };
            inputs[at][goban.color(at).map_or(0, kind)] = 1 << UNIT_BITS;
            inputs[at][INPUTS - 1] = 1 << UNIT_BITS;
        }
        let chains = goban
            .chains_in(goban.occupied())
            .map(|chain| (chain.stones, f32::from(chain.size).sqrt()));
        let spaces = goban.empty.components(goban.stride).map(|space| (space, space.len() as f32));
        let parts = chains
            .chain(spaces)
            .map(|(points, size)| (points.iter().collect(), 1.0 / size))
            .collect();
        Plan { stride: goban.stride, points: goban.board().iter().collect(), inputs, parts }
    }
}

impl Layer {
    /// From the rows of weights, and a last row of biases.
    fn of(rows: &[[f32; CHANNELS]]) -> Layer {
        let whole = |number: f32, bits: i32| (number * (1 << bits) as f32).round();
        let pair = |rows: &[[f32; CHANNELS]; 2]| {
            from_fn(|channel| rows.map(|row| whole(row[channel], WEIGHT_BITS) as i16))
        };
        let biases = rows[rows.len() - 1]
            .map(|bias| whole(bias, WEIGHT_BITS + UNIT_BITS) as i32 + (1 << (WEIGHT_BITS - 1)));
        Layer { weights: rows.as_chunks().0.iter().map(pair).collect(), biases }
    }

    /// Adds the layer's answer to what is in `to`, and keeps only what is above 0.
    #[inline(always)]
    fn apply<const IN: usize>(
        &self,
        plan: &Plan,
        from: &[[i16; IN]],
        to: &mut [Units],
        add: impl Adder,
    ) {
        // Two points at a time keep the multipliers busy, and their sums still fit in registers.
        for points in plan.points.chunks(2) {
            let (first, second) = (points[0], points[points.len() - 1]);
            let mut sums = [self.biases; 2];
            for (line, weights) in self.weights.chunks_exact(3 * IN / 2).enumerate() {
                let three = |at: usize| {
                    from[at + line * plan.stride - plan.stride - 1..][..3]
                        .as_flattened()
                        .as_chunks()
                        .0
                };
                for ((weights, &one), &other) in weights.iter().zip(three(first)).zip(three(second))
                {
                    add.products(&mut sums[0], weights, one);
                    add.products(&mut sums[1], weights, other);
                }
            }
            for (&at, sums) in points.iter().zip(sums) {
                to[at].iter_mut().zip(sums).for_each(|(unit, sum)| {
                    *unit =
                        (i32::from(*unit) + (sum >> WEIGHT_BITS)).clamp(0, i16::MAX.into()) as i16
                });
            }
        }
    }
}

/// The step that takes nearly all of the net's time.
trait Adder: Copy {
    #[inline(always)]
    fn products(self, sums: &mut Sums, weights: &[[i16; 2]; CHANNELS], inputs: [i16; 2]) {
        for (sum, pair) in sums.iter_mut().zip(weights) {
            let [first, second] =
                [0, 1].map(|input| i32::from(pair[input]) * i32::from(inputs[input]));
            *sum = sum.wrapping_add(first.wrapping_add(second));
        }
    }
}

impl Adder for () {}

#[cfg(target_arch = "x86_64")]
impl Adder for pulp::x86::V3 {
    #[inline(always)]
    fn products(self, sums: &mut Sums, weights: &[[i16; 2]; CHANNELS], inputs: [i16; 2]) {
        let inputs = self.avx._mm256_set1_epi32(pulp::cast(inputs));
        for (sums, weights) in
            sums.as_chunks_mut::<8>().0.iter_mut().zip(weights.as_chunks::<8>().0)
        {
            let products = self.avx2._mm256_madd_epi16(pulp::cast(*weights), inputs);
            *sums = pulp::cast(self.avx2._mm256_add_epi32(pulp::cast(*sums), products));
        }
    }
}

impl Net {
    fn ask(&self, plan: &Plan) -> [Vec<f32>; 2] {
        #[cfg(target_arch = "x86_64")]
        if let Some(vectors) = pulp::x86::V3::try_new() {
            return vectors.vectorize(
                #[inline(always)]
                || self.ask_with(plan, vectors),
            );
        }
        self.ask_with(plan, ())
    }

    #[inline(always)]
    fn ask_with(&self, plan: &Plan, add: impl Adder) -> [Vec<f32>; 2] {
        let [mut trunk, mut inner] = [(); 2].map(|()| vec![[0; CHANNELS]; plan.inputs.len()]);
        self.layers[0].apply(plan, &plan.inputs, &mut trunk, add);
        for [first, second] in self.layers[1..].as_chunks().0 {
            inner.fill([0; CHANNELS]);
            first.apply(plan, &trunk, &mut inner, add);
            for (points, share) in &plan.parts {
                let mut sums = [0; SHARED];
                points.iter().for_each(|&at| {
                    sums.iter_mut().zip(inner[at]).for_each(|(sum, unit)| *sum += i32::from(unit))
                });
                let shared = sums.map(|sum| (sum as f32 * share + 0.5) as i16);
                points.iter().for_each(|&at| inner[at][..SHARED].copy_from_slice(&shared));
            }
            second.apply(plan, &inner, &mut trunk, add);
        }
        let mut odds = [(); 2].map(|()| vec![0.0; trunk.len()]);
        for (odds, (weights, bias)) in odds.iter_mut().zip(&self.heads) {
            for &at in &plan.points {
                odds[at] = bias + dot(&trunk[at].map(f32::from), weights) / (1 << UNIT_BITS) as f32;
            }
        }
        odds
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::go::Position;

    #[test]
    fn the_answer_is_the_same_without_vector_instructions() {
        let position = Position::from_diagram(".X.XO.. XXXXO.. OOOOO.X .......").0;
        let plan = Plan::of(&Goban::<1>::new(&position), Color::Black);
        assert_eq!(NET.ask(&plan), NET.ask_with(&plan, ()));
    }
}
