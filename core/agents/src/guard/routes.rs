//! Finds the actions of a next-state relation, and what stands around each call of one.

use alloc::vec::Vec;

use ravel_base::Sources;
use ravel_tla_resolve::{Bound, Builtin, DefId, DefKind, ExprId, ExprKind, Level, Levels, LocalId, Named, Spec};

/// Bounds on the walk, which definitions that call each other twice could make exponential.
pub const ROUTES: usize = 10_000;
pub const DEPTH: usize = 200;

/// One thing that stands between the top of the relation and a call.
#[derive(Clone)]
pub enum Link {
    /// A bound without a set admits any value.
    Exists(Vec<Bound>),
    /// The conjuncts before and after.
    And(Vec<ExprId>, Vec<ExprId>),
    /// The condition of an IF, and the value that it has here.
    When(ExprId, bool),
    Let(Vec<DefId>),
    /// The parameters of a definition that the call stands in, and their arguments.
    Bind(Vec<LocalId>, Vec<ExprId>),
}

#[derive(Clone)]
pub struct Route {
    /// Outermost first.
    pub links: Vec<Link>,
    pub action: DefId,
    pub args: Vec<ExprId>,
    /// Where the call stands.
    pub place: ExprId,
    /// Whether to suggest it. One that only groups other actions is not, nor one that a suggested action calls.
    pub offered: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Top,
    Group,
    Action,
}

struct Finder<'a> {
    spec: &'a Spec,
    sources: &'a Sources,
    levels: &'a mut Levels,
    links: Vec<Link>,
    visits: usize,
}

/// Gives `None` past the limit.
pub fn find(spec: &Spec, sources: &Sources, levels: &mut Levels, next: &Named) -> Option<Vec<Route>> {
    let mut finder = Finder { spec, sources, levels, links: Vec::new(), visits: 0 };
    let (mut top, next_name) = (next.expr, &*next.name);
    // The relation's own name is no action, also where it stands in an instance.
    while let ExprKind::Call(def, args) = &spec[top].kind
        && args.is_empty()
        && !spec[*def].local
        && !spec[*def].recursive
        && (spec[*def].name == next_name || spec[*def].name.ends_with("Next"))
    {
        top = spec[*def].body;
    }
    let routes = finder.walk(top, Within::Top);
    (finder.visits <= ROUTES).then_some(routes)
}

/// Whether an event could name the definition, if it is an action.
pub fn is_nameable(spec: &Spec, sources: &Sources, def: DefId) -> bool {
    let def = &spec[def];
    let takes_values = def.params.iter().all(|&param| spec[param].arity == 0);
    def.kind == DefKind::Operator && !def.local && takes_values && !sources[def.span.file].built_in
}

impl Finder<'_> {
    fn walk(&mut self, expr: ExprId, within: Within) -> Vec<Route> {
        self.visits += 1;
        if self.visits > ROUTES || self.links.len() > DEPTH {
            self.visits = ROUTES + 1;
            return Vec::new();
        }
        let spec = self.spec;
        match &spec[expr].kind {
            ExprKind::Builtin(Builtin::Or, parts) => parts.iter().flat_map(|&part| self.walk(part, within)).collect(),
            ExprKind::Exists(bounds, body) if bounds.iter().all(|bound| bound.set.is_some()) => {
                self.under(Link::Exists(bounds.to_vec()), *body, within)
            }
            ExprKind::Let(defs, body) => self.under(Link::Let(defs.to_vec()), *body, within),
            ExprKind::Call(def, args) if !spec[*def].recursive => self.call(*def, args, expr, within),
            // In an action, these are its own business: what they call is a helper, which an event must not reach.
            ExprKind::If(test, yes, no) if within == Within::Top => {
                let mut routes = self.under(Link::When(*test, true), *yes, within);
                routes.extend(self.under(Link::When(*test, false), *no, within));
                routes
            }
            ExprKind::Case { arms, other } if within == Within::Top => {
                let (outer, mut routes) = (self.links.len(), Vec::new());
                for &(test, arm) in arms {
                    routes.extend(self.under(Link::When(test, true), arm, within));
                    self.links.push(Link::When(test, false));
                }
                routes.extend(other.map(|arm| self.walk(arm, within)).unwrap_or_default());
                self.links.truncate(outer);
                routes
            }
            ExprKind::Builtin(Builtin::And, parts) if within == Within::Top => {
                let link = |at: usize| Link::And(parts[..at].into(), parts[at + 1..].into());
                let choices: Vec<_> = (0..parts.len()).map(|at| self.under(link(at), parts[at], within)).collect();
                // The others keep a history or a clock. They offer fewer choices, or take no arguments.
                let width = |routes: &Vec<Route>| (routes.len(), routes.iter().any(|route| !route.args.is_empty()));
                let widest = choices.iter().map(width).max();
                choices.into_iter().filter(|routes| Some(width(routes)) == widest).flatten().collect()
            }
            _ => Vec::new(),
        }
    }

    fn under(&mut self, link: Link, expr: ExprId, within: Within) -> Vec<Route> {
        self.links.push(link);
        let routes = self.walk(expr, within);
        self.links.pop();
        routes
    }

    fn call(&mut self, def: DefId, args: &[ExprId], place: ExprId, within: Within) -> Vec<Route> {
        let spec = self.spec;
        let (link, body) = (Link::Bind(spec[def].params.clone(), args.into()), spec[def].body);
        if !is_nameable(spec, self.sources, def) {
            return self.under(link, body, within);
        } else if self.levels.of(spec, place) != Level::Action {
            return Vec::new();
        }
        let is_group = self.is_group(body);
        let offered = within != Within::Action && !is_group;
        let mut routes =
            Vec::from([Route { links: self.links.clone(), action: def, args: args.into(), place, offered }]);
        let inner = if offered || within == Within::Action { Within::Action } else { Within::Group };
        routes.extend(self.under(link, body, inner));
        routes
    }

    /// Whether it is a choice between calls and nothing else.
    fn is_group(&self, body: ExprId) -> bool {
        let inner = |mut expr: ExprId| {
            while let ExprKind::Exists(_, body) | ExprKind::Let(_, body) = self.spec[expr].kind {
                expr = body;
            }
            &self.spec[expr].kind
        };
        let is_call = |&part: &ExprId| matches!(inner(part), ExprKind::Call(..));
        matches!(inner(body), ExprKind::Builtin(Builtin::Or, parts) if parts.iter().all(is_call))
    }
}
