use ravel_api::report::Verdict;
use ravel_api::storage::Storage;

use crate::storing::{Shelf, drive, in_stages, leave_after};
use crate::{ENDINGS, Job, assert_same};

/// Gives the kinds of file that were used.
fn spill(job: Job, memory: u64) -> Vec<String> {
    let (job, shelf) = (job.with(|it| (it.memory, it.workers) = (Some(memory), Some(2))), Shelf::default());
    assert_same(job.on(shelf.storage(false)).finish(), &job.in_memory());
    assert!(shelf.state().files.is_empty());
    shelf.state().kinds.clone()
}

#[test]
fn every_ending_is_that_of_a_search_in_memory() {
    for config in ENDINGS {
        let kinds = spill(Job::wheels(47, config), 3 << 19);
        assert!(
            ["queue", "seen", "spool", "links"].iter().all(|kind| kinds.contains(&kind.to_string())),
            "{config}: {kinds:?}"
        );
    }
}

#[test]
fn a_temporal_property_is_checked_with_its_graph_on_disk() {
    for (property, verdict) in
        [("Moves", Verdict::Holds), ("Settles", Verdict::Violated), ("Recovers", Verdict::Violated)]
    {
        let job = Job::wheels(47, &format!("SPECIFICATION Spec PROPERTY {property}"));
        let attempt = |megabytes: u64| {
            let (job, shelf) = (job.clone().with(|it| it.memory = Some(megabytes << 20)), Shelf::default());
            let report = job.on(Storage { checkpoints: false, ..shelf.storage(false) }).finish();
            (report.verdict != Verdict::Unknown).then(|| (report, shelf.state().kinds.clone()))
        };
        // The least memory in which the search for cycles fits.
        let (report, kinds) = (3..16).find_map(attempt).unwrap();
        assert!(kinds.contains(&"edges".into()) && kinds.contains(&"seen".into()), "{property}: {kinds:?}");
        assert_eq!(report.verdict, verdict);
        assert_same(report, &job.in_memory());
    }
}

#[test]
fn a_state_that_a_constraint_cuts_off_counts_once_beside_a_temporal_property() {
    let body = r"VARIABLES x, y
        Next == \/ x' = (x + 1) % 40 /\ y' = y
                \/ y' = (y + 1) % 40 /\ x' = x
                \/ \E k \in 0..299 : x' = -1 /\ y' = ((x * 40 + y) * 300 + k) % 150000
        Spec == x = 0 /\ y = 0 /\ [][Next]_<<x, y>>
        Inside == x >= 0
        Returns == []<>Inside";
    assert!(
        spill(Job::new(body, "SPECIFICATION Spec CONSTRAINT Inside PROPERTY Returns"), 2 << 20)
            .contains(&"seen".into())
    );
}

#[test]
fn large_states_many_successors_and_narrow_levels_all_fit() {
    let shapes = [
        (
            r"x = 1 /\ y = [i \in 1..4000 |-> 0]",
            r"\E k \in 0..1 : x' = (IF x < 512 THEN 2 * x + k ELSE x) /\ y' = [y EXCEPT ![1] = x']",
        ),
        (r"x \in 1..500 /\ y = 0", r"x' = x /\ y' \in IF y = 0 THEN 1..600 ELSE {y}"),
        (r"x = 0 /\ y = 0", r"x' = (x + 1) % 200000 /\ y' = y"),
    ];
    for (init, next) in shapes {
        let job = Job::new(&format!("VARIABLES x, y\nInit == {init}\nNext == {next}"), "INIT Init NEXT Next");
        assert!(spill(job, 3 << 20).contains(&"links".into()), "{next}");
    }
}

#[test]
fn options_that_count_or_restart_give_the_same() {
    spill(Job::wheels(47, "").with(|it| it.coverage = true), 3 << 19);
    spill(Job::wheels(47, "INVARIANT Near").with(|it| it.keep_going = true), 3 << 19);
}

#[test]
fn a_search_that_has_spilled_resumes_with_more_memory_or_less() {
    let job = Job::wheels(47, "");
    let (expected, small) = (job.in_memory(), job.clone().with(|it| it.memory = Some(3 << 19)));
    assert_same(in_stages(&small.request, job.host.clone(), &Shelf::default(), &[300, 300, 100]), &expected);
    for (first, second, batches) in [(&small, &job, 900), (&job, &small, 25)] {
        let shelf = Shelf::default();
        let left = drive(first.on(shelf.storage(false)), leave_after(batches));
        assert!(left.storage.unwrap().saved > Some(50_000), "{left:?}");
        assert_same(second.on(shelf.storage(true)).finish(), &expected);
    }
}

#[test]
fn without_checkpoints_the_disk_is_only_scratch() {
    let (job, shelf) = (Job::wheels(47, "").with(|it| it.memory = Some(3 << 19)), Shelf::default());
    assert_same(job.on(Storage { checkpoints: false, ..shelf.storage(false) }).finish(), &job.in_memory());
    assert!(shelf.state().kinds.contains(&"seen".into()) && !shelf.state().kinds.contains(&"draft".into()));
}
