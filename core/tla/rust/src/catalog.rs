//! The enums and structs of the module, and their names.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Sources;
use ravel_tla_resolve::{DefKind, ExprKind, ModelValueId, Spec, StringId, VarId};
use ravel_tla_types::{Type, Types};

use crate::code::Code;
use crate::names::{self, METHODS, Namer, TYPES, pascal, snake};
use crate::ty::Ty;

/// The model values of one constant set, or one that is in none.
pub struct Class {
    pub name: String,
    pub values: Vec<ModelValueId>,
}

/// An enum or a struct.
pub struct Declared {
    pub ty: Ty,
    pub name: String,
    /// The variants or the fields.
    pub members: Vec<String>,
    /// By what each is for, its name and the rest of its text.
    pub methods: BTreeMap<String, (String, String)>,
}

pub struct Catalog<'a> {
    pub spec: &'a Spec,
    sources: &'a Sources,
    /// By their least values.
    pub classes: Vec<Class>,
    /// The class of each model value, and its position there.
    memberships: BTreeMap<ModelValueId, (usize, usize)>,
    pub declared: Vec<Declared>,
    /// The position of each type among `declared`.
    positions: BTreeMap<Ty, usize>,
    /// The variants of `Str`.
    pub strings: BTreeMap<StringId, String>,
    /// The records that states hold.
    pub stored: Vec<Ty>,
    types: Namer,
    variants: Namer,
}

impl<'a> Catalog<'a> {
    pub fn new(spec: &'a Spec, sources: &'a Sources, types: &Types) -> Self {
        let (classes, mut memberships) = (classes(spec, types), BTreeMap::new());
        for (class, Class { values, .. }) in classes.iter().enumerate() {
            memberships.extend(values.iter().enumerate().map(|(at, &value)| (value, (class, at))));
        }
        Catalog {
            spec,
            sources,
            classes,
            memberships,
            declared: Vec::new(),
            positions: BTreeMap::new(),
            strings: BTreeMap::new(),
            stored: Vec::new(),
            types: Namer::without(TYPES),
            variants: Namer::without("Self"),
        }
    }

    /// `None` if a part of it is not known.
    pub fn import(&self, ty: &Type) -> Option<Ty> {
        let all = |types: &[Type]| types.iter().map(|ty| self.import(ty)).collect::<Option<Vec<_>>>();
        Some(match ty {
            Type::Any | Type::Open(_) | Type::Operator(..) => return None,
            Type::Nothing => Ty::Never,
            Type::Bool => Ty::Bool,
            Type::Int => Ty::Int,
            Type::Str => Ty::Str,
            Type::Model { values, .. } => Ty::union(values.iter().map(|&value| Ty::Model(self.membership(value).0))),
            Type::Set(element) => Ty::set(self.import(element)?),
            Type::Seq(item) => Ty::seq(self.import(item)?),
            Type::Tuple(items) => Ty::tuple(all(items)?),
            Type::Function(key, value) => Ty::map(self.import(key)?, self.import(value)?),
            Type::Record(fields) => {
                let rank = |name| Some(StringId(self.spec.strings.iter().position(|it| it == name)? as u32));
                let fields = fields.iter().map(|(name, ty)| Some((rank(name)?, self.import(ty)?)));
                Ty::Record(fields.collect::<Option<BTreeMap<_, _>>>()?.into_iter().collect())
            }
            Type::Union(parts) => Ty::union(all(parts)?),
        })
    }

    fn membership(&self, value: ModelValueId) -> (usize, usize) {
        self.memberships.get(&value).copied().unwrap_or_default()
    }

    /// The value of a class that is just one model value. In a union it needs no payload.
    pub fn lone(&self, ty: &Ty) -> Option<ModelValueId> {
        let Class { name, values } = if let Ty::Model(class) = ty { &self.classes[*class] } else { return None };
        (values.len() == 1 && *name == self.spec[values[0]]).then_some(values[0])
    }

    pub fn model_value(&mut self, value: ModelValueId) -> Code {
        let (class, at) = self.membership(value);
        let Declared { name, members, .. } = self.declare(&Ty::Model(class), "");
        Code::call(Ty::Model(class), format!("{name}::{}", members[at]))
    }

    pub fn string(&mut self, id: StringId) -> String {
        format!("Str::{}", self.strings.entry(id).or_insert_with(|| self.variants.take(&pascal(&self.spec[id]))))
    }

    /// For records that become maps, whose keys are values.
    pub fn fields_as_strings(&mut self, ty: &Ty) {
        if let Ty::Record(fields) = ty {
            fields.iter().for_each(|field| drop(self.string(field.0)));
        }
        ty.children().into_iter().for_each(|child| self.fields_as_strings(child));
    }

    pub fn name(&mut self, ty: &Ty) -> String {
        self.named(ty, "")
    }

    /// `hint` is the variable or the field that has the type, after which a new struct or enum may be named.
    pub fn named(&mut self, ty: &Ty, hint: &str) -> String {
        let one = || match hint.strip_suffix('s') {
            _ if hint.is_empty() => String::new(),
            Some(stem) if !stem.is_empty() && !stem.ends_with(['s', 'u']) => stem.into(),
            _ => format!("{hint} item"),
        };
        match ty {
            Ty::Never => "tla::Nothing".into(),
            Ty::Bool => "bool".into(),
            Ty::Int => "i64".into(),
            Ty::Str => "Str".into(),
            Ty::Set(element) => format!("BTreeSet<{}>", self.named(element, &one())),
            Ty::Seq(item) => format!("Vec<{}>", self.named(item, &one())),
            Ty::Map(key, value) => format!("BTreeMap<{}, {}>", self.name(key), self.named(value, hint)),
            Ty::Tuple(items) => names::tuple(&items.iter().map(|item| self.name(item)).collect::<Vec<_>>()),
            _ => self.declare(ty, hint).name.clone(),
        }
    }

    pub fn members(&mut self, ty: &Ty) -> Vec<String> {
        self.declare(ty, "").members.clone()
    }

    pub fn variant(&mut self, union: &Ty, part: &Ty) -> String {
        let at = union.parts().iter().position(|it| it == part).unwrap_or_default();
        let Declared { name, members, .. } = self.declare(union, "");
        format!("{name}::{}", members[at])
    }

    pub fn method(&mut self, union: &Ty, key: String, name: &str, text: String) -> String {
        let methods = &mut self.declare(union, "").methods;
        let is_taken = |name: &str| METHODS.split(' ').any(|it| it == name) || methods.values().any(|it| it.0 == name);
        let name = names::free(name, is_taken);
        methods.entry(key).or_insert((name, text)).0.clone()
    }

    fn declare(&mut self, ty: &Ty, hint: &str) -> &mut Declared {
        if let Some(&at) = self.positions.get(ty) {
            return &mut self.declared[at];
        }
        let spec = self.spec;
        let (wishes, members): (Vec<String>, Vec<String>) = match ty {
            Ty::Model(class) => {
                let Class { name, values } = &self.classes[*class];
                (vec![name.clone(), format!("{name} value")], values.iter().map(|&it| pascal(&spec[it])).collect())
            }
            Ty::Record(fields) => {
                fields.iter().for_each(|(name, ty)| drop(self.named(ty, &spec[*name])));
                let members: Vec<_> = fields.iter().map(|field| snake(&spec[field.0])).collect();
                let mut wishes = self.record_names(fields);
                wishes.extend([hint.into(), members[..members.len().min(3)].join(" ")]);
                (wishes, members)
            }
            _ => {
                let members: Vec<_> = ty.parts().iter().map(|part| self.variant_name(part)).collect();
                let records = ty.parts().iter().filter(|part| matches!(part, Ty::Record(_))).count();
                let mut listed: Vec<_> = ty.parts().iter().zip(&members).collect();
                listed.sort_by_key(|(part, _)| self.lone(part).is_some());
                let listed = listed.iter().take(3).map(|it| it.1.as_str()).collect::<Vec<_>>().join(" or ");
                (vec![if members.len() > 2 || records > 1 { hint.into() } else { String::new() }, listed], members)
            }
        };
        let wishes: Vec<_> = wishes.iter().filter(|wish| !wish.is_empty()).map(|wish| pascal(wish)).collect();
        let wish = wishes.iter().find(|wish| !self.types.has(wish)).or(wishes.first());
        let (name, mut namer) = (self.types.take(wish.map_or("Unnamed", |wish| wish)), Namer::without("Self"));
        let members = members.iter().map(|member| namer.take(member)).collect();
        self.declared.push(Declared { ty: ty.clone(), name, members, methods: BTreeMap::new() });
        let last = self.declared.len() - 1;
        self.positions.insert(ty.clone(), last);
        &mut self.declared[last]
    }

    fn variant_name(&mut self, part: &Ty) -> String {
        match part {
            Ty::Model(class) => pascal(&self.classes[*class].name),
            Ty::Bool => "Bool".into(),
            Ty::Int => "Int".into(),
            Ty::Set(_) => "Set".into(),
            Ty::Seq(_) => "Seq".into(),
            Ty::Map(..) => "Map".into(),
            Ty::Tuple(items) if items.is_empty() => "Empty".into(),
            Ty::Tuple(_) => "Tuple".into(),
            _ => self.name(part),
        }
    }

    /// What the spec calls records of this shape: the one definition that is their set or makes one, or their one tag.
    fn record_names(&self, fields: &[(StringId, Ty)]) -> Vec<String> {
        let spec = self.spec;
        let fits = |given: &[(StringId, _)]| {
            given.len() == fields.len() && given.iter().all(|it| fields.iter().any(|field| field.0 == it.0))
        };
        let (mut sets, mut makers, mut tags) = (BTreeSet::new(), BTreeSet::new(), BTreeMap::new());
        for def in spec.defs.iter().filter(|def| def.kind == DefKind::Operator && !self.sources[def.span.file].built_in)
        {
            let name = def.name.rsplit('!').next().unwrap_or_default();
            match &spec[def.body].kind {
                ExprKind::RecordSet(given) if fits(given) => drop(sets.insert(name)),
                ExprKind::Record(given) if fits(given) && !def.params.is_empty() => drop(makers.insert(name)),
                _ => {}
            }
        }
        for expr in &spec.exprs {
            let given = if let ExprKind::Record(given) = &expr.kind { &given[..] } else { &[] };
            for &(field, value) in given.iter().filter(|_| fits(given)) {
                let tag = if let ExprKind::String(id) = spec[value].kind { spec[id].as_str() } else { "" };
                tags.entry(field).or_insert_with(BTreeSet::new).insert(tag);
            }
        }
        let unique = [sets, makers].into_iter().chain(tags.into_values()).filter(|names| names.len() == 1);
        unique.flatten().map(Into::into).collect()
    }

    /// Whether the derived `Ord` is TLA+'s order.
    pub fn is_ordered(&self, ty: &Ty) -> bool {
        let is_mingled = |ty: &Ty| {
            let class = |part: &Ty| if let Ty::Model(class) = part { &self.classes[*class].values[..] } else { &[] };
            !ty.parts().iter().flat_map(class).is_sorted()
        };
        ty.is_copy() && !ty.has(&mut |ty| is_mingled(ty))
    }
}

/// Each model value is in one class. The sets that the variables' types name come first.
fn classes(spec: &Spec, types: &Types) -> Vec<Class> {
    fn gather(ty: &Type, found: &mut Vec<Class>) {
        match ty {
            Type::Model { name, values } => found.push(Class { name: name.clone(), values: values.clone() }),
            Type::Set(inner) | Type::Seq(inner) => gather(inner, found),
            Type::Function(key, value) => [key, value].into_iter().for_each(|inner| gather(inner, found)),
            Type::Tuple(all) | Type::Union(all) => all.iter().for_each(|inner| gather(inner, found)),
            Type::Record(fields) => fields.iter().for_each(|field| gather(&field.1, found)),
            _ => {}
        }
    }
    let mut found = Vec::new();
    (0..spec.variables.len() as u32).for_each(|at| gather(&types.variable(spec, VarId(at)), &mut found));
    found.sort_by_key(|class| core::cmp::Reverse(class.values.len()));
    let constants = spec.def_ids().filter(|&def| spec[def].kind == DefKind::Constant);
    constants.for_each(|def| gather(&types.definition(spec, def), &mut found));
    found.extend(
        (0..).zip(&spec.model_values).map(|(at, name)| Class { name: name.clone(), values: vec![ModelValueId(at)] }),
    );
    let mut taken = BTreeSet::new();
    found.retain_mut(|class| {
        class.values.retain(|&value| taken.insert(value));
        !class.values.is_empty()
    });
    found.sort_by_key(|class| class.values[0]);
    found
}
