; What the solver is told about sets, functions, numbers and sequences. Each axiom is a theorem of TLA+.
;
; There is one sort, U. Nothing says what an operator gives outside its domain, or whether a number may be a string.
; A section is written out if the query uses every symbol in its heading. `eager` counts as used in an eager search.

;; Yes
(declare-const Yes U)
;; No
(declare-const No U)
(assert (distinct Yes No))
;; Mem
(declare-fun Mem (U U) Bool)

; SameSet and Same are equality. Asking for them tells the solver to look for a difference.
;; SameSet
(declare-fun SameSet (U U) Bool)
(declare-fun Odd (U U) U)
(assert (forall ((a U) (b U)) (! (and (= (SameSet a b) (= a b))
  (or (= a b) (not (= (Mem (Odd a b) a) (Mem (Odd a b) b))))) :pattern ((SameSet a b)))))
;; Key
(declare-fun Key (U U) U)
;; Same1
(declare-fun Same1 (U U) Bool)
(assert (forall ((f U) (g U)) (! (and (= (Same1 f g) (SameSet f g))
  (or (= f g) (not (IsFun f)) (not (IsFun g)) (not (SameSet (Dom f) (Dom g)))
      (and (Mem (Key f g) (Dom f)) (not (SameSet (App f (Key f g)) (App g (Key f g))))))) :pattern ((Same1 f g)))))
;; Same
(declare-fun Same (U U) Bool)
(assert (forall ((f U) (g U)) (! (and (= (Same f g) (SameSet f g))
  (or (= f g) (not (IsFun f)) (not (IsFun g)) (not (SameSet (Dom f) (Dom g)))
      (and (Mem (Key f g) (Dom f)) (not (Same1 (App f (Key f g)) (App g (Key f g))))))) :pattern ((Same f g)))))

;; Subset
(declare-fun Subset (U U) Bool)
(declare-fun Stray (U U) U)
(assert (forall ((a U) (b U) (x U)) (! (=> (and (Subset a b) (Mem x a)) (Mem x b)) :pattern ((Subset a b) (Mem x a)))))
(assert (forall ((a U) (b U)) (! (or (Subset a b) (and (Mem (Stray a b) a) (not (Mem (Stray a b) b))))
  :pattern ((Subset a b)))))
;; Subset eager
(assert (forall ((a U) (b U) (x U)) (! (=> (and (Subset a b) (Mem x a)) (Mem x b)) :pattern ((Subset a b) (Mem x b)))))
;; Empty
(declare-const Empty U)
(assert (forall ((x U)) (! (not (Mem x Empty)) :pattern ((Mem x Empty)))))
;; Cup
(declare-fun Cup (U U) U)
(assert (forall ((a U) (b U) (x U)) (! (= (Mem x (Cup a b)) (or (Mem x a) (Mem x b)))
  :pattern ((Mem x (Cup a b))) :pattern ((Cup a b) (Mem x a)) :pattern ((Cup a b) (Mem x b)))))
;; Cap
(declare-fun Cap (U U) U)
(assert (forall ((a U) (b U) (x U)) (! (= (Mem x (Cap a b)) (and (Mem x a) (Mem x b)))
  :pattern ((Mem x (Cap a b))) :pattern ((Cap a b) (Mem x a)) :pattern ((Cap a b) (Mem x b)))))
;; Minus
(declare-fun Minus (U U) U)
(assert (forall ((a U) (b U) (x U)) (! (= (Mem x (Minus a b)) (and (Mem x a) (not (Mem x b))))
  :pattern ((Mem x (Minus a b))) :pattern ((Minus a b) (Mem x a)))))
;; Pow
(declare-fun Pow (U) U)
(assert (forall ((a U) (b U)) (! (= (Mem a (Pow b)) (Subset a b))
  :pattern ((Mem a (Pow b))) :pattern ((Pow b) (Subset a b)))))
;; Pow eager
(assert (forall ((a U)) (! (and (Mem a (Pow a)) (Mem Empty (Pow a))) :pattern ((Pow a)))))
;; Flat
(declare-fun Flat (U) U)
(declare-fun Holder (U U) U)
(assert (forall ((a U) (x U)) (! (=> (Mem x (Flat a)) (and (Mem (Holder a x) a) (Mem x (Holder a x))))
  :pattern ((Mem x (Flat a))))))
(assert (forall ((a U) (b U) (x U)) (! (=> (and (Mem x b) (Mem b a)) (Mem x (Flat a)))
  :pattern ((Mem x (Flat a)) (Mem b a)) :pattern ((Flat a) (Mem b a) (Mem x b)))))
;; Strings
(declare-const Strings U)

;; IsFun
(declare-fun IsFun (U) Bool)
;; Dom
(declare-fun Dom (U) U)
;; App
(declare-fun App (U U) U)
; These tell domains apart: each set of field names has a number of its own, and so has each 1..n.
;; Fields
(declare-fun Fields (U) Int)
;; Items
(declare-fun Items (U) Int)
;; Funs
(declare-fun Funs (U U) U)
(declare-fun Miss (U U) U)
(assert (forall ((f U) (a U) (b U)) (! (ite (Mem f (Funs a b)) (and (IsFun f) (= (Dom f) a))
  (or (not (IsFun f)) (not (SameSet (Dom f) a)) (and (Mem (Miss f b) a) (not (Mem (App f (Miss f b)) b)))))
  :pattern ((Mem f (Funs a b))))))
(assert (forall ((f U) (a U) (b U) (x U)) (! (=> (and (Mem f (Funs a b)) (Mem x a)) (Mem (App f x) b))
  :pattern ((Mem f (Funs a b)) (App f x)))))
;; Funs eager
(assert (forall ((f U) (a U) (b U) (x U)) (! (=> (and (Mem f (Funs a b)) (Mem x a)) (Mem (App f x) b))
  :pattern ((Mem f (Funs a b)) (Mem x a)))))
;; Except
(declare-fun Except (U U U) U)
(assert (forall ((f U) (k U) (v U)) (! (and (IsFun (Except f k v)) (= (Dom (Except f k v)) (Dom f))
  (=> (Mem k (Dom f)) (= (App (Except f k v) k) v))) :pattern ((Except f k v)))))
(assert (forall ((f U) (k U) (v U) (x U)) (! (=> (Mem x (Dom f)) (or (= x k) (= (App (Except f k v) x) (App f x))))
  :pattern ((App (Except f k v) x)) :pattern ((Except f k v) (App f x)))))

;; Num
(declare-fun Num (Int) U)
(assert (forall ((n Int)) (! (and (Mem (Num n) Ints) (= (Val (Num n)) n)) :pattern ((Num n)))))
;; Val
(declare-fun Val (U) Int)
;; Ints
(declare-const Ints U)
(assert (forall ((x U)) (! (=> (Mem x Ints) (= x (Num (Val x)))) :pattern ((Mem x Ints)))))
;; Nats
(declare-const Nats U)
(assert (forall ((x U)) (! (= (Mem x Nats) (and (Mem x Ints) (<= 0 (Val x)))) :pattern ((Mem x Nats)))))
;; Nats eager
(assert (forall ((x U)) (! (= (Mem x Nats) (and (Mem x Ints) (<= 0 (Val x)))) :pattern ((Mem x Ints)))))
;; Range
(declare-fun Range (U U) U)
(assert (forall ((a U) (b U) (x U)) (! (= (Mem x (Range a b)) (and (Mem x Ints) (Le a x) (Le x b)))
  :pattern ((Mem x (Range a b))))))
;; Range eager
(assert (forall ((a U) (b U) (x U)) (! (= (Mem x (Range a b)) (and (Mem x Ints) (Le a x) (Le x b)))
  :pattern ((Range a b) (Mem x Ints)))))
;; Le
(declare-fun Le (U U) Bool)
(assert (forall ((a U) (b U)) (! (=> (and (Mem a Ints) (Mem b Ints)) (= (Le a b) (<= (Val a) (Val b))))
  :pattern ((Le a b)))))
;; Lt
(declare-fun Lt (U U) Bool)
(assert (forall ((a U) (b U)) (! (and (= (Lt a b) (and (Le a b) (not (= a b))))
  (=> (and (Mem a Ints) (Mem b Ints)) (= (Lt a b) (< (Val a) (Val b))))) :pattern ((Lt a b)))))
;; Add
(declare-fun Add (U U) U)
(assert (forall ((a U) (b U)) (! (=> (and (Mem a Ints) (Mem b Ints)) (= (Add a b) (Num (+ (Val a) (Val b)))))
  :pattern ((Add a b)))))
;; Sub
(declare-fun Sub (U U) U)
(assert (forall ((a U) (b U)) (! (=> (and (Mem a Ints) (Mem b Ints)) (= (Sub a b) (Num (- (Val a) (Val b)))))
  :pattern ((Sub a b)))))
;; Neg
(declare-fun Neg (U) U)
(assert (forall ((a U)) (! (=> (Mem a Ints) (= (Neg a) (Num (- (Val a))))) :pattern ((Neg a)))))
; Where an operand is a numeral, the query has a linear axiom for it, and `nonlinear` does not count as used.
;; Mul
(declare-fun Mul (U U) U)
;; Mul nonlinear
(assert (forall ((a U) (b U)) (! (=> (and (Mem a Ints) (Mem b Ints)) (= (Mul a b) (Num (* (Val a) (Val b)))))
  :pattern ((Mul a b)))))
;; Div
(declare-fun Div (U U) U)
;; Div nonlinear
(assert (forall ((a U) (b U)) (! (=> (and (Mem a Ints) (Mem b Ints) (< 0 (Val b)))
  (= (Div a b) (Num (div (Val a) (Val b))))) :pattern ((Div a b)))))
;; Mod
(declare-fun Mod (U U) U)
;; Mod nonlinear
(assert (forall ((a U) (b U)) (! (=> (and (Mem a Ints) (Mem b Ints) (< 0 (Val b)))
  (and (= (Mod a b) (Num (mod (Val a) (Val b)))) (=> (and (<= 0 (Val a)) (< (Val a) (Val b))) (= (Mod a b) a))))
  :pattern ((Mod a b)))))
;; Exp
(declare-fun Exp (U U) U)
(assert (forall ((a U) (b U)) (! (=> (and (Mem a Ints) (Mem b Ints) (<= 0 (Val b)) (not (= (Val a) (Val b) 0)))
  (and (Mem (Exp a b) Ints) (=> (< 0 (Val a)) (< 0 (Val (Exp a b))))
       (=> (= (Val b) 0) (= (Val (Exp a b)) 1)) (=> (= (Val b) 1) (= (Exp a b) a))
       (=> (= (Val b) 2) (= (Val (Exp a b)) (* (Val a) (Val a)))))) :pattern ((Exp a b)))))
(assert (forall ((a U) (b U) (c U)) (! (=> (and (Mem a Ints) (Mem b Ints) (Mem c Ints) (<= 0 (Val b))
  (not (= (Val a) 0)) (= (Val c) (+ (Val b) 1))) (= (Val (Exp a c)) (* (Val a) (Val (Exp a b)))))
  :pattern ((Exp a b) (Exp a c)))))

;; Len
(declare-fun Len (U) U)
;; IsSeq
(declare-fun IsSeq (U) Bool)
(assert (forall ((s U)) (! (=> (IsSeq s) (and (IsFun s) (Mem (Len s) Ints) (<= 0 (Val (Len s)))
  (= (Dom s) (Range (Num 1) (Len s))) (= (= (Val (Len s)) 0) (= s NoItems)))) :pattern ((IsSeq s)))))
(assert (forall ((s U) (n U)) (! (=> (and (IsFun s) (= (Dom s) (Range (Num 1) n)) (Mem n Ints))
  (and (IsSeq s) (ite (<= 0 (Val n)) (= (Len s) n) (= (Len s) (Num 0))))) :pattern ((Dom s) (Range (Num 1) n)))))
;; NoItems
(declare-const NoItems U)
(assert (and (IsSeq NoItems) (= (Len NoItems) (Num 0)) (= (Dom NoItems) Empty)))
;; Seqs
(declare-fun Seqs (U) U)
(declare-fun Place (U U) U)
(assert (forall ((s U) (a U)) (! (ite (Mem s (Seqs a)) (IsSeq s)
  (or (not (IsSeq s)) (and (Mem (Place s a) (Dom s)) (not (Mem (App s (Place s a)) a))))) :pattern ((Mem s (Seqs a))))))
(assert (forall ((s U) (a U) (i U)) (! (=> (and (Mem s (Seqs a)) (Mem i (Dom s))) (Mem (App s i) a))
  :pattern ((Mem s (Seqs a)) (App s i)))))
;; Append
(declare-fun Append (U U) U)
(assert (forall ((s U) (e U)) (! (=> (IsSeq s) (and (IsSeq (Append s e))
  (= (Len (Append s e)) (Num (+ (Val (Len s)) 1))) (= (App (Append s e) (Len (Append s e))) e))) :pattern ((Append s e)))))
(assert (forall ((s U) (e U) (i U)) (! (=> (and (IsSeq s) (Mem i (Dom s))) (= (App (Append s e) i) (App s i)))
  :pattern ((App (Append s e) i)) :pattern ((Append s e) (App s i)))))
;; Cat
(declare-fun Cat (U U) U)
(assert (forall ((s U) (t U)) (! (=> (and (IsSeq s) (IsSeq t)) (and (IsSeq (Cat s t))
  (= (Len (Cat s t)) (Num (+ (Val (Len s)) (Val (Len t))))))) :pattern ((Cat s t)))))
(assert (forall ((s U) (t U) (i U)) (! (=> (and (IsSeq s) (IsSeq t) (Mem i (Dom (Cat s t))))
  (ite (<= (Val i) (Val (Len s))) (= (App (Cat s t) i) (App s i))
       (= (App (Cat s t) i) (App t (Num (- (Val i) (Val (Len s))))))))
  :pattern ((App (Cat s t) i)) :pattern ((Cat s t) (App s i)))))
;; Cat eager
(assert (forall ((s U) (t U) (i U)) (! (=> (and (IsSeq s) (IsSeq t) (Mem i (Dom t)))
  (= (App (Cat s t) (Num (+ (Val i) (Val (Len s))))) (App t i))) :pattern ((Cat s t) (App t i)))))
;; Tail
(declare-fun Tail (U) U)
(assert (forall ((s U)) (! (=> (and (IsSeq s) (< 0 (Val (Len s))))
  (and (IsSeq (Tail s)) (= (Len (Tail s)) (Num (- (Val (Len s)) 1))))) :pattern ((Tail s)))))
(assert (forall ((s U) (i U)) (! (=> (and (IsSeq s) (Mem i Ints) (<= 1 (Val i)) (< (Val i) (Val (Len s))))
  (= (App (Tail s) i) (App s (Num (+ (Val i) 1))))) :pattern ((App (Tail s) i)))))
;; Tail eager
(assert (forall ((s U) (i U)) (! (=> (and (IsSeq s) (Mem i Ints) (< 1 (Val i)) (<= (Val i) (Val (Len s))))
  (= (App (Tail s) (Num (- (Val i) 1))) (App s i))) :pattern ((Tail s) (App s i)))))
;; Slice
(declare-fun Slice (U U U) U)
(assert (forall ((s U) (m U) (n U)) (! (=> (and (Mem m Ints) (Mem n Ints)) (and (IsSeq (Slice s m n))
  (= (Val (Len (Slice s m n))) (ite (<= (Val m) (Val n)) (+ (- (Val n) (Val m)) 1) 0)))) :pattern ((Slice s m n)))))
(assert (forall ((s U) (m U) (n U) (i U)) (! (=> (and (Mem m Ints) (Mem n Ints) (Mem i (Dom (Slice s m n))))
  (= (App (Slice s m n) i) (App s (Num (+ (Val i) (Val m) (- 1)))))) :pattern ((App (Slice s m n) i)))))
;; Slice eager
(assert (forall ((s U) (m U) (n U) (i U)) (! (=> (and (Mem m Ints) (Mem n Ints) (Mem i Ints)
  (<= (Val m) (Val i)) (<= (Val i) (Val n))) (= (App (Slice s m n) (Num (+ (- (Val i) (Val m)) 1))) (App s i)))
  :pattern ((Slice s m n) (App s i)))))

;; Finite
(declare-fun Finite (U) Bool)
(assert (Finite Empty))
(assert (forall ((a U) (b U)) (! (= (SameSet a b) (= a b)) :pattern ((Finite a) (Finite b)))))
;; Finite Cup
(assert (forall ((a U) (b U)) (! (= (Finite (Cup a b)) (and (Finite a) (Finite b))) :pattern ((Finite (Cup a b))))))
;; Card
(declare-fun Card (U) U)
(assert (forall ((a U)) (! (=> (Finite a) (and (Mem (Card a) Ints) (<= 0 (Val (Card a)))
  (= (= (Val (Card a)) 0) (SameSet a Empty)))) :pattern ((Card a)))))
