//! Runs that do and do not show a verdict.

use ravel_petri_net::{Model, Run, confirm, limits};

use crate::write::net;
use crate::{formula, read};

/// A token goes from `a` to `b` (0), from `b` to `c` (1) and back (2), or from `c` to `d` (3), where it stays.
fn model() -> Model {
    let step = |(from, to)| {
        format!(
            "<transition id='{from}{to}'/><arc source='{from}' target='{from}{to}'/><arc source='{from}{to}' target='{to}'/>"
        )
    };
    let places =
        "<place id='a'><initialMarking>1</initialMarking></place><place id='b'/><place id='c'/><place id='d'/>";
    read(net(&(places.to_owned() + &[('a', 'b'), ('b', 'c'), ('c', 'b'), ('c', 'd')].map(step).concat()))).unwrap()
}

/// The truth that the run shows.
fn shown(text: &str, firings: &[u32], loop_start: Option<usize>) -> Option<bool> {
    let (model, run) = (model(), Run { firings: firings.into(), loop_start });
    let query = formula(&model, text).unwrap();
    let truths = Vec::from_iter([false, true].into_iter().filter(|&truth| confirm(&model.net, &query, truth, &run)));
    assert!(truths.len() < 2);
    truths.first().copied()
}

#[test]
fn a_replay_fires_only_what_is_enabled() {
    let mut net = model().net;
    assert_eq!(net.replay(&[0, 1, 3]), Some(vec![0, 0, 0, 1]));
    assert_eq!([net.replay(&[1]), net.replay(&[0, 4])], [None, None]);
    net.initial[1] = limits::TOKENS;
    assert_eq!(net.replay(&[0]), None);
}

#[test]
fn reachability_is_shown_by_the_last_marking() {
    assert_eq!(shown("EF c = 1", &[0, 1], None), Some(true));
    assert_eq!(shown("!EF c = 1", &[0, 1], None), Some(false));
    assert_eq!(shown("AG !deadlock", &[0, 1, 3], None), Some(false));
    assert_eq!(shown("!AG a = 0", &[], None), Some(true));
    assert_eq!(shown("EF c = 1", &[0, 1, 2], None), None);
    assert_eq!(shown("EF c = 1", &[1], None), None);
    assert_eq!(shown("AG EF a = 1", &[0], None), None);
    assert_eq!(shown("bound(a)", &[], None), None);
}

#[test]
fn a_lasso_has_to_close_and_to_falsify() {
    for text in ["F d = 1", "F G b = 1", "G F a = 1", "X X X c = 1", "G (c = 1 -> X X b = 1)", "d = 0 U d = 1"] {
        assert_eq!(shown(text, &[0, 1, 2], Some(1)), Some(false), "{text}");
        assert_eq!(shown(&format!("!({text})"), &[0, 1, 2], Some(1)), None, "{text}");
    }
    for start in [0, 2, 3, 4, usize::MAX] {
        assert_eq!(shown("F d = 1", &[0, 1, 2], Some(start)), None);
    }
}

#[test]
fn a_dead_marking_repeats() {
    assert_eq!(shown("G F b = 1", &[0, 1, 3], Some(3)), Some(false));
    assert_eq!(shown("G (d = 1 -> X d = 0)", &[0, 1, 3], Some(3)), Some(false));
    assert_eq!(shown("G (d = 1 -> X d = 1)", &[0, 1, 3], Some(3)), None);
}

#[test]
fn a_prefix_shows_only_what_no_continuation_can_mend() {
    for text in ["G c = 0", "a = 1 U d = 1", "X a = 1", "F d = 1 && G b = 0"] {
        assert_eq!(shown(text, &[0, 1], None), Some(false), "{text}");
    }
    for text in ["F d = 1", "G d = 0", "X X X d = 1", "G F a = 1", "F d = 1 || G b = 0"] {
        assert_eq!(shown(text, &[0, 1], None), None, "{text}");
    }
}
