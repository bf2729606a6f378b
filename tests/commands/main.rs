//! Tests that run the real binary.

mod cases;
mod diff;
mod engine;
mod info;
mod inputs;
mod inspect;
mod new;
mod render;
mod rules;
mod score;
mod support;
mod validate;
