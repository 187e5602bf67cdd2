//! The commands that the native binary and the npm package share. The doc comments here are the help text.

use clap::{Subcommand, ValueHint};
use clap_complete::Shell;

use super::{
    Colors, Exit, Invocation, Output, Surroundings, certificate, check, contest, design, pcal, proof, storage,
};

#[derive(Subcommand)]
pub(super) enum Shared {
    /// Explore every state of a spec, a net or a design
    #[command(after_help = check::EXIT_CODES)]
    Check(storage::Search),

    /// Look for violations along random walks in a large model
    #[command(after_help = check::SIMULATE_EXIT_CODES)]
    Simulate(check::Simulate),

    /// Draw the state graph of a small model, or a counterexample
    #[command(after_help = check::GRAPH_EXIT_CODES)]
    Graph(check::Graph),

    /// Prove invariants with SAT solvers, without listing states
    #[command(after_help = proof::PROVE_EXIT_CODES)]
    Prove(proof::Prove),

    /// Check whether an invariant is inductive, and what breaks it
    #[command(after_help = proof::INDUCT_EXIT_CODES)]
    Induct(proof::Induct),

    /// Infer the type and the finite domain of each variable
    #[command(after_help = proof::TYPECHECK_EXIT_CODES)]
    Typecheck(proof::Typecheck),

    /// Check a model, and write a certificate for the verdict
    #[command(after_help = check::EXIT_CODES)]
    Certify(certificate::Certify),

    /// Confirm that a certificate proves its claim, with no search
    #[command(after_help = certificate::EXIT_CODES)]
    CertCheck(certificate::CertCheck),

    /// Translate the PlusCal algorithm of a file, in place
    Pcal(pcal::Pcal),

    /// Check a spec with TLC's flags, output and exit codes
    #[command(override_help = crate::tlc::HELP)]
    Tlc {
        #[arg(allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
        words: Vec<String>,
    },

    /// Examine a Petri net as the Model Checking Contest does
    #[command(visible_alias = "petri", after_help = contest::AFTER_HELP)]
    Mcc(contest::Contest),

    /// Check an AIGER design as the hardware competition does
    #[command(after_help = design::EXIT_CODES)]
    Aiger(design::Aiger),

    /// Check a BTOR2 design as the hardware competition does
    #[command(after_help = design::EXIT_CODES)]
    Btor2(design::Btor2),

    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell that will run the script
        shell: Shell,
    },
}

impl Shared {
    /// `tree` gives every command of this program.
    pub fn invocation(self, colors: Colors, around: &Surroundings, tree: impl Fn() -> clap::Command) -> Invocation {
        let mut invocation = match self {
            Shared::Check(check) => check.invocation(colors),
            Shared::Simulate(simulate) => simulate.invocation(colors, around.fresh_seed),
            Shared::Graph(graph) => graph.invocation(colors),
            Shared::Prove(prove) => prove.invocation(colors),
            Shared::Induct(induct) => induct.invocation(colors),
            Shared::Typecheck(typecheck) => typecheck.invocation(colors),
            Shared::Certify(certify) => certify.invocation(colors),
            Shared::CertCheck(check) => check.invocation(colors),
            Shared::Pcal(pcal) => pcal.invocation(colors),
            // The shell takes it before it asks for this.
            Shared::Tlc { .. } => {
                Invocation::Reply(Output::new(None, colors).mistake("`tlc` has to be the first argument", None))
            }
            Shared::Mcc(contest) => contest.invocation(colors, around.variable),
            Shared::Aiger(aiger) => aiger.invocation(colors),
            Shared::Btor2(btor2) => btor2.invocation(colors),
            Shared::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut tree(), "ravel", &mut script);
                Invocation::Reply(Exit::text(String::from_utf8_lossy(&script).into(), 0))
            }
        };
        if let Invocation::Check { request, output, .. }
        | Invocation::Certify { request, output, .. }
        | Invocation::Prove { request, output, .. }
        | Invocation::ProveAllSizes { request, output, .. }
        | Invocation::Watch { request, output }
        | Invocation::Graph { request, output } = &mut invocation
        {
            output.learn(request);
            if let Some(exit) = output.misnamed_trace().or_else(|| design::mistake(request, output)) {
                return Invocation::Reply(exit);
            }
        }
        invocation
    }
}
