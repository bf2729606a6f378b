//! Tests that run the real binary.

mod cases;
mod diff;
mod info;
mod inputs;
mod new;
mod render;
mod rules;
mod score;
mod support;
mod validate;
