//! Tidies up when the user or the system ends the program.

use std::sync::{Mutex, PoisonError};

static CHORES: Mutex<Vec<fn()>> = Mutex::new(Vec::new());

/// Runs `tidy` on Ctrl-C, a hang-up or a polite kill, and then dies of that signal.
pub fn on_termination(tidy: fn()) {
    let mut chores = CHORES.lock().unwrap_or_else(PoisonError::into_inner);
    if chores.is_empty() {
        watch();
    }
    chores.push(tidy);
}

fn tidy_up() {
    CHORES.lock().unwrap_or_else(PoisonError::into_inner).iter().for_each(|tidy| tidy());
}

#[cfg(windows)]
fn watch() {
    const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
    // Without a handler the program still ends; only the tidying is lost.
    let _ = ctrlc::set_handler(|| {
        tidy_up();
        std::process::exit(STATUS_CONTROL_C_EXIT as i32);
    });
}

#[cfg(unix)]
fn watch() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    let heeded =
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    // With a handler, a limit on the size of files is an error like a full disk.
    let _ = signal_hook::flag::register(SIGXFSZ, Default::default());
    // Without a handler the program still ends; only the tidying is lost.
    let Ok(mut signals) = signal_hook::iterator::Signals::new(heeded) else { return };
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            tidy_up();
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
