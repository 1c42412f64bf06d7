//! Indexes into the flat arrays of a context or a lattice.

/// What arrays of lists need of an id.
pub(crate) trait Id: Copy + Default + Ord {
    fn at(index: usize) -> Self;
    fn position(self) -> usize;
}

impl Id for u32 {
    #[inline]
    fn at(index: usize) -> Self {
        Self::try_from(index).expect("ids fit in 32 bits")
    }

    #[inline]
    fn position(self) -> usize {
        self as usize
    }
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Zeroable)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// The id with this index.
            ///
            /// # Panics
            /// If the index does not fit in 32 bits.
            #[inline]
            pub fn new(index: usize) -> Self {
                Self(u32::at(index))
            }

            /// The id as an array index.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Id for $name {
            #[inline]
            fn at(index: usize) -> Self {
                Self::new(index)
            }

            #[inline]
            fn position(self) -> usize {
                self.index()
            }
        }
    };
}

id! {
    /// An attribute of a context: its column number, from 0.
    AttributeId
}

id! {
    /// An object of a context. Until an object is removed, it is the row number, from 0.
    ObjectId
}

id! {
    /// A concept of a lattice. It stays valid for as long as the concept survives edits.
    ConceptId
}
