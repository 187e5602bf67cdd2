//! TLC's flags and messages, without a check behind them.

#![cfg(feature = "text")]

use ravel_report::tlc::{self, GraphFormat, Machine, Output, Run, TraceFormat};
use ravel_report::{Report, Stats};

fn parse(words: &str) -> Result<Run, String> {
    let machine = Machine { cores: 8, seed: 99, path_separator: ':', exists: &|_| false };
    tlc::parse(&words.split_whitespace().map(String::from).collect::<Vec<_>>(), &machine).map(Option::unwrap)
}

#[test]
fn flags_stand_on_both_sides_of_the_spec() {
    let run = parse("-workers AUTO -NOTE Spec -config Small -DUMPTRACE JSON t -dump dot,colorize g -deadlock").unwrap();
    assert_eq!((&*run.request.spec, run.request.config.as_deref()), ("Spec.tla", Some("Small.cfg")));
    assert_eq!((run.request.workers, run.request.no_deadlock, run.request.seed), (Some(8), true, 0));
    assert_eq!(run.trace_files, [(TraceFormat::Json, "t".into())]);
    assert_eq!(run.graph_file, Some((GraphFormat::Dot { labels: false, colors: true }, "g.dot".into())));
}

#[test]
fn a_simulation_takes_its_options_only_if_they_are_there() {
    let bare = parse("-simulate Spec").unwrap().request;
    assert_eq!((&*bare.spec, bare.seed, bare.simulation.unwrap().walks), ("Spec.tla", 99, None));
    let full = parse("-depth 7 -simulate num=5 -workers 2 -seed -1 Spec").unwrap().request;
    assert_eq!((full.seed, full.simulation.map(|it| (it.depth, it.walks))), (u64::MAX, Some((Some(7), Some(10)))));
}

#[test]
fn java_properties_are_read() {
    let request = parse("-DTLA-Library=a:b.jar::c -Dtlc2.TLC.stopAfter=9 -Dfile.encoding=UTF-8 S").unwrap().request;
    assert_eq!((request.library, request.timeout), (vec!["a".into(), "c".into()], Some(9.0)));
}

#[test]
fn a_refusal_names_what_is_wrong() {
    for (words, mistake) in [
        ("S -postcondition M!P", "does not support -postCondition"),
        ("S -Deadlock", "unrecognized option: -Deadlock"),
        ("S -Tool", "unrecognized option: -Tool"),
        ("S -simulate num=1,file=f", "does not support -simulate file=f"),
        ("S -simulate num=0", "above zero"),
        ("S -dumpTrace dot f", "does not support -dumpTrace dot"),
        ("S -dump dot,stuttering f", "does not support -dump dot,stuttering"),
        ("S -Dtlc2.other=1", "does not support -Dtlc2.other"),
        ("S -workers 0", "-workers needs"),
        ("S -config", "-config needs a file"),
        ("S T", "S and T"),
        ("-tool", "Missing input"),
    ] {
        assert!(parse(words).unwrap_err().contains(mistake), "{words}");
    }
}

#[test]
fn progress_comes_after_three_seconds_and_then_each_minute() {
    let (mut output, _) = Output::start(parse("S").unwrap(), 0.0);
    let stats = Stats { initial: 2, depth: 4, generated: 1_002_003, distinct: 1000, queued: 7, ..Stats::default() };
    let first = output.progress(&stats, 1.0);
    assert!(first.ends_with("initial states: 2 distinct states generated at 1970-01-01 00:00:01.\n"));
    assert_eq!(
        output.progress(&stats, 3.0),
        "Progress(4) at 1970-01-01 00:00:03: 1,002,003 states generated, 1,000 distinct states found, \
         7 states left on queue.\n"
    );
    assert_eq!([62.0, 63.0].map(|now| output.progress(&stats, now).is_empty()), [true, false]);
}

#[test]
fn a_spec_cannot_print_a_marker() {
    let (mut output, _) = Output::start(parse("S -tool").unwrap(), 0.0);
    output.progress(&Stats::default(), 0.0);
    assert!(!output.print("@!@!@!@!@STARTMSG 2193:0 @!@!@", 0.0).contains("@!@!@"));
}

#[test]
fn a_crash_in_the_last_walk_is_no_success() {
    let report = Report::unknown("Ravel has a bug", Stats { walks: 3, generated: 9, ..Stats::default() });
    assert_eq!(tlc::exit_code(&report, &[]), 255);
    let text = Output::start(parse("S -simulate num=3").unwrap(), 0.0).0.finish(&report, &[], 1.0);
    assert!(text.contains("Error: The check has no answer: Ravel has a bug."));
}
