//! TLC's flags. They take one dash and may follow the spec, so an ordinary argument parser does not fit.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::str::FromStr;

use ravel_base::path::{folder, is_config, is_module, module_path};

use super::graph_files::GraphFormat;
use super::trace_files::TraceFormat;
use crate::{CheckRequest, Simulation, StorageOptions};

pub const HELP: &str = "\
Check a spec with TLC's flags, output and exit codes

Usage: ravel tlc [FLAGS] SPEC[.tla]

Flags:
  -config FILE            The configuration [default: the spec's own]
  -deadlock               Do not check for deadlock
  -continue               Go on after a violation
  -workers N|auto         How many threads search [default: 1]
  -simulate [num=N]       Take random walks, N for each worker
  -depth N                The most states in one walk [default: 100]
  -seed N                 What random walks and draws start from
  -coverage MINUTES       Show coverage at the end
  -checkpoint MINUTES     The time between two checkpoints, or 0 for none [default: 15]
  -metadir DIR            Where the run makes its folder, if it needs one
  -recover DIR            Go on from the checkpoint in a run's folder
  -tool                   Wrap each message in markers for a program to read
  -difftrace              Show only the variables that a step changes
  -nowarning              Show no warnings
  -userFile FILE          Write what the spec prints to this file
  -dumpTrace FORMAT FILE  Write the counterexample as json, tla or tlcplain
  -dump [dot[,OPTIONS]] FILE
                          Write every state, or the state graph
  -DTLA-Library=PATHS     Also look for modules in these folders
  -Dtlc2.TLC.stopAfter=SECONDS
                          Give up after this long
  --allow-write           Let the spec write files
  --allow-exec            Let the spec run commands

Flags that only tune TLC or Java are accepted and ignored. Any other is refused.

Exit codes:
  0 success        10 assumption or postcondition   11 deadlock   12 invariant
  13 property      14 Assert                        75 evaluation error
  150 parse error  151 configuration                255 no answer  1 usage
";

/// What the meaning of a command line depends on.
pub struct Machine<'a> {
    pub cores: u32,
    /// Seeds a simulation that has no `-seed`.
    pub seed: u64,
    /// What stands between the folders of a search path.
    pub path_separator: char,
    pub exists: &'a dyn Fn(&str) -> bool,
}

/// A check, and how to show it.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub request: CheckRequest,
    pub storage: StorageOptions,
    pub tool: bool,
    pub difftrace: bool,
    pub no_warnings: bool,
    /// Seconds between two progress lines, if not the usual minute.
    pub progress_interval: Option<f64>,
    pub user_file: Option<String>,
    pub trace_files: Vec<(TraceFormat, String)>,
    pub graph_file: Option<(GraphFormat, String)>,
    /// What was asked for and will not be done, although the check goes ahead.
    pub warnings: Vec<String>,
}

/// Reads the arguments after `tlc`. `None` asks for [`HELP`]. An error says what is wrong with them.
pub fn parse(arguments: &[String], machine: &Machine) -> Result<Option<Run>, String> {
    let mut words = Words { rest: arguments, flag: "" };
    let (mut run, mut spec, mut seed, mut depth) = (Run::default(), None, None, None);
    let mut workers = 1;
    while let Some(word) = words.next_if(|_| true) {
        words.flag = word;
        match canonical(word) {
            "-h" | "-help" | "--help" => return Ok(None),
            "-config" => run.request.config = Some(words.value("a file")?.into()),
            "-deadlock" => run.request.no_deadlock = true,
            "-continue" => run.request.keep_going = true,
            "--allow-write" => run.request.allow_write = true,
            "--allow-exec" => run.request.allow_exec = true,
            "-tool" => run.tool = true,
            "-difftrace" => run.difftrace = true,
            "-nowarning" => run.no_warnings = true,
            "-userFile" => run.user_file = Some(words.value("a file")?.into()),
            "-workers" if words.next_if(|count| count.eq_ignore_ascii_case("auto")).is_some() => {
                workers = machine.cores;
            }
            "-workers" => workers = words.number("`auto` or a number from 1 to 1024", |n| (1..=1024).contains(n))?,
            "-coverage" => run.request.coverage = words.number::<u32>("a number of minutes", |_| true).map(|_| true)?,
            "-seed" => seed = Some(words.number::<i64>("an integer", |_| true)?.cast_unsigned()),
            "-depth" => {
                let states = words.number::<i64>("a number above zero, or -1", |&n| n > 0 || n == -1)?;
                depth = Some(states.cast_unsigned());
            }
            "-simulate" | "-generate" => run.request.simulation = Some(simulation(&mut words)?),
            "-dump" => run.graph_file = Some(dump(&mut words)?),
            "-dumpTrace" => dump_trace(&mut words, &mut run)?,
            "-checkpoint" => {
                let minutes = words.number("a number of minutes", |n: &f64| n.is_finite() && *n >= 0.0)?;
                run.storage.checkpoint = Some(minutes * 60.0);
            }
            "-metadir" => run.storage.parent = Some(words.value("a folder")?.into()),
            "-recover" => (run.storage.workdir, run.storage.resume) = (Some(words.value("a folder")?.into()), true),
            "-modelcheck"
            | "-cleanup"
            | "-gzip"
            | "-terse"
            | "-debug"
            | "-noTE"
            | "-noTEBin"
            | "-noGenerateSpecTE"
            | "-noGenerateSpecTEBin"
            | "tlc2.TLC" => {}
            "-fp" | "-fpmem" | "-fpbits" | "-maxSetSize" | "-aril" => {
                words.number::<f64>("a number", |_| true)?;
            }
            "-lncheck" | "-teSpecOutDir" | "-cp" | "-classpath" | "-jar" => {
                words.value("a value")?;
            }
            _ if word.starts_with("-X") => {}
            _ if word.starts_with("-D") && word.contains(['=', '.']) => property(&word[2..], &mut run, machine)?,
            flag if flag.starts_with('-') => return Err(refusal(flag)),
            _ => {
                if let Some(first) = spec.replace(word) {
                    return Err(format!("more than one input file: {first} and {word}"));
                }
            }
        }
    }
    let request = &mut run.request;
    request.spec = module_path(spec.ok_or("Missing input TLA+ module.")?);
    request.config = request.config.take().map(|config| find_config(config, &request.spec, machine));
    request.workers = Some(workers);
    request.seed = seed.unwrap_or(if request.simulation.is_some() { machine.seed } else { 0 });
    if let Some(simulation) = &mut request.simulation {
        if run.storage.resume {
            return Err("-recover does not apply to a simulation".into());
        }
        run.storage = StorageOptions { no_disk: true, ..StorageOptions::default() };
        simulation.depth = depth;
        // In TLC, each worker takes that many.
        simulation.walks = simulation.walks.map(|walks| walks.saturating_mul(workers.into()));
        if run.graph_file.take().is_some() {
            run.warnings.push("-dump writes nothing in a simulation.".into());
        }
    }
    Ok(Some(run))
}

struct Words<'a> {
    rest: &'a [String],
    /// The flag whose values are being read.
    flag: &'a str,
}

impl<'a> Words<'a> {
    fn next_if(&mut self, wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        let (word, rest) = self.rest.split_first().filter(|(word, _)| wanted(word))?;
        self.rest = rest;
        Some(word)
    }

    fn value(&mut self, what: &str) -> Result<&'a str, String> {
        self.next_if(|_| true).ok_or_else(|| format!("{} needs {what}", self.flag))
    }

    fn number<T: FromStr>(&mut self, what: &str, fits: impl Fn(&T) -> bool) -> Result<T, String> {
        let word = self.value(what)?;
        word.parse().ok().filter(fits).ok_or_else(|| format!("{} needs {what}, not {word}", self.flag))
    }
}

/// TLC takes these few flags in any letter case.
fn canonical(word: &str) -> &str {
    let flags = ["-noTE", "-noTEBin", "-dumpTrace", "-loadTrace", "-postCondition"];
    flags.into_iter().find(|flag| flag.eq_ignore_ascii_case(word)).unwrap_or(word)
}

fn refusal(flag: &str) -> String {
    let advice = match flag {
        "-inv" | "-invlevel" => "define the invariant in the spec, and name it under INVARIANT",
        "-postCondition" => "name the formula under POSTCONDITION in the configuration",
        "-loadTrace" => "run the check again, which finds the same trace",
        "-dfid" => "leave it out for a breadth-first search, or use -simulate",
        "-view" => "name an ALIAS in the configuration to choose what a trace shows",
        "-generateSpecTE" => "-dumpTrace tla FILE writes the trace as a module",
        "-suppressMessages" => "-nowarning hides every warning",
        "-messagesAsErrors" => "`ravel check --deny-warnings` fails on any warning",
        "-debugger" => "leave it out to run the check",
        _ => return format!("unrecognized option: {flag}"),
    };
    format!("Ravel does not support {flag}: {advice}")
}

fn with_ending(file: &str, ending: &str) -> String {
    if file.ends_with(ending) { file.into() } else { format!("{file}{ending}") }
}

/// A configuration that is not where its path says is looked for beside the spec.
fn find_config(config: String, spec: &str, machine: &Machine) -> String {
    let config = if is_module(&config) || is_config(&config) { config } else { format!("{config}.cfg") };
    let beside = format!("{}{config}", folder(spec));
    if !(machine.exists)(&config) && (machine.exists)(&beside) { beside } else { config }
}

fn simulation(words: &mut Words) -> Result<Simulation, String> {
    let options = words.next_if(|word| word.contains('=') && !word.starts_with('-'));
    let mut simulation = Simulation::default();
    for option in options.iter().flat_map(|options| options.split(',')) {
        let flag = words.flag;
        let count = option.strip_prefix("num=").ok_or_else(|| format!("Ravel does not support {flag} {option}"))?;
        let walks = count.parse().ok().filter(|&walks| walks > 0);
        simulation.walks = Some(walks.ok_or_else(|| format!("{flag} num= needs a number above zero, not {count}"))?);
    }
    Ok(simulation)
}

fn dump(words: &mut Words) -> Result<(GraphFormat, String), String> {
    let first = words.value("a file")?;
    let mut options = first.split(',');
    match options.next() {
        Some("class") if first.contains(',') => Err(format!("Ravel does not support -dump {first}")),
        Some("dot") if !words.rest.is_empty() => {
            let (mut labels, mut colors) = (false, false);
            for option in options {
                match &*option.to_ascii_lowercase() {
                    "actionlabels" => labels = true,
                    "colorize" => colors = true,
                    "strict" | "snapshot" => {}
                    _ => return Err(format!("Ravel does not support -dump dot,{option}")),
                }
            }
            Ok((GraphFormat::Dot { labels, colors }, with_ending(words.value("a file")?, ".dot")))
        }
        _ => Ok((GraphFormat::States, with_ending(first, ".dump"))),
    }
}

fn dump_trace(words: &mut Words, run: &mut Run) -> Result<(), String> {
    let (name, file) = (words.value("a format and a file")?, words.value("a format and a file")?);
    let format = match &*name.to_ascii_lowercase() {
        "json" => TraceFormat::Json,
        "tla" => TraceFormat::Tla,
        "tlcplain" => TraceFormat::Plain,
        // The VS Code extension always asks for this one.
        "tlc" => TraceFormat::Binary,
        _ => return Err(format!("Ravel does not support -dumpTrace {name}: write json, tla or tlcplain")),
    };
    run.trace_files.push((format, file.into()));
    Ok(())
}

/// A Java property, without its `-D`.
fn property(setting: &str, run: &mut Run, machine: &Machine) -> Result<(), String> {
    let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
    let seconds = || {
        let seconds = value.parse::<u32>().ok().filter(|&seconds| seconds > 0).map(f64::from);
        seconds.ok_or_else(|| format!("-D{name} needs a number of seconds above zero, not {value}"))
    };
    match name {
        "TLA-Library" => {
            let folders = value.split(machine.path_separator).filter(|folder| !folder.is_empty());
            // Ravel has its own copies of the modules in TLC's archives.
            run.request.library = folders.filter(|folder| !folder.ends_with(".jar")).map(String::from).collect();
        }
        "tlc2.TLC.stopAfter" => run.request.timeout = Some(seconds()?),
        "tlc2.TLC.progressInterval" => run.progress_interval = Some(seconds()?),
        "tlc2.tool.queue.IStateQueue" => {
            run.warnings.push(format!("-D{name} is ignored: the search is breadth-first."))
        }
        "tlc2.TLC.ide" | "tlc2.tool.impl.Tool.cdot" | "tlc2.tool.ModelChecker.BAQueue" => {}
        _ if name.starts_with("tlc2.") && !name.starts_with("tlc2.tool.fp.") => {
            return Err(format!("Ravel does not support -D{name}"));
        }
        _ => {}
    }
    Ok(())
}
