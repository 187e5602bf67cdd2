//! The lemmas, and a solver for each frame.
//!
//! Frame 0 is the initial states. Frame `i` is the states outside every cube that is stored at `i` or later. It holds
//! the initial states, and each successor of frame `i - 1`.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_circuit::Lit;

use super::model::Model;
use crate::cnf::Loaded;
use crate::sat::Solver;

/// After so many queries a solver is made anew, since some solvers keep a variable and a clause from each.
pub const SOLVER_LIFE: usize = 10_000;

/// Literals of latches in ascending order.
#[derive(Clone)]
pub struct Cube {
    pub lits: Arc<[Lit]>,
    /// A bit for each literal, which settles most tests for a subset.
    signature: u128,
}

impl Cube {
    pub fn new(lits: &[Lit]) -> Cube {
        debug_assert!(lits.is_sorted());
        let signature = lits.iter().fold(0, |bits, lit| bits | 1 << (lit.0.wrapping_mul(0x9e37_79b1) >> 25));
        Cube { lits: lits.into(), signature }
    }

    /// Whether the other cube has all of its literals.
    #[inline]
    fn subsumes(&self, other: &Cube) -> bool {
        self.signature & !other.signature == 0 && self.lits.len() <= other.lits.len() && {
            let mut rest = other.lits.iter();
            self.lits.iter().all(|lit| rest.find(|&other| other >= lit) == Some(lit))
        }
    }
}

pub struct Lemma {
    pub cube: Cube,
    /// A state of its frame with a successor in the cube, as a bit for each variable. Until another lemma excludes
    /// that state, this one cannot move on.
    pub obstacle: Option<Box<[u64]>>,
}

struct Frame<S> {
    lemmas: Vec<Lemma>,
    /// What it has come to exclude since its obstacles were last reviewed.
    news: Vec<Arc<[Lit]>>,
    /// Made when it is first needed.
    solver: Option<Loaded<S>>,
    /// The lemmas that the solver has, how many of them have been subsumed since, and the queries that it has had.
    given: usize,
    subsumed: usize,
    queries: usize,
}

pub struct Frames<S> {
    frames: Vec<Frame<S>>,
    /// What the lemmas take.
    bytes: usize,
    /// Work that no solver has counted.
    pub ticks: u64,
}

impl<S: Solver> Frames<S> {
    pub fn new() -> Frames<S> {
        let mut frames = Frames { frames: Vec::new(), bytes: 0, ticks: 0 };
        frames.extend();
        frames
    }

    pub fn extend(&mut self) {
        self.frames.push(Frame {
            lemmas: Vec::new(),
            news: Vec::new(),
            solver: None,
            given: 0,
            subsumed: 0,
            queries: 0,
        });
    }

    pub fn last(&self) -> usize {
        self.frames.len() - 1
    }

    pub fn stored_at(&mut self, frame: usize) -> &mut [Lemma] {
        &mut self.frames[frame].lemmas
    }

    /// All cubes that a frame after the first excludes.
    pub fn cubes(&self, frame: usize) -> impl Iterator<Item = &[Lit]> {
        self.frames[frame..].iter().flat_map(|frame| &frame.lemmas).map(|lemma| &*lemma.cube.lits)
    }

    /// The solver of a frame, for one more query. It has the constraints as facts.
    pub fn solver(&mut self, frame: usize, model: &Model) -> &mut Loaded<S> {
        let solver = self.frames[frame].solver.take().unwrap_or_else(|| self.make_solver(frame, model));
        self.frames[frame].queries += 1;
        self.frames[frame].solver.insert(solver)
    }

    fn make_solver(&mut self, frame: usize, model: &Model) -> Loaded<S> {
        let mut loaded = Loaded::<S>::new(&model.cnf);
        loaded.load(&model.cnf, &model.constraints);
        model.constraints.iter().for_each(|&lit| loaded.solver.add_fact(&[lit]));
        let mut given = 0;
        if frame == 0 {
            model.initial().for_each(|lit| loaded.solver.add_fact(&[lit]));
        } else {
            for cube in self.cubes(frame) {
                loaded.solver.add_fact(&negated(cube));
                given += 1;
            }
        }
        self.ticks += (model.cnf.vars() + 4 * given) as u64;
        let frame = &mut self.frames[frame];
        (frame.given, frame.subsumed, frame.queries) = (given, 0, 0);
        loaded
    }

    /// The last frame, from this one on, with one lemma that excludes the cube.
    pub fn last_excluding(&mut self, cube: &Cube, first: usize) -> Option<usize> {
        (first..self.frames.len()).rev().find(|&frame| self.subsuming(cube, frame).is_some())
    }

    /// A lemma that is stored at this frame and excludes the cube.
    pub fn subsuming(&mut self, cube: &Cube, frame: usize) -> Option<&[Lit]> {
        let lemmas = &self.frames[frame].lemmas;
        self.ticks += 1 + lemmas.len() as u64 / 32;
        lemmas.iter().rev().find(|lemma| lemma.cube.subsumes(cube)).map(|lemma| &*lemma.cube.lits)
    }

    /// Excludes a cube from the frames from 1 to `last`, and drops the lemmas that it makes useless.
    pub fn add(&mut self, lits: &[Lit], last: usize, model: &Model) {
        let (cube, clause) = (Cube::new(lits), negated(lits));
        let size = |lits: &[Lit]| 100 + 4 * lits.len() + model.latches() / 8;
        let mut subsumed = 0;
        for (back, frame) in self.frames[1..=last].iter_mut().rev().enumerate() {
            let mut known = false;
            self.ticks += 2 + frame.lemmas.len() as u64 / 16;
            frame.lemmas.retain(|lemma| {
                let (stronger, weaker) = (lemma.cube.subsumes(&cube), cube.subsumes(&lemma.cube));
                known |= stronger;
                if weaker {
                    subsumed += usize::from(!stronger);
                    self.bytes -= size(&lemma.cube.lits);
                }
                !weaker
            });
            // A lemma that is moving on must leave its old frame, even if the new one has no need of it.
            if known && back > 0 {
                break;
            }
            frame.news.push(cube.lits.clone());
            frame.given += 1;
            frame.subsumed += subsumed;
            if frame.subsumed > frame.given / 2 + 100 || frame.queries > SOLVER_LIFE {
                frame.solver = None;
            } else if let Some(loaded) = &mut frame.solver {
                loaded.solver.add_fact(&clause);
            }
        }
        self.bytes += size(lits);
        self.frames[last].lemmas.push(Lemma { cube, obstacle: None });
    }

    /// Forgets the obstacles that a frame no longer holds.
    pub fn review_obstacles(&mut self, frame: usize) {
        let Frame { lemmas, news, .. } = &mut self.frames[frame];
        self.ticks += 1 + (lemmas.len() * news.len()) as u64 / 16;
        for lemma in lemmas {
            lemma.obstacle.take_if(|state| {
                let holds = |lit: &Lit| (state[lit.node() / 64] >> (lit.node() % 64) & 1 == 1) != lit.is_negated();
                news.iter().any(|cube| cube.iter().all(holds))
            });
        }
        *news = Vec::new();
    }

    pub fn bytes(&self) -> usize {
        let bytes = |frame: &Frame<S>| {
            size_of::<Frame<S>>()
                + size_of_val(&frame.news[..])
                + frame.solver.as_ref().map_or(0, |loaded| loaded.solver.bytes())
        };
        self.frames.iter().map(bytes).fold(self.bytes, usize::saturating_add)
    }
}

pub fn negated(lits: &[Lit]) -> Vec<Lit> {
    lits.iter().map(|&lit| !lit).collect()
}
