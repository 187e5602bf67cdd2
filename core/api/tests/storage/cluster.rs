use std::sync::mpsc::{Receiver, Sender, channel};

use ravel_api::report::{Report, Verdict};
use ravel_api::storage::{Peers, Storage, Wish};

use crate::storing::{Shelf, drive, was_left};
use crate::{ENDINGS, Job, assert_error, assert_same};

/// A process that is a thread. It dies after so many rounds.
struct Thread {
    index: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Vec<Receiver<Vec<u8>>>,
    rounds_left: usize,
}

impl Peers for Thread {
    fn index(&self) -> usize {
        self.index
    }

    fn count(&self) -> usize {
        self.to.len()
    }

    fn exchange(&mut self, messages: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, String> {
        self.rounds_left = self.rounds_left.checked_sub(1).ok_or("this process was lost")?;
        self.to.iter().zip(messages).for_each(|(to, message)| drop(to.send(message)));
        self.from.iter().map(|from| from.recv().map_err(|_| "a process was lost".into())).collect()
    }
}

#[derive(Clone, Copy, Default)]
struct Plot {
    resume: bool,
    /// The last process dies after so many rounds.
    death: Option<usize>,
    /// What the first process wishes after every third batch.
    wish: Wish,
}

fn together(jobs: &[Job], shelves: &[Shelf], plot: Plot) -> Vec<Report> {
    let thread = |index| Thread { index, to: Vec::new(), from: Vec::new(), rounds_left: usize::MAX };
    let mut threads: Vec<_> = (0..jobs.len()).map(thread).collect();
    for (from, to) in (0..jobs.len()).flat_map(|from| (0..jobs.len()).map(move |to| (from, to))) {
        let (sender, receiver) = channel();
        threads[from].to.push(sender);
        threads[to].from.push(receiver);
    }
    threads.last_mut().unwrap().rounds_left = plot.death.unwrap_or(usize::MAX);
    std::thread::scope(|scope| {
        let start = |thread: Thread| {
            let index = thread.index;
            let storage =
                Storage { peers: Some(Box::new(thread)), is_expected: true, ..shelves[index].storage(plot.resume) };
            let wish = move |batches| if index == 0 && batches % 3 == 2 { plot.wish } else { Wish::Nothing };
            scope.spawn(move || drive(jobs[index].on(storage), wish))
        };
        threads.into_iter().map(start).collect::<Vec<_>>().into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn shelves(count: usize) -> Vec<Shelf> {
    (0..count).map(|_| Shelf::default()).collect()
}

/// Gives the disks.
#[track_caller]
fn agrees(job: &Job, count: usize) -> Vec<Shelf> {
    let (expected, shelves) = (job.in_memory(), shelves(count));
    together(&vec![job.clone(); count], &shelves, Plot::default())
        .into_iter()
        .for_each(|report| assert_same(report, &expected));
    assert!(shelves.iter().all(|shelf| shelf.state().files.is_empty()));
    shelves
}

#[test]
fn each_process_gives_the_report_of_one_machine() {
    for (config, (size, count)) in
        ENDINGS.into_iter().flat_map(|it| [(5, 1), (7, 2), (17, 3), (11, 7)].map(|shape| (it, shape)))
    {
        agrees(&Job::wheels(size, config), count);
    }
    agrees(&Job::wheels(11, "").with(|it| it.coverage = true), 3);
    agrees(&Job::wheels(11, "_POSSIBLE Far"), 3);
    agrees(
        &Job::new("VARIABLE x\nInit == x \\in 0..9\nNext == x' = x\nLow == x < 7", "INIT Init NEXT Next INVARIANT Low"),
        3,
    );
    agrees(&Job::new("VARIABLE x\nInit == x \\in {}\nNext == x' = x", "INIT Init NEXT Next"), 2);
    let swaps = "CONSTANT S\nVARIABLE f\nInit == f = [s \\in S |-> 0]\nNext == \\E s \\in S : f' = [f EXCEPT ![s] = (@ + 1) % 9]\nAll == Permutations(S)";
    agrees(&Job::new(swaps, "CONSTANT S = {p, q, r, t} INIT Init NEXT Next SYMMETRY All"), 3);
}

#[test]
fn also_when_the_processes_spill() {
    for config in ["", "INVARIANT Near", "INIT Init NEXT Ends"] {
        let shelves = agrees(&Job::wheels(59, config).with(|it| it.memory = Some(3 << 19)), 2);
        assert!(shelves[1].state().kinds.contains(&"spool".into()), "{config}");
    }
}

#[test]
fn a_loss_in_any_round_is_unknown_and_the_search_goes_on_from_the_last_common_checkpoint() {
    let jobs = vec![Job::wheels(13, "CONSTRAINT Low"); 3];
    let (expected, mut resumed) = (jobs[0].in_memory(), 0);
    for death in 1.. {
        let shelves = shelves(3);
        let reports = together(&jobs, &shelves, Plot { death: Some(death), wish: Wish::Checkpoint, resume: false });
        if reports[2].verdict == Verdict::Holds {
            break;
        }
        assert!(
            reports.iter().all(|report| report.reason.as_ref().is_some_and(|it| it.contains("was lost"))),
            "{reports:?}"
        );
        for report in together(&jobs, &shelves, Plot { resume: true, ..Plot::default() }) {
            resumed += u64::from(report.storage.unwrap().resumed > Some(0));
            assert_same(report, &expected);
        }
    }
    assert!(resumed > 60, "{resumed}");
}

#[test]
fn one_process_that_leaves_takes_all_along_and_the_trace_spans_the_break() {
    let (jobs, shelves) = (vec![Job::wheels(17, "INVARIANT Near"); 3], shelves(3));
    assert!(together(&jobs, &shelves, Plot { wish: Wish::Leave, ..Plot::default() }).iter().all(was_left));
    let resume = Plot { resume: true, ..Plot::default() };
    let swapped = [&shelves[1], &shelves[0], &shelves[2]].map(Shelf::clone);
    assert_error(&together(&jobs, &swapped, resume)[0], "wrong-checkpoint", "process 1 of 3");
    assert_error(&together(&jobs[..2], &shelves, resume)[0], "wrong-checkpoint", "process 0 of 3");
    together(&jobs, &shelves, resume).into_iter().for_each(|report| assert_same(report, &jobs[0].in_memory()));
}

#[test]
fn after_a_violation_too_each_process_has_what_all_have_counted() {
    let job = Job::wheels(17, "INVARIANT Near").with(|it| it.coverage = true);
    let found =
        |report: &Report| report.coverage.iter().flat_map(|it| &it.actions).map(|it| it.distinct).collect::<Vec<_>>();
    let reports = together(&vec![job.clone(); 3], &shelves(3), Plot::default());
    assert!(reports.iter().all(|report| report.coverage == reports[0].coverage));
    assert_eq!(found(&reports[0]), found(&job.in_memory()));
}

#[test]
fn folders_of_different_runs_are_refused() {
    let (job, leave) = (Job::wheels(31, ""), Plot { wish: Wish::Leave, ..Plot::default() });
    // With less memory the batches are smaller, so the two runs save at different moments.
    let runs = [None, Some(1 << 20)].map(|memory| {
        let (jobs, shelves) = (vec![job.clone().with(|it| it.memory = memory); 2], shelves(2));
        (0..3).for_each(|stage| drop(together(&jobs, &shelves, Plot { resume: stage > 0, ..leave })));
        shelves
    });
    let mixed = [runs[0][0].clone(), runs[1][1].clone()];
    for report in together(&vec![job; 2], &mixed, Plot { resume: true, ..Plot::default() }) {
        assert_error(&report, "wrong-checkpoint", "are not of one run");
    }
}

#[test]
fn processes_with_different_specs_refuse_each_other() {
    let reports = together(&[Job::wheels(7, ""), Job::wheels(8, "")], &shelves(2), Plot::default());
    assert_error(&reports[0], "wrong-checkpoint", "process 1 differs from this one in T.cfg");
    assert_error(&reports[1], "wrong-checkpoint", "process 0 differs from this one in T.cfg");
}

#[test]
fn what_a_cluster_cannot_check_is_refused_by_name() {
    let temporal = Job::wheels(7, "SPECIFICATION Spec PROPERTY Moves");
    for (job, words) in [(temporal, "Moves"), (Job::wheels(7, "").with(|it| it.reduce = true), "--reduce")] {
        assert_error(&together(&[job], &shelves(1), Plot::default())[0], "not-for-clusters", words);
    }
}
