#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sgfkit::fuzzing::tables(bytes));
