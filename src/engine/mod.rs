//! Other programs that are asked about a position.

mod gtp;
pub(crate) mod katago;
pub(crate) mod process;

use std::sync::Arc;

use crate::Scorer;
use katago::KataGo;
use process::EngineCommand;

impl Scorer {
    /// Takes the dead stones from a GTP engine, which this scorer starts for itself.
    ///
    /// ```no_run
    /// use sgfkit::{EngineCommand, Scorer};
    ///
    /// let (program, arguments) = ("gnugo".into(), vec!["--mode=gtp".into()]);
    /// let timeout = std::time::Duration::from_secs(60);
    /// let scorer = Scorer::new().engine(&EngineCommand { program, arguments, timeout, notify: |_| () });
    /// ```
    pub fn engine(mut self, command: &EngineCommand) -> Scorer {
        self.counter.engine = Some(Box::new(command.engine()));
        self
    }

    /// Lets KataGo steer the counts that are in doubt, or all of them. Scorers may share one.
    pub fn katago(mut self, katago: Arc<KataGo>, asks_always: bool) -> Scorer {
        self.counter.adviser = Some(katago);
        self.options.ask_always = asks_always;
        self
    }
}
