//! `ravel pcal`, which takes the flags of `pcal.trans`.

use clap::Args;

use super::{Colors, Invocation, Output};
use crate::CheckRequest;

const AFTER_HELP: &str = "\
Flags:
  -wf, -sf           weak or strong fairness for each process
  -wfNext, -nof      weak fairness for Next, or none at all
  -termination       check Termination, by default under -wf
  -noDoneDisjunct    do not let a finished algorithm stutter
  -label             add missing labels
  -reportLabels      add them, and say where
  -labelRoot NAME    what added labels start with [default: Lbl_]
  -lineWidth N       the width of the translation [default: 78]
  -version N         translate as this version of PlusCal does
  -nocfg, -noold     write no .cfg file, or no .old copy
  -unixEOL           end every line with a line feed alone";

#[derive(Args)]
#[command(override_usage = "ravel pcal [FLAGS] <FILE>", after_help = AFTER_HELP)]
pub(super) struct Pcal {
    /// A .tla file, after any flags of pcal.trans
    #[arg(value_name = "FILE", required = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

impl Pcal {
    pub fn invocation(mut self, colors: Colors) -> Invocation {
        let (spec, output) = (self.words.pop().unwrap_or_default(), Output::new(None, colors));
        if spec.starts_with('-') {
            return Invocation::Reply(
                output.mistake("the file must come last", Some("write `ravel pcal [FLAGS] FILE`")),
            );
        }
        let request = CheckRequest { spec, workers: Some(1), ..CheckRequest::default() };
        Invocation::Pcal { request, flags: self.words, output }
    }
}
