//! Tests that run the real binary.

mod archives;
mod cases;
mod collections;
mod convert;
mod damage;
mod diff;
mod engine;
mod fix;
mod formats;
mod hazards;
mod info;
mod inputs;
mod inspect;
mod manual;
mod new;
mod options;
mod outputs;
mod peers;
mod released;
mod render;
mod rules;
mod score;
mod support;
mod validate;
