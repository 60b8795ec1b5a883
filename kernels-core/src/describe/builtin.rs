/// A function whose body the code generator supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// Gives its argument the result's type, which has the same form on a device.
    Reinterpret,
    Numeric(Numeric),
    /// `(slice) -> usize`
    Len,
    /// `(slice, index) -> &T`, unchecked.
    Element,
    /// `(slice, start, len) -> &[T]`, unchecked.
    Subslice,
    /// `(slice, index or range)`, checked as `slice[…]` is, giving an `Option`.
    Get,
    /// `(slice, index or range)`, unchecked.
    GetUnchecked,
    /// All zero bytes, in the result's type.
    Zeroed,
    /// `() -> bool`: whether the function that calls the model is built with overflow checks.
    ChecksOverflow,
    /// `() -> bool`: whether the kernel keeps its bounds checks.
    ChecksIndices,
    Default,
    Clone,
    /// `(&mut target, &source)`
    CloneFrom,
    /// `(&value) -> bool`, a constant.
    IsClonedByCopying,
    /// `(&value) -> bool`, a constant.
    IsInteger,
    /// `(condition, then, otherwise)`, without a branch.
    Select,
    /// Not built in: a provided method of a trait, whose body runs unless the `impl` has its own.
    /// The body's loops draw their items in this way.
    Provided(Way),
    /// `(&a, &b) -> Ordering`
    Cmp,
    /// `(&a, &b) -> Option<Ordering>`
    PartialCmp,
    /// `From` and `Into`.
    From,
    /// `TryFrom` and `TryInto`, between integers or from a slice to an array.
    TryFrom,
    /// `(&range, &item) -> bool`
    RangeContains,
    /// `(&inclusive range) -> &T`
    RangeStart,
    /// `(&inclusive range) -> &T`
    RangeEnd,
    /// `(&inclusive range) -> bool`
    RangeIsExhausted,
    IntoIter,
    Adapt(Adaptor),
    /// `(&mut iterator) -> Option<T>`
    Next,
    /// `(&mut iterator) -> Option<T>`
    NextBack,
    /// `(&mut iterator, n) -> Option<T>`
    Nth,
    /// `(&mut iterator, n) -> Option<T>`
    NthBack,
    /// `(&mut peekable) -> Option<&T>`
    Peek,
    /// `(iterator)`, folded with this step; for `Each`, `(iterator, closure)`.
    Consume(FoldStep),
    /// `(&iterator) -> (usize, Option<usize>)`
    SizeHint,
    /// `(&iterator, &iterator) -> bool`: whether `eq` gives up without taking an item.
    LengthsDiffer,
    /// `(&iterator) -> usize`
    Remaining,
    /// `(&exact chunks) -> &[T]`
    Remainder,
    /// `(&mut T) -> &mut T`, which refers to shared memory.
    Scratch,
    /// `(Option<&room>, len, closure)`, which is passed a slice of shared memory.
    SharedSlice,
    /// `(count, closure)`
    Phase,
    /// `(slice, index, value)`, unchecked, giving the previous value unless the result is `()`.
    Atomic(Atomic),
    Thread(ThreadOp),
    /// `(&mut value) -> span of one`
    Lend,
    /// `(span of one struct of slots, step's index) -> &mut T`
    OwnSlot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreadOp {
    Index,
    Count,
    WarpSize,
    /// `(block) -> bool`, a constant of the printed source.
    IsAlone,
    /// `() -> bool`, likewise.
    HasWarps,
    /// `(span of one local) -> &mut T`, in a step.
    OwnCopy,
    Barrier,
    /// `(value, lane: u32)`, from a lane that exists.
    Shuffle,
    /// `(vote) -> u64`
    Ballot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numeric {
    /// `as`, to the result's type.
    Cast,
    /// Between a float and the unsigned integer of its size.
    Bitcast,
    /// On `u64`.
    MultiplyHigh,
    MulAdd,
    Unary(UnaryOp),
}

/// The code generator's IR has these as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// Wraps on integers.
    Negate,
    /// On `bool` and integers.
    Not,
    /// On `u32` and `u64`; gives `u32`.
    CountOnes,
    /// On `u32` and `u64`, 0 included; gives `u32`.
    LeadingZeros,
    // The rest take floats, and are exact.
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    RoundTiesEven,
}

/// An iterator built from its arguments, as `core`'s method of that name builds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Adaptor {
    /// Over references to a slice's elements.
    Elements,
    /// Over an array's elements, by value.
    Values,
    Chunks,
    ChunksExact,
    Windows,
    Rev,
    StepBy,
    Enumerate,
    Zip,
    Chain,
    Map,
    Filter,
    FilterMap,
    TakeWhile,
    Copied,
    Cloned,
    Take,
    Skip,
    SkipWhile,
    MapWhile,
    Scan,
    Inspect,
    Flatten,
    /// It becomes `Flatten` over `Map`.
    FlatMap,
    /// What `Flatten` becomes if its items are arrays, or references to them.
    FlattenArrays,
    Fuse,
    Cycle,
    Peekable,
    /// Over the value of an `Option`.
    Once,
    Repeat,
    FromFn,
    Successors,
    /// No iterator, but a closure that `core` passes to `fold`.
    Step(FoldStep),
}

/// What such a closure does with each item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FoldStep {
    Count,
    Last,
    Sum,
    Product,
    /// Calls the closure of `for_each`.
    Each,
    /// Does an adaptor's work, and calls the closure of the `fold` above it.
    Through,
    /// The same for `enumerate`, from the back.
    CountDown,
}

/// The method of `core` through which an iterator is asked for an item. Adaptors pass each on in
/// a way of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    Next,
    /// `try_fold`, on which `find`, `any` and their kin are built.
    Search,
    Fold,
    /// The access by index of `zip` and `take`, which know that the item exists.
    Indexed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
    Swap,
    /// Takes the expected value before the new one.
    CompareSwap,
}
