//! Tidies up when the user or the system ends the program.

/// Runs `tidy` on Ctrl-C, a hang-up or a polite kill, and then dies of that signal.
#[cfg(unix)]
pub fn on_termination(tidy: fn()) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    // A run under `nohup` has asked to outlive its terminal.
    let hang_up = std::io::IsTerminal::is_terminal(&std::io::stdout()).then_some(SIGHUP);
    // Without a handler the program still ends; only the tidying is lost.
    let Ok(mut signals) =
        signal_hook::iterator::Signals::new([SIGINT, SIGQUIT, SIGTERM].into_iter().chain(hang_up))
    else {
        return;
    };
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            tidy();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            std::process::exit(128 + signal);
        }
    });
}

#[cfg(not(unix))]
pub fn on_termination(_tidy: fn()) {}
