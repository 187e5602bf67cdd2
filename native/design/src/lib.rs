//! The loop of model, checker and counterexample.
