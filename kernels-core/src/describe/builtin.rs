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
    Default,
    Clone,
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
    IntoIter,
    Adapt(Adaptor),
    /// `(&mut iterator) -> Option<T>`
    Next,
    /// `(&mut iterator) -> Option<T>`
    NextBack,
    /// `(&iterator) -> usize`
    Remaining,
    /// `(&exact chunks) -> &[T]`
    Remainder,
    /// `(&mut T) -> &mut T`, which refers to shared memory.
    Scratch,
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
    Barrier,
    /// `(value, lane: u32)`, from a lane that exists.
    Shuffle,
    /// `(thread, vote) -> u64`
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
    /// On `u32` and `u64`.
    CountOnes,
    /// On `u32` and `u64`.
    LeadingZeros,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    RoundTiesEven,
    MulAdd,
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
