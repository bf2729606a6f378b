//! Tidies up when the user or the system ends the program.

use std::sync::{Mutex, PoisonError};

static CHORES: Mutex<Vec<fn()>> = Mutex::new(Vec::new());

/// Runs `tidy` on Ctrl-C, a hang-up or a polite kill, and then dies of that signal.
pub fn on_termination(tidy: fn()) {
    let mut chores = CHORES.lock().unwrap_or_else(PoisonError::into_inner);
    if chores.is_empty() {
        #[cfg(unix)]
        watch();
    }
    chores.push(tidy);
}

#[cfg(unix)]
fn watch() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let heeded =
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    // Without a handler the program still ends; only the tidying is lost.
    let Ok(mut signals) = signal_hook::iterator::Signals::new(heeded) else { return };
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            CHORES.lock().unwrap_or_else(PoisonError::into_inner).iter().for_each(|tidy| tidy());
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            std::process::exit(128 + signal);
        }
    });
}

/// A run under `nohup` has asked to outlive its terminal, and a handler would undo that. Linux
/// tells; elsewhere, `nohup` is known by its taking standard output off the terminal.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    use std::io::IsTerminal;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask >> (signal - 1) & 1 == 1,
        None => signal == signal_hook::consts::SIGHUP && !std::io::stdout().is_terminal(),
    }
}
