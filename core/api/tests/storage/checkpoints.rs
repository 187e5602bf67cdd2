use std::sync::Arc;

use ravel_api::report::{Report, Verdict};
use ravel_api::storage::{Storage, Wish};
use ravel_api::{Check, Host, MemoryHost, ReadError};

use crate::storing::{Shelf, drive, in_stages, leave_after, was_left};
use crate::{Job, assert_error, assert_same};

fn left(job: &Job, batches: usize) -> Shelf {
    let shelf = Shelf::default();
    let report = drive(job.on(shelf.storage(false)), leave_after(batches));
    assert!(was_left(&report), "{report:?}");
    shelf
}

fn with_checkpoints(job: &Job, shelf: &Shelf, every: usize) -> Report {
    let check = job.on(Storage { is_expected: true, ..shelf.storage(false) });
    drive(check, |batches| if batches % every == 0 { Wish::Checkpoint } else { Wish::Nothing })
}

/// The disk stops working at one of its changes, and then loses what was not synced.
fn survives_crashes(job: &Job, every: usize, crashes: u64) {
    let (expected, whole, mut random) = (job.in_memory(), Shelf::default(), fastrand::Rng::with_seed(7));
    assert_same(with_checkpoints(job, &whole, every), &expected);
    let (changes, mut resumed) = (whole.state().changes, 0);
    for crash in 0..crashes.min(changes) {
        let shelf = Shelf::default();
        shelf.state().fails_from = Some(if changes <= crashes { crash } else { random.u64(..changes) });
        let report = with_checkpoints(job, &shelf, every);
        match report.reason.as_deref() {
            Some(reason) => assert!(reason.starts_with("cannot ") && reason.ends_with("the disk is full"), "{reason}"),
            // Only the last removals have failed.
            None => assert_same(report, &expected),
        }
        shelf.reboot(&mut |bound| random.usize(..bound));
        let has_checkpoint = shelf.state().files.keys().any(|name| name.starts_with("checkpoint"));
        let report = job.clone().with(|it| it.workers = Some(3)).on(shelf.storage(has_checkpoint)).finish();
        resumed += u64::from(report.storage.is_some_and(|storage| storage.resumed > Some(0)));
        assert_same(report, &expected);
        assert!(shelf.state().files.is_empty());
    }
    assert!(resumed > crashes.min(changes) / 2, "{resumed} of {changes}");
}

#[test]
fn a_crash_at_any_write_leaves_a_checkpoint_that_gives_the_same_report() {
    survives_crashes(&Job::wheels(7, "INVARIANT Near"), 2, 1000);
    survives_crashes(&Job::wheels(7, "SPECIFICATION Spec PROPERTY Recovers"), 2, 1000);
}

#[test]
fn so_does_a_crash_of_a_search_that_has_spilled() {
    survives_crashes(&Job::wheels(43, "").with(|it| it.memory = Some(3 << 19)), 150, 8);
}

#[test]
fn every_kind_of_value_comes_back() {
    let body = r#"VARIABLES n, v
        Values == << TRUE, -7, 2^62, -(2^62), "known", ToString(<<n, "new">>), {}, {1, 60}, {-1, 61}, {"a", "b"}, <<>>,
            [i \in 1..70 |-> i * n], [i \in 2..3 |-> {i}], [p |-> <<n>>, q |-> {{n}}], 1..100, SUBSET {1, 2}, (<<1>> :> 2) >>
        Init == n = 0 /\ v = Values
        Next == n < 6 /\ n' = n + 1 /\ v' = Values'
        Intact == v = Values"#;
    let job = Job::new(body, "INIT Init NEXT Next INVARIANT Intact");
    let report = in_stages(&job.request, job.host.clone(), &Shelf::default(), &[0, 0, 0, 0]);
    assert_eq!((report.trace.as_ref().unwrap().states.len(), report.storage.unwrap().resumed), (7, Some(5)));
    assert_same(report, &job.in_memory());
}

#[test]
fn damage_to_any_file_is_refused_by_name_and_nothing_is_removed() {
    let job = Job::wheels(11, "SPECIFICATION Spec PROPERTY Moves");
    let (sound, mut random) = (left(&job, 4), fastrand::Rng::with_seed(1));
    let names: Vec<String> = sound.state().files.keys().cloned().collect();
    assert_eq!(names.len(), 5, "{names:?}");
    for (name, damage) in names.iter().flat_map(|name| (0..12).map(move |damage| (name, damage))) {
        let shelf = sound.copy();
        {
            let files = &mut shelf.state().files;
            let at = random.usize(..files[name].bytes.len());
            match damage {
                0 if !name.starts_with("checkpoint") => drop(files.remove(name)),
                0..3 => files.get_mut(name).unwrap().bytes.truncate(at),
                _ => files.get_mut(name).unwrap().bytes[at] ^= 1 << random.u8(..8),
            }
        }
        let before = shelf.state().files.len();
        assert_error(&job.on(shelf.storage(true)).finish(), "damaged-checkpoint", &format!("shelf/{name} "));
        assert_eq!(shelf.state().files.len(), before);
    }
}

#[test]
fn another_search_is_refused_by_what_differs() {
    let job = Job::wheels(7, "");
    let shelf = left(&job, 1);
    let others = [
        (Job::wheels(8, ""), "T.cfg has changed"),
        (Job::new(&format!("{}Extra == 1", crate::WHEELS), "CONSTANT N = 7 INIT Init NEXT Next "), "T.tla has changed"),
        (job.clone().with(|it| it.constants = vec!["N=9".into()]), "--constant has changed"),
        (job.clone().with(|it| it.no_deadlock = true), "--no-deadlock has changed"),
        (job.clone().with(|it| it.seed = 1), "--seed has changed"),
    ];
    for (other, words) in others {
        assert_error(&other.on(shelf.storage(true)).finish(), "wrong-checkpoint", words);
    }
    assert_error(&job.on(shelf.storage(false)).finish(), "wrong-checkpoint", "has a checkpoint");
    assert_error(&job.on(Shelf::default().storage(true)).finish(), "wrong-checkpoint", "there is no checkpoint");
    assert_same(job.on(shelf.storage(true)).finish(), &job.in_memory());
}

#[test]
fn a_search_for_cycles_that_does_not_fit_leaves_every_state_saved() {
    let (job, shelf) = (Job::wheels(47, "SPECIFICATION Spec PROPERTY Recovers"), Shelf::default());
    let report = job.clone().with(|it| it.memory = Some(6 << 20)).on(shelf.storage(false)).finish();
    assert_eq!((report.verdict, report.stats.queued), (Verdict::Unknown, 0));
    assert_eq!(report.storage.unwrap().saved, Some(report.stats.distinct));
    assert_same(job.on(shelf.storage(true)).finish(), &job.in_memory());
}

struct WithVariable(MemoryHost, [&'static str; 2]);

impl Host for WithVariable {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.0.read(path)
    }

    fn now(&self) -> f64 {
        0.0
    }

    fn cancelled(&self) -> bool {
        false
    }

    fn print(&self, _: &str) {}

    fn stack_bytes(&self) -> usize {
        self.0.stack_bytes()
    }

    fn environment(&self) -> Result<Vec<(String, String)>, String> {
        Ok(vec![("STEP".into(), self.1[0].into()), ("SHLVL".into(), self.1[1].into())])
    }
}

#[test]
fn so_is_other_data_in_a_file_or_in_the_environment() {
    let body = "EXTENDS Integers, Json, IOUtils\nVARIABLE x\nInit == x = 0
        Next == x' = (x + atoi(IOEnv.STEP)) % JsonDeserialize(\"size.json\").size";
    let (job, shelf) = (Job::new(body, "INIT Init NEXT Next"), Shelf::default());
    let check = |size: u32, variables, resume| {
        let mut files = job.host.files.clone();
        files.insert("size.json".into(), format!("{{\"size\": {size}}}").into());
        Check::with_storage(
            job.request.clone(),
            Arc::new(WithVariable(MemoryHost { files }, variables)),
            shelf.storage(resume),
        )
    };
    assert!(was_left(&drive(check(10, ["1", "1"], false), leave_after(2))));
    assert_error(&check(11, ["1", "1"], true).finish(), "wrong-checkpoint", "size.json has changed");
    assert_error(&check(10, ["2", "1"], true).finish(), "wrong-checkpoint", "variable STEP has changed");
    assert_eq!(check(10, ["1", "2"], true).finish().stats.distinct, 10);
}

#[test]
fn a_spec_with_registers_stays_in_memory_and_says_so() {
    let job = Job::new(
        "VARIABLE x\nInit == x = 0 /\\ TLCSet(1, 0)\nNext == x' = (x + 1) % 9 /\\ TLCSet(1, x)",
        "INIT Init NEXT Next",
    );
    let shelf = Shelf::default();
    let report = with_checkpoints(&job, &shelf, 1);
    assert_eq!(
        (report.verdict, &*report.diagnostics[0].code, shelf.state().changes),
        (Verdict::Holds, "not-storable", 0)
    );
    assert_error(&job.on(shelf.storage(true)).finish(), "not-storable", "TLCSet");
}
