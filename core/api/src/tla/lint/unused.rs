//! Names of the root module that nothing uses.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Sources};
use ravel_tla_resolve::{Levels, Spec};
use ravel_tla_syntax::ast::{Definition, DefinitionKind, Expr, ExprKind, Junction, Name, Selector, Unit, UnitKind};

use super::mentions::{Mentions, each_expr};
use super::surroundings::Surroundings;
use super::unchecked::is_claim;

pub const DEFINITION: &str = "unused-definition";
pub const CONSTANT: &str = "unused-constant";
pub const VARIABLE: &str = "unused-variable";

/// Tools and readers look for these by name.
const ENTRY_POINTS: [&str; 6] = ["Init", "Next", "Spec", "AnimView", "AnimAlias", "AnimWatch"];

pub fn find(
    around: &Surroundings,
    spec: &Spec,
    sources: &Sources,
    levels: &mut Levels,
    is_configured: bool,
) -> Vec<Diagnostic> {
    let (mut units, names) = (around.root.units.clone(), &around.names);
    let path = &*sources[around.root.span.file].path;
    let mut all = Mentions::default();
    units.iter_mut().for_each(|unit| all.unit(unit));
    let is_next = |unit: &Unit| matches!(&unit.kind, UnitKind::Definition(it) if it.name.text == "Next");
    // A library's names are for modules that may be anywhere.
    let is_library = spec.variables.is_empty() || !is_configured && !units.iter().any(is_next);
    let is_exempt =
        |name: &str| name.starts_with('_') || around.is_generated(name, path) || names.parameters.contains(name);
    let claims = spec.def_ids().filter(|&def| is_claim(spec, def, levels));
    let claims: BTreeSet<&str> = claims.map(|def| &*spec[def].name).collect();
    let idle = idle_mentions(&mut units);

    let mut found = Vec::new();
    for unit in &mut units {
        let own = Mentions::of_unit(unit);
        match &unit.kind {
            UnitKind::Definition(definition) => {
                let name = &*definition.name.text;
                // A formula that stands by itself is `unchecked-property`'s concern.
                let is_for_others = is_library
                    || names.is_used_elsewhere(name, path)
                    || ENTRY_POINTS.contains(&name)
                    || claims.contains(name);
                if all.count(name) == own.count(name) && !is_exempt(name) && (definition.local || !is_for_others) {
                    found.push(unused(DEFINITION, &definition.name, "is never used", "use it, or remove it"));
                }
            }
            UnitKind::Constants(list) if !is_library => {
                let is_unused =
                    |it: &&Name| !all.has(&it.text) && !names.borrowed.contains(&it.text) && !is_exempt(&it.text);
                let hint = "remove it here and in the configuration";
                let constants = list.iter().map(|it| &it.name).filter(is_unused);
                found.extend(constants.map(|name| unused(CONSTANT, name, "is never used", hint)));
            }
            UnitKind::Variables(list) if !is_library => {
                let is_unused = |it: &&Name| {
                    let name = &*it.text;
                    all.count(name) <= idle.count(name) && !names.borrowed.contains(name) && !is_exempt(name)
                };
                let (what, hint) = ("is never read and never changed", "use it, or remove it");
                // The translator renames a variable that several processes have.
                let written = |name: &Name| Name { text: sources.text(name.span).into(), span: name.span };
                found.extend(list.iter().filter(is_unused).map(|name| unused(VARIABLE, &written(name), what, hint)));
            }
            _ => {}
        }
    }
    let in_let = unused_in_lets(&mut units).into_iter().filter(|name| !is_exempt(&name.text));
    let hint = "use it, or remove it; a LET evaluates only what is used";
    found.extend(in_let.map(|name| unused(DEFINITION, &name, "is never used in its LET", hint)));
    found
}

fn unused(code: &'static str, name: &Name, what: &str, hint: &str) -> Diagnostic {
    let kind = match code {
        CONSTANT => "the constant ",
        VARIABLE => "the variable ",
        _ => "",
    };
    Diagnostic::warning(Phase::Semantic, code, name.span, format!("{kind}`{}` {what}", name.text)).hint(hint)
}

fn unused_in_lets(units: &mut [Unit]) -> Vec<Name> {
    let (mut found, mut selected) = (Vec::new(), BTreeSet::<String>::new());
    let mut visit = |expr: &mut Expr| {
        // `Op!name` reaches into a LET from outside.
        if let ExprKind::Path(selectors) = &expr.kind {
            let name = |it: &Selector| if let Selector::Name(name, _) = it { Some(name.text.clone()) } else { None };
            selected.extend(selectors.iter().skip(1).filter_map(name));
        }
        let ExprKind::Let(units, body) = &mut expr.kind else { return };
        let mut all = Mentions::default();
        all.expr(body);
        units.iter_mut().for_each(|unit| all.unit(unit));
        for unit in units {
            let own = Mentions::of_unit(unit);
            if let UnitKind::Definition(definition) = &unit.kind
                && all.count(&definition.name.text) == own.count(&definition.name.text)
            {
                found.push(definition.name.clone());
            }
        }
    };
    for unit in units.iter_mut().filter(|unit| matches!(unit.kind, UnitKind::Definition(_))) {
        each_expr(unit, &mut visit);
    }
    found.retain(|name| !selected.contains(&name.text));
    found
}

/// The mentions that every variable needs: its first value, its place in `vars`, UNCHANGED and `x' = x`.
fn idle_mentions(units: &mut [Unit]) -> Mentions {
    let mut idle = Mentions::default();
    for unit in units {
        each_expr(unit, |expr| match &expr.kind {
            ExprKind::Apply(name, operands) if name.text == "UNCHANGED" => {
                operands.iter().for_each(|operand| listed(operand, &mut idle));
            }
            ExprKind::Apply(name, sides) if name.text == "=" && is_kept(sides) => {
                // Once for each side.
                idle.note(&sides[1]);
                idle.note(&sides[1]);
            }
            _ => {}
        });
        let UnitKind::Definition(definition) = &unit.kind else { continue };
        let Definition { name, kind: DefinitionKind::Operator { body, .. }, .. } = &**definition else { continue };
        if name.text == "vars" {
            listed(body, &mut idle);
        } else if name.text == "Init" {
            started(body, &mut idle);
        }
    }
    idle
}

fn is_kept(sides: &[Expr]) -> bool {
    let [Expr { kind: ExprKind::Apply(prime, operand), .. }, Expr { kind: ExprKind::Apply(right, _), .. }] = sides
    else {
        return false;
    };
    prime.text == "'"
        && matches!(&operand[..], [Expr { kind: ExprKind::Apply(left, _), .. }] if left.text == right.text)
}

fn listed(expr: &Expr, idle: &mut Mentions) {
    match &expr.kind {
        ExprKind::Tuple(items) => items.iter().for_each(|item| listed(item, idle)),
        _ => idle.note(expr),
    }
}

fn started(expr: &Expr, idle: &mut Mentions) {
    match &expr.kind {
        ExprKind::Junction { junction: Junction::And, items, .. } => items.iter().for_each(|it| started(it, idle)),
        ExprKind::Apply(name, sides) if matches!(&*name.text, "=" | "\\in") => {
            sides.iter().take(1).for_each(|left| idle.note(left));
        }
        _ => {}
    }
}
