use std::fs;
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use rustix::process::Signal;
use serde_json::Value;

use crate::{Folder, LARGE, Running, assert_ends, assert_same};

/// Below the ports that systems give to outgoing connections, so none is taken before its process starts.
fn free_address() -> String {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    let address =
        || format!("127.0.0.1:{}", 20_000 + std::process::id() % 100 * 100 + u32::from(NEXT.fetch_add(1, Relaxed)));
    std::iter::repeat_with(address).find(|address| TcpListener::bind(address).is_ok()).unwrap()
}

fn cluster(count: usize) -> (Folder, Vec<String>) {
    let (folder, addresses) = (Folder::new(), (0..count).map(|_| free_address()).collect::<Vec<_>>());
    fs::write(folder.path("hosts"), format!("\u{feff}# All on this machine\r\n\r\n{}", addresses.join("  # one\r\n")))
        .unwrap();
    (folder, addresses)
}

fn member(folder: &Folder, index: usize, words: &str) -> Running {
    folder.start(&format!("{words} --hosts hosts --process {index} --workers {}", 1 + index % 2))
}

fn start(folder: &Folder, count: usize, words: &str) -> Vec<Running> {
    (0..count).map(|index| member(folder, index, words)).collect()
}

fn reports(processes: Vec<Running>) -> impl Iterator<Item = Value> {
    processes.into_iter().map(Running::report).collect::<Vec<_>>().into_iter()
}

#[test]
fn three_processes_give_the_verdict_the_counts_and_the_trace_of_one() {
    for (config, verdict) in [("Dials.cfg", "holds"), ("Short.cfg", "violated")] {
        let ((folder, _), words) = (cluster(3), format!("Dials.tla --constant N=23 --config {config}"));
        let expected = folder.check(&words);
        assert_eq!(expected["verdict"], verdict);
        for report in reports(start(&folder, 3, &words)) {
            assert!(
                report["storage"]["processes"] == 3 && report["storage"]["sent"].as_u64() > Some(10_000),
                "{report}"
            );
            assert_same(&report, &expected);
        }
        assert!(!folder.path("Dials.ravel").exists());
    }
}

#[test]
fn a_killed_process_is_never_holds_and_all_go_on_from_their_checkpoint() {
    let (folder, addresses) = cluster(3);
    let mut processes = start(&folder, 3, &format!("{LARGE} --checkpoint 0.02"));
    let mut victim = processes.remove(1);
    assert!(victim.until(|_| folder.saved("Dials.ravel/process-1") > Some(2)));
    victim.signal(Signal::KILL);
    for report in reports(processes) {
        assert_ends(&report, "unknown", &format!("process 1 ({}) was lost", addresses[1]));
        assert_eq!(report["checkpoint"], "Dials.ravel");
    }
    drop(victim);
    let expected = folder.check(LARGE);
    for report in reports(start(&folder, 3, &format!("{LARGE} --resume --memory 3M"))) {
        assert!(report["storage"]["resumed"].as_u64() > Some(0), "{report}");
        assert_same(&report, &expected);
    }
}

#[test]
fn a_cluster_s_checkpoint_of_the_first_format_opens() {
    let ((folder, _), words) = (cluster(2), "Dials.tla --config Short.cfg");
    for report in reports(start(&folder, 2, &format!("{words} --workdir format-1-cluster --resume"))) {
        assert!(report["storage"]["resumed"].as_u64() > Some(10), "{report}");
        assert_same(&report, &folder.check(words));
    }
}

#[test]
fn processes_that_differ_refuse_each_other() {
    let (folder, _) = cluster(2);
    let processes = vec![member(&folder, 0, "Dials.tla"), member(&folder, 1, "Dials.tla --constant N=8")];
    reports(processes).for_each(|report| assert_ends(&report, "error", "differs from this one in --constant"));
}

#[test]
fn a_caller_that_is_no_process_is_ignored() {
    let (folder, addresses) = cluster(2);
    let mut first = member(&folder, 0, "Dials.tla");
    assert!(first.until(|_| TcpStream::connect(&addresses[0]).and_then(|mut it| it.write_all(&[b'?'; 200])).is_ok()));
    reports(vec![first, member(&folder, 1, "Dials.tla")]).for_each(|report| assert_eq!(report["verdict"], "holds"));
}

#[test]
fn the_wait_for_the_others_ends_at_the_time_limit() {
    let (folder, _) = cluster(2);
    assert_ends(&member(&folder, 1, "Dials.tla --timeout 0.2").report(), "unknown", "time limit");
    assert!(!folder.path("Dials.ravel").exists());
}

// Limit: Processes in a cluster
#[test]
fn a_mistake_in_the_list_is_named() {
    let (folder, addresses) = cluster(2);
    assert_ends(&member(&folder, 2, "Dials.tla").report(), "error", "there is no process 2");
    let _taken = TcpListener::bind(&addresses[0]).unwrap();
    assert_ends(&member(&folder, 0, "Dials.tla").report(), "error", "cannot listen on 127.0.0.1:");
    let many: String = (1..=257).map(|port| format!("127.0.0.1:{port}\n")).collect();
    let lists = [
        ("127.0.0.1:7\n127.0.0.1\n", "hosts:2: `127.0.0.1` is not a host and a port"),
        ("127.0.0.1:7\n\n127.0.0.1:7", "hosts:3: 127.0.0.1:7 is listed twice"),
        ("# none", "hosts lists no address"),
        (&many, "hosts:257: a cluster has at most 256 processes"),
    ];
    for (list, words) in lists {
        fs::write(folder.path("hosts"), list).unwrap();
        assert_ends(&member(&folder, 0, "Dials.tla").report(), "error", words);
    }
}
