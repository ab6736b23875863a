/// The paper's thirteen reflection tokens, in the order of their vocabulary rows, then `</s>`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Token {
    Retrieval,
    NoRetrieval,
    ContinueToUseEvidence,
    Relevant,
    Irrelevant,
    FullySupported,
    PartiallySupported,
    NoSupport,
    Utility1,
    Utility2,
    Utility3,
    Utility4,
    Utility5,
    End,
}

impl Token {
    /// How many reflection tokens there are: all but `End`.
    pub const REFLECTIONS: usize = Self::End as usize;

    pub(crate) const RETRIEVE: [Self; 2] = [Self::Retrieval, Self::NoRetrieval];
    pub(crate) const RELEVANCE: [Self; 2] = [Self::Relevant, Self::Irrelevant];
    pub(crate) const SUPPORT: [Self; 3] =
        [Self::FullySupported, Self::PartiallySupported, Self::NoSupport];
    pub(crate) const UTILITY: [Self; 5] =
        [Self::Utility1, Self::Utility2, Self::Utility3, Self::Utility4, Self::Utility5];
    pub(crate) const NEXT: [Self; 3] = [Self::End, Self::ContinueToUseEvidence, Self::Retrieval];
}
