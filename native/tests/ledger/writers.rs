use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Stdio;

use ravel_ledger::{Error, Kind, NewEntry};
use ravel_ledger_store::Store;

use crate::{command, line, ravel, text_of};

fn files(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn writers_at_once_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("l"), line(0, "active", &[])).unwrap();
    let write = |writer: usize| -> Vec<_> {
        let add = |round: usize| {
            let text = format!("{writer}-{round}");
            let (code, id, stderr) = ravel(folder, &format!("add --store l --text {text}"));
            assert_eq!(code, 0, "{stderr}");
            if writer == 0 {
                assert_eq!(ravel(folder, ["retract --store l --entry e1", "undo --store l"][round % 2]).0, 0);
            }
            (id.trim().to_owned(), text)
        };
        (0..12).map(add).collect()
    };
    let added: BTreeSet<_> = std::thread::scope(|scope| {
        [0, 1, 2, 3]
            .map(|writer| scope.spawn(move || write(writer)))
            .into_iter()
            .flat_map(|it| it.join().unwrap())
            .collect()
    });
    let ledger = Store::new(folder.join("l")).read().unwrap();
    assert_eq!(ledger.active().skip(1).map(|it| (it.id().to_owned(), it.text())).collect::<BTreeSet<_>>(), added);
    assert_eq!((added.len(), ledger.history().len()), (48, 12));
    assert!(cfg!(not(unix)) || files(folder) == ["l"]);
}

#[test]
fn a_killed_writer_leaves_all_of_its_change_or_none() {
    const SIZE: usize = 5000;
    let folder = tempfile::tempdir().unwrap();
    let (folder, store) = (folder.path(), Store::new(folder.path().join("l")));
    let text = text_of(&(0..SIZE).map(|node| Vec::from_iter(node.checked_sub(1))).collect::<Vec<_>>());
    for round in 0..12 {
        fs::write(store.path(), &text).unwrap();
        let mut writer = command(folder, "retract --store l --entry e1").stdout(Stdio::null()).spawn().unwrap();
        // It dies as soon as it has the lock, or while it writes.
        let sign = folder.join(if round % 3 == 0 { "l.ravel-lock".into() } else { format!("l.{}.tmp", writer.id()) });
        while !sign.exists() && writer.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        writer.kill().unwrap();
        writer.wait().unwrap();

        store.append(vec![NewEntry::new(Kind::Claim, "A", "after")]).unwrap();
        let ledger = store.read().unwrap();
        assert_eq!(ledger.entries().count(), SIZE + 1);
        assert!(matches!((ledger.active().count() - 1, ledger.history().len()), (SIZE, 0) | (0, 1)));
        assert!(cfg!(not(unix)) || files(folder) == ["l"], "{:?}", files(folder));
    }
}

#[test]
fn a_failed_transaction_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path().join("new/l"));
    let entry = NewEntry::new(Kind::Claim, "A", "t");
    assert!(store.append(vec![entry.clone(), entry.citing(["e7"])]).is_err());
    assert_eq!(store.transact(|ledger| Ok::<_, Error>(ledger.entries().count())).unwrap(), 0);
    assert!(!store.path().exists());
}

#[test]
fn a_torn_line_is_reported_and_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("l"), line(0, "active", &[]) + r#"{"id":"e2","ty"#).unwrap();
    let (code, _, warning) = ravel(folder, "show --store l");
    assert!(code == 0 && warning.contains("line 2 of l is cut short"), "{warning}");
    assert_eq!(ravel(folder, "add --store l --text t").1, "e2\n");
    assert_eq!(fs::read_to_string(folder.join("l.torn")).unwrap(), "{\"id\":\"e2\",\"ty\n");
    assert_eq!(ravel(folder, "show --store l").2, "");
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (folder, real) = (folder.path(), folder.path().join("real"));
    symlink("real", folder.join("l")).unwrap();
    assert_eq!(ravel(folder, "add --store l --text t").0, 0);
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    assert_eq!(ravel(folder, "retract --store l --entry e1").0, 0);
    assert!(folder.join("l").is_symlink() && fs::read_to_string(&real).unwrap().contains("retracted"));
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o600);

    fs::set_permissions(&real, fs::Permissions::from_mode(0o400)).unwrap();
    symlink("loop", folder.join("loop")).unwrap();
    for store in ["l", "loop", "."] {
        let (code, _, error) = ravel(folder, &format!("add --store {store} --text t"));
        assert!(code == 2 && error.contains("unwritable-file"), "{error}");
    }
}
