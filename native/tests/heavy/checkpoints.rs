use std::fs;
use std::process::Command;
use std::time::Duration;

use rustix::process::Signal;

use crate::{Folder, LARGE, assert_ends, assert_same};

#[test]
fn killed_at_seeded_moments_a_search_still_ends_with_the_exact_counts() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(10));
    let expected = folder.check(LARGE);
    for memory in ["4M", "1G"] {
        let mut kills = 0;
        let report = loop {
            let (last, workers) = (folder.saved("run"), random.u32(1..4));
            let flags = if last.is_some() { "--resume" } else { "" };
            let interval = if kills < 8 { 0.02 } else { 900.0 };
            let mut run = folder.start(&format!(
                "{LARGE} --workdir run --checkpoint {interval} --memory {memory} --workers {workers} {flags}"
            ));
            if kills == 8 || !run.until(|_| folder.saved("run") > last) {
                break run.report();
            }
            std::thread::sleep(Duration::from_micros(random.u64(..30_000)));
            kills += 1;
        };
        assert!(kills > 1 && report["storage"]["resumed"].as_u64() > Some(0), "{kills}: {report}");
        assert_same(&report, &expected);
        assert_eq!(folder.files("run"), [""; 0]);
    }
}

#[test]
fn so_does_one_that_is_killed_in_the_middle_of_a_checkpoint() {
    let (folder, flags) = (Folder::new(), format!("{LARGE} --workdir run --checkpoint 0.02"));
    // In memory, only a checkpoint that is being written makes a second such file.
    let is_saving = || {
        let count = |kind| folder.files("run").iter().filter(|name| name.starts_with(kind)).count();
        count("seen") > 1 || count("draft") > 0 && folder.saved("run") > Some(0)
    };
    let mut run = folder.start(&flags);
    assert!(run.until(|run| {
        is_saving() && {
            run.signal(Signal::STOP);
            std::thread::sleep(Duration::from_millis(50));
            let is_caught = is_saving();
            run.signal(if is_caught { Signal::KILL } else { Signal::CONT });
            is_caught
        }
    }));
    assert_eq!(run.output().status.code(), None);
    assert_same(&folder.check(&format!("{LARGE} --workdir run --resume")), &folder.check(LARGE));
}

#[test]
fn a_signal_or_the_time_limit_saves_every_state_found() {
    let (folder, endless, mut found) = (Folder::new(), "Dials.tla --constant N=9999 --workdir run --workers 2", 0);
    for (signal, flags) in [(Some(Signal::INT), ""), (Some(Signal::TERM), "--resume"), (None, "--resume --timeout 0.3")]
    {
        let (last, mut run) =
            (folder.saved("run").or(Some(0)), folder.start(&format!("{endless} {flags} --checkpoint 0.3")));
        if let Some(signal) = signal {
            assert!(run.until(|_| folder.saved("run") > last));
            assert_ends(&folder.check(endless), "error", "another run is using it");
            run.signal(signal);
        }
        let report = run.report();
        assert_ends(&report, "unknown", if signal.is_some() { "interrupted" } else { "time limit of 0.3 s" });
        assert_eq!(
            (&report["storage"]["saved"], report["checkpoint"].as_str()),
            (&report["stats"]["distinct"], Some("run"))
        );
        assert_eq!(report["storage"]["resumed"].as_u64().unwrap_or(0), found);
        found = report["stats"]["distinct"].as_u64().unwrap();
    }
}

// Limit: Disk
#[test]
fn a_full_disk_ends_in_unknown_with_a_checkpoint() {
    let (folder, flags) = (Folder::new(), format!("{LARGE} --memory 4M --workers 2"));
    let expected = folder.check(LARGE);
    // The system itself refuses a file beyond this many blocks.
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"trap '' XFSZ; ulimit -f 6000 && exec "$@""#, "sh", env!("CARGO_BIN_EXE_ravel"), "check"]);
    limited.args(flags.split(' ')).args(["--output", "json"]);
    let full = [folder.check(&format!("{flags} --max-disk 6M")), folder.spawn(&mut limited).report()];
    for (report, words) in full.iter().zip(["the disk is full", "cannot write Dials.ravel-2/"]) {
        assert_ends(report, "unknown", words);
        let resumed = folder.check(&format!("{flags} --resume --workdir {}", report["checkpoint"].as_str().unwrap()));
        assert!(resumed["storage"]["resumed"].as_u64() > Some(0), "{resumed}");
        assert_same(&resumed, &expected);
    }
    assert!(folder.files(".").iter().all(|name| !name.contains(".ravel")));
}

const KEPT: &str = "Dials.tla --config Settles.cfg --workdir format-1 --resume";

#[test]
fn a_checkpoint_of_the_first_format_opens() {
    let folder = Folder::new();
    let report = folder.check(KEPT);
    assert!(report["storage"]["resumed"].as_u64() > Some(100), "{report}");
    assert_same(&report, &folder.check("Dials.tla --config Settles.cfg"));
}

#[test]
fn a_damaged_file_or_a_changed_spec_is_refused_by_name() {
    let folder = Folder::new();
    for name in folder.files("format-1").into_iter().map(|name| format!("format-1/{name}")).chain(["Dials.tla".into()])
    {
        let sound = fs::read(folder.path(&name)).unwrap();
        let mut damaged = sound.clone();
        damaged[30] ^= 1;
        fs::write(folder.path(&name), damaged).unwrap();
        assert_ends(&folder.check(KEPT), "error", &name);
        fs::write(folder.path(&name), sound).unwrap();
    }
    assert_ends(&folder.check(&KEPT.replace(" --resume", "")), "error", "format-1 has a checkpoint");
    assert_eq!(folder.check(KEPT)["verdict"], "violated");
    assert_ends(&folder.check(KEPT), "error", "there is no checkpoint in format-1");
}

#[test]
fn tlc_s_flags_make_checkpoints_and_recover_from_them() {
    let folder = Folder::new();
    fs::write(folder.path("Large.cfg"), "CONSTANTS N = 59 Hands = {a, b, c} SPECIFICATION Spec").unwrap();
    let mut run = folder.ravel("tlc -config Large -checkpoint 0.0003 -metadir states Dials");
    assert!(run.until(|_| folder.saved("states/Dials.ravel") > Some(0)));
    run.signal(Signal::INT);
    let text = run.text();
    assert!(text.contains("Checkpointing of run states/Dials.ravel\n"), "{text}");
    assert!(text.contains("Checkpointing completed at (") && text.contains("-recover states/Dials.ravel\n"), "{text}");

    let totals = |text: &str| {
        text.lines()
            .find(|line| line.ends_with(" 0 states left on queue.") && !line.starts_with("Progress"))
            .map(String::from)
    };
    let text = folder.ravel("tlc -config Large -recover states/Dials.ravel Dials").text();
    assert!(text.contains("Recovery completed. ") && text.contains("No error has been found"), "{text}");
    assert_eq!(totals(&text).unwrap(), totals(&folder.ravel("tlc -config Large Dials").text()).unwrap());
}
