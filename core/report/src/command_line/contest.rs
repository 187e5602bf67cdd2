//! `ravel mcc`, which follows the Model Checking Contest.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};

use super::flags::{Form, Resources};
use super::values::seconds;
use super::{Colors, Exit, Format, Invocation, Output};
use crate::{Agenda, CheckRequest, Completion, Examination, ExaminationReport, NetAnswer, Report, is_net, text};

pub(super) const AFTER_HELP: &str = "\
Environment:
  BK_EXAMINATION         stands in for --examination
  BK_TIME_CONFINEMENT    in seconds; without --timeout, it ends a little before
  BK_MEMORY_CONFINEMENT  in MB; without --memory, the limit is three quarters

Exit codes:
  0  every question is answered
  2  the command line, the net or its formulas are at fault
  3  an answer is missing";

#[derive(Args)]
#[command(mut_arg("timeout", |timeout| timeout.help("Give up after this long, for all the formulas together")))]
pub(super) struct Contest {
    /// The folder that has model.pnml and the formulas, or a .pnml file that has them beside it
    #[arg(value_name = "DIR", default_value = ".", value_hint = ValueHint::AnyPath)]
    folder: String,

    /// What to find out
    #[arg(long, value_name = "NAME", value_parser = examination())]
    examination: Option<Examination>,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    form: Form,
}

fn examination() -> impl TypedValueParser<Value = Examination> {
    let names = PossibleValuesParser::new(Examination::ALL.map(|known| known.1));
    names.try_map(|name| Examination::named(&name).ok_or("there is no such examination"))
}

impl Contest {
    pub fn invocation(self, colors: Colors, variable: &dyn Fn(&str) -> Option<String>) -> Invocation {
        let output = self.form.output(colors);
        let variable = |name: &str| variable(name).map(|value| value.trim().to_owned()).filter(|it| !it.is_empty());
        let refuse = |line: &str, message: String| {
            let hint = format!("the examinations are {}", Examination::ALL.map(|known| known.1).join(", "));
            output.refusal(line, &Report::error("usage", message, Some(hint)))
        };
        let examination = match (self.examination, variable("BK_EXAMINATION")) {
            (Some(examination), _) => examination,
            (None, None) => return refuse("", "give --examination, or set BK_EXAMINATION".into()),
            (None, Some(name)) => match Examination::named(&name) {
                Some(examination) => examination,
                None => return refuse("DO_NOT_COMPETE\n", format!("BK_EXAMINATION is {name}, which is unknown")),
            },
        };
        match self.request(&variable) {
            Ok(request) => {
                Invocation::Examine { request, agenda: Agenda { examination, properties: None, runs: false }, output }
            }
            Err(message) => {
                let report = ExaminationReport::ended(examination, &Report::error("usage", message, None), Vec::new());
                Invocation::Reply(output.examined(&report))
            }
        }
    }

    fn request(self, variable: &dyn Fn(&str) -> Option<String>) -> Result<CheckRequest, String> {
        let confinement = |name: &str, unit: &str| {
            let wrong = |value: &str| format!("{name} is {value}, and not a number of {unit} above zero");
            variable(name).map(|value| seconds(&value).map_err(|_| wrong(&value))).transpose()
        };
        let timeout = match self.resources.timeout {
            // The margin covers starting, and the wait for an engine that does not stop by itself.
            None => confinement("BK_TIME_CONFINEMENT", "seconds")?
                .map(|all| all - (all / 2.0).min(3.0 + (all / 600.0).floor())),
            given => given,
        };
        let memory = match self.resources.memory {
            // Not all that the process takes is counted. JavaScript has to hold the number exactly.
            None => {
                confinement("BK_MEMORY_CONFINEMENT", "MB")?.map(|all| ((all * f64::from(3 << 18)) as u64).min(1 << 52))
            }
            given => given,
        };
        let spec = match &*self.folder {
            file if is_net(file) => file.into(),
            "" | "." => "model.pnml".into(),
            folder => format!("{}/model.pnml", folder.trim_end_matches('/')),
        };
        Ok(Resources { timeout, memory, ..self.resources }.request(spec))
    }
}

impl Output {
    /// What to write as soon as an answer is known.
    pub fn answered(&self, examination: Examination, answer: &NetAnswer) -> String {
        let (Some(Format::Text), Some(value)) = (self.format, &answer.value) else { return String::new() };
        let tag = if examination == Examination::StateSpace { "STATE_SPACE" } else { "FORMULA" };
        let technique = match answer.engine.as_deref().unwrap_or_default() {
            "simplification" => "QUERY_REDUCTION",
            "reduction" => "STRUCTURAL_REDUCTION",
            "state-equation" => "TOPOLOGICAL STATE_EQUATION",
            "walk" => "EXPLICIT RANDOM_WALK",
            "explicit" => "EXPLICIT",
            "stubborn-sets" => "EXPLICIT STUBBORN_SETS",
            "diagrams" => "DECISION_DIAGRAMS",
            _ => "SAT_SMT",
        };
        format!("{tag} {} {value} TECHNIQUES {technique}\n", word(&answer.id))
    }

    /// What is left to write at the end, when each answer has gone through [`Output::answered`].
    pub fn examined(&self, report: &ExaminationReport) -> Exit {
        let code = report.status.exit_code();
        if self.format == Some(Format::Json) {
            return Exit::json(report, code);
        }
        let open = report.answers.iter().filter(|answer| answer.value.is_none());
        let stdout = match report.status {
            Completion::Complete => String::new(),
            // By itself on a line, the word gives up the whole examination.
            _ if report.answers.is_empty() || report.examination == Examination::StateSpace => {
                "CANNOT_COMPUTE\n".into()
            }
            _ => open.map(|answer| format!("FORMULA {} CANNOT_COMPUTE\n", word(&answer.id))).collect(),
        };
        let diagnostics = report.diagnostics.iter().map(|diagnostic| text::diagnostic(diagnostic, self.stderr()));
        let reason = report.reason.iter().map(|reason| text::escape_lines(&format!("incomplete: {reason}")));
        Exit { stdout, stderr: diagnostics.chain(reason).map(|paragraph| paragraph + "\n").collect(), code }
    }

    /// For a command line that names no examination. `line` is for the contest.
    fn refusal(&self, line: &str, report: &Report) -> Invocation {
        Invocation::Reply(match self.format {
            Some(Format::Json) => self.report(report, None),
            _ => Exit { stdout: line.into(), ..Output::new(None, self.colors).report(report, None) },
        })
    }
}

/// An id is a stranger's text. As one printable word, it cannot pass for a value or for another line.
fn word(id: &str) -> String {
    id.chars().map(|c| if c.is_ascii_graphic() || c.is_alphanumeric() { c } else { '?' }).collect()
}

#[cfg(test)]
mod tests {
    use super::super::{Surroundings, parse_for_npm};
    use super::*;

    const PLAIN: Colors = Colors { stdout: false, stderr: false };

    #[test]
    fn the_limits_stay_below_the_confinements() {
        for (seconds, timeout) in [("3600", 3591.0), ("20", 17.0), ("1", 0.5)] {
            let variables = [("BK_TIME_CONFINEMENT", seconds), ("BK_MEMORY_CONFINEMENT", "16000")];
            let variable = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.into());
            let words = ["mcc", "--examination", "OneSafe"].map(Into::into);
            let around = Surroundings { variable: &variable, ..Surroundings::default() };
            let Invocation::Examine { request, .. } = parse_for_npm(&words, &around) else {
                panic!("the command line was refused");
            };
            assert_eq!((request.timeout, request.memory), (Some(timeout), Some(12_000 << 20)));
        }
    }

    #[test]
    fn an_id_stays_one_word() {
        let (id, value) = ("é TRUE\n\x1b\u{202e}".into(), Some("FALSE".into()));
        let answer = NetAnswer { id, value, engine: Some("explicit".into()), run: None };
        let line = Output::new(Some(Format::Text), PLAIN).answered(Examination::CTLCardinality, &answer);
        assert_eq!(line, "FORMULA é?TRUE??? FALSE TECHNIQUES EXPLICIT\n");
    }
}
