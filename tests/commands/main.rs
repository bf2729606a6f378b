//! Tests that run the real binary.

mod cases;
mod info;
mod inputs;
mod render;
mod score;
mod support;
mod validate;
