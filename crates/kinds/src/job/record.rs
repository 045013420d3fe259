//! The named fields of a run's record, which is saved as one row of numbers.

/// The one place where a kind of experiment lists what a run records.
pub trait Layout {
    /// A record whose fields are each an `F`.
    type Record<F>;

    /// Makes a record. It calls `field` with the length of each field, in their saved order.
    fn fields<F>(&self, field: impl FnMut(usize) -> F) -> Self::Record<F>;

    /// How many numbers a record holds.
    fn width(&self) -> usize {
        let mut width = 0;
        self.fields(|length| width += length);
        width
    }

    /// The fields of a row of [`width`](Self::width) numbers.
    fn read<'a>(&self, mut row: &'a [f64]) -> Self::Record<&'a [f64]> {
        self.fields(|length| row.split_off(..length).expect("a whole record"))
    }

    /// The same, to be filled in.
    fn write<'a>(&self, mut row: &'a mut [f64]) -> Self::Record<&'a mut [f64]> {
        self.fields(|length| row.split_off_mut(..length).expect("a whole record"))
    }
}
