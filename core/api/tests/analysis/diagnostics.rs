use ravel_api::Check;
use ravel_api::report::Severity;

use crate::{ALGORITHM, CHANNEL, algorithm, analysis, host, module, request};

const BIT: &str = "VARIABLE b\nInit == b = 0\nNext == b' = b";

#[test]
fn they_are_those_of_a_check() {
    let config = "INIT Init NEXT Next";
    for (spec, config, code, line) in [
        (module("T", "A == (1"), config, "unclosed-bracket", 2),
        (module("T", &format!("{BIT}\nA == Nxet")), config, "unknown-name", 5),
        (module("T", &format!("{BIT}\nA == Len(b)")), config, "missing-extends", 5),
        (module("T", BIT), "INIT Init\nNEXT Step", "unknown-config-name", 2),
        (algorithm("gain + step", "gain + stop"), config, "unknown-name", 15),
        (algorithm("goto Work", "goto Rest"), config, "unknown-label", 16),
    ] {
        let files = [("T.tla", &*spec), ("T.cfg", config)];
        let found = analysis(&files).diagnostics;
        assert_eq!((&*found[0].code, found[0].location.as_ref().unwrap().line), (code, line), "{found:?}");
        assert_eq!(found, Check::new(request("T.tla"), host(&files)).finish().diagnostics);
    }
}

#[test]
fn a_missing_configuration_is_no_error() {
    let found = analysis(&[("T.tla", &module("T", BIT))]);
    assert_eq!((found.module.as_deref(), found.diagnostics.len(), found.proposal.is_some()), (Some("T"), 0, true));
    assert_eq!(analysis(&[("T.tla", &module("T", BIT)), ("T.cfg", "")]).proposal, None);
    assert_eq!(analysis(&[("T.tla", &module("T", "A == B"))]).proposal, None);
}

#[test]
fn the_header_gives_the_name() {
    assert_eq!(analysis(&[("T.tla", &module("Other", "A =="))]).module.as_deref(), Some("Other"));
    let found = analysis(&[("T.tla", "A == 1")]);
    assert_eq!((found.module, &*found.diagnostics[0].code), (None, "missing-module-header"));
}

fn symbols(files: &[(&str, &str)]) -> String {
    analysis(files).symbols.into_iter().map(|symbol| symbol.signature).collect::<Vec<_>>().join(" ")
}

#[test]
fn symbols_are_the_users_own() {
    let spec = module("T", "EXTENDS Naturals, Channel\nVARIABLE z\nBroken == (\nA(n) == LET B == n IN B");
    assert_eq!(symbols(&[("T.tla", &spec), ("Channel.tla", CHANNEL)]), "z Broken A(n) Data wire Send(d)");
    assert_eq!(symbols(&[("T.tla", &algorithm("end if", "end"))]), "N total Over(limit) step Small");
}

#[test]
fn an_animation_beside_the_spec() {
    let (spec, drawing) =
        (module("T", BIT), module("T_anim", "EXTENDS T, SVG\nDot == 1\nAnimView == Circle(b, 0, 1, <<>>)"));
    assert_eq!(symbols(&[("T.tla", &spec), ("T_anim.tla", &drawing)]), "b Init Next AnimView");
    assert_eq!(analysis(&[("T.tla", &spec), ("T_anim.tla", &drawing)]).diagnostics, []);
    let found = analysis(&[("T.tla", &spec), ("T_anim.tla", &drawing.replace("Circle", "Cirlce"))]).diagnostics;
    let found: Vec<_> = found.iter().map(|it| (it.severity, &*it.location.as_ref().unwrap().file)).collect();
    assert_eq!(found, [(Severity::Warning, "T_anim.tla")]);
}

#[test]
fn the_translation_follows_the_algorithm() {
    let translation = |text: &str| analysis(&[("T.tla", text)]).translation;
    assert!(translation(ALGORITHM).unwrap().contains("Work(self) =="));
    assert!(translation(&algorithm("total = 0", "total = 77")).unwrap().contains("total = 77"));
    assert!(translation(&algorithm("< 9", "< <")).is_some());
    assert_eq!(translation(&algorithm("end if", "end")), None);
    assert_eq!(translation(&module("T", BIT)), None);
}
