//! Calls between Rust and generated code, in which everything is a 64-bit word.
//!
//! What must stay true: a word is read as the type that it was made from. Generated code passes the machine on which it
//! was called, and addresses of what the [`Workshop`](super::Workshop) keeps. It runs only while its
//! [`Code`](ravel_code::Code) lasts, on a thread to which that is attached.

#![allow(unsafe_code)]

use alloc::sync::Arc;
use core::num::NonZeroU64;
use core::ptr;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Then;
use crate::runtime::{Fault, Frame, Machine, Res, Sweep};
use crate::value::Value;

pub(super) trait Argument {
    /// # Safety
    /// The word was made from this type.
    unsafe fn from_word(word: u64) -> Self;
}

impl Argument for Value {
    #[inline(always)]
    unsafe fn from_word(word: u64) -> Value {
        // SAFETY: no value is zero.
        Value::from_bits(unsafe { NonZeroU64::new_unchecked(word) }.get())
    }
}

impl Argument for u64 {
    #[inline(always)]
    unsafe fn from_word(word: u64) -> u64 {
        word
    }
}

impl Argument for usize {
    #[inline(always)]
    unsafe fn from_word(word: u64) -> usize {
        word as usize
    }
}

impl Argument for Frame {
    #[inline(always)]
    unsafe fn from_word(word: u64) -> Frame {
        Frame(word as usize)
    }
}

impl<T> Argument for &T {
    #[inline(always)]
    unsafe fn from_word(word: u64) -> Self {
        // SAFETY: as the caller promises.
        unsafe { &*ptr::with_exposed_provenance(word as usize) }
    }
}

impl<T> Argument for Option<&T> {
    #[inline(always)]
    unsafe fn from_word(word: u64) -> Self {
        // SAFETY: as the caller promises.
        unsafe { ptr::with_exposed_provenance::<T>(word as usize).as_ref() }
    }
}

pub(super) fn address_of<T>(thing: &T) -> u64 {
    ptr::from_ref(thing).expose_provenance() as u64
}

/// A fault is zero.
pub(super) trait Answer {
    fn into_word(self) -> u64;
}

impl<T: Answer> Answer for Res<T> {
    #[inline(always)]
    fn into_word(self) -> u64 {
        self.map_or(0, T::into_word)
    }
}

impl Answer for Value {
    #[inline(always)]
    fn into_word(self) -> u64 {
        self.bits()
    }
}

impl Answer for bool {
    #[inline(always)]
    fn into_word(self) -> u64 {
        Value::bool(self).bits()
    }
}

impl Answer for () {
    #[inline(always)]
    fn into_word(self) -> u64 {
        Value::TRUE.bits()
    }
}

impl Answer for usize {
    #[inline(always)]
    fn into_word(self) -> u64 {
        self as u64
    }
}

impl Answer for Frame {
    #[inline(always)]
    fn into_word(self) -> u64 {
        self.0 as u64
    }
}

impl Answer for Sweep {
    #[inline(always)]
    fn into_word(self) -> u64 {
        self.0 as u64
    }
}

#[inline(always)]
fn result(word: u64) -> Res {
    if word == 0 { Err(Fault) } else { Ok(Value::from_bits(word)) }
}

#[inline(always)]
fn machine_word(m: &mut Machine) -> u64 {
    ptr::from_mut(m).expose_provenance() as u64
}

/// A function of the runtime that takes the machine and `N` more words.
#[derive(Clone, Copy)]
pub(super) struct Service<const N: usize>(usize);

impl<const N: usize> Service<N> {
    pub fn address(self) -> usize {
        self.0
    }
}

/// Defines a function that makes a [`Service`] of a closure that captures nothing.
macro_rules! service {
    ($name:ident, $count:literal $(, $word:ident: $type:ident)*) => {
        pub(super) fn $name<$($type: Argument,)* R: Answer, F>(_: F) -> Service<$count>
        where
            F: Fn(&mut Machine $(, $type)*) -> R + Copy + 'static,
        {
            extern "C" fn enter<$($type: Argument,)* R: Answer, F>(m: u64 $(, $word: u64)*) -> u64
            where
                F: Fn(&mut Machine $(, $type)*) -> R,
            {
                const { assert!(size_of::<F>() == 0) };
                // SAFETY: the closure has no bytes, and one was given. For the words, see the head of this file.
                unsafe {
                    let m = &mut *ptr::with_exposed_provenance_mut(m as usize);
                    core::mem::zeroed::<F>()(m $(, $type::from_word($word))*).into_word()
                }
            }
            Service((enter::<$($type,)* R, F> as *const ()).expose_provenance())
        }
    };
}

service!(service0, 0);
service!(service1, 1, a: A);
service!(service2, 2, a: A, b: B);
service!(service3, 3, a: A, b: B, c: C);

/// An operation on values, which closures call too.
#[derive(Clone, Copy)]
pub(super) struct Operation<const N: usize>(Service<N>);

impl<const N: usize> Operation<N> {
    pub fn service(self) -> Service<N> {
        self.0
    }
}

impl Operation<1> {
    pub fn unary(operation: impl Fn(&mut Machine, Value) -> Res + Copy + 'static) -> Self {
        Operation(service1(operation))
    }

    #[inline(always)]
    pub fn call(self, m: &mut Machine, a: Value) -> Res {
        // SAFETY: it was made with this signature.
        let enter: extern "C" fn(u64, u64) -> u64 = unsafe { core::mem::transmute(self.0.0) };
        result(enter(machine_word(m), a.bits()))
    }
}

impl Operation<2> {
    pub fn binary(operation: impl Fn(&mut Machine, Value, Value) -> Res + Copy + 'static) -> Self {
        Operation(service2(operation))
    }

    #[inline(always)]
    pub fn call(self, m: &mut Machine, a: Value, b: Value) -> Res {
        // SAFETY: it was made with this signature.
        let enter: extern "C" fn(u64, u64, u64) -> u64 = unsafe { core::mem::transmute(self.0.0) };
        result(enter(machine_word(m), a.bits(), b.bits()))
    }
}

/// A generated function, whose address is filled in once it is compiled.
#[derive(Clone, Default)]
pub(super) struct Link(Arc<AtomicUsize>);

impl Link {
    pub fn resolve(&self, address: usize) {
        self.0.store(address, Relaxed);
    }

    #[inline(always)]
    fn call(&self, m: &mut Machine, then: u64) -> Res {
        // SAFETY: whatever holds a link is put to use only after it is resolved. See also the head of this file.
        let function: extern "C" fn(u64, u64) -> u64 = unsafe { core::mem::transmute(self.0.load(Relaxed)) };
        result(function(machine_word(m), then))
    }

    #[inline(always)]
    pub fn evaluate(&self, m: &mut Machine) -> Res {
        self.call(m, 0)
    }

    #[inline(always)]
    pub fn act(&self, m: &mut Machine, then: Then) -> Res<bool> {
        self.call(m, address_of(&then)).map(|goes_on| goes_on == Value::TRUE)
    }
}
