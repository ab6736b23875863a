//! The tokenizers, built from the parts that a GGUF file holds.
//!
//! Neither knows an added or a control token, so all text is encoded as plain characters.

use candle_core::quantized::gguf_file::Value;
use selfrag_core::{Error, Result, text};
use tokenizers::{
    Encoding, Model, Normalizer, OffsetType, PreTokenizedString, PreTokenizer,
    models::{bpe::Vocab, unigram::Unigram, wordpiece::WordPiece},
    normalizers::{BertNormalizer, Precompiled},
    pre_tokenizers::{bert::BertPreTokenizer, metaspace::Metaspace, whitespace::WhitespaceSplit},
};

use crate::{corrupt, shape::Metadata};

pub(crate) const TOKENS: &str = "tokenizer.ggml.tokens";
pub(crate) const SCORES: &str = "tokenizer.ggml.scores";
pub(crate) const TOKEN_TYPES: &str = "tokenizer.ggml.token_type";
pub(crate) const CHARACTER_MAP: &str = "tokenizer.ggml.precompiled_charsmap";
/// GGUF's type of a piece that stands for text.
pub(crate) const NORMAL: i32 = 1;
/// Marks the start of a word.
pub(crate) const SPACE: char = '▁';

/// Well above the average, so that a text cut to this still fills its tokens.
const CHARS_A_TOKEN: usize = 16;

pub(crate) const START: u32 = 0;
pub(crate) const END: u32 = 1;
pub(crate) const UNKNOWN: u32 = 2;

/// T5's tokenizer.
pub(crate) struct SentencePieces {
    normalizer: Precompiled,
    model: Unigram,
    pieces: Vec<String>,
}

impl SentencePieces {
    pub fn new(metadata: &Metadata) -> Result<Self> {
        let types = metadata.list(TOKEN_TYPES, Value::to_i32)?;
        let scores = metadata.list(SCORES, Value::to_f32)?;
        let mut pieces = metadata.list(TOKENS, |piece| piece.to_string().cloned())?;
        pieces.truncate(types.iter().rposition(|&kind| kind == NORMAL).map_or(0, |last| last + 1));
        // Text is split at spaces before it is looked up, so nothing matches a piece that has one.
        let vocabulary = pieces.iter().zip(types).zip(scores).map(|((piece, kind), score)| {
            (if kind == NORMAL { piece.clone() } else { format!(" {piece}") }, f64::from(score))
        });
        let model = Unigram::from(vocabulary.collect(), Some(UNKNOWN as usize), false);
        let normalizer = Precompiled::from(&metadata.list(CHARACTER_MAP, Value::to_u8)?);
        Ok(Self {
            normalizer: normalizer.map_err(corrupt)?,
            model: model.map_err(corrupt)?,
            pieces,
        })
    }

    /// The ids below this are `<pad>`, `</s>`, `<unk>` and the pieces of words.
    pub fn words(&self) -> usize {
        self.pieces.len()
    }

    pub fn piece(&self, id: u32) -> &str {
        &self.pieces[id as usize]
    }

    pub fn encode(&self, text: &str) -> Result<Encoding> {
        encode(text, &self.normalizer, &[&WhitespaceSplit, &Metaspace::default()], &self.model)
    }
}

/// BERT's tokenizer.
pub(crate) struct WordPieces {
    model: WordPiece,
    opening: u32,
    closing: u32,
}

impl WordPieces {
    pub fn new(metadata: &Metadata, embeddings: usize) -> Result<Self> {
        let types = metadata.list(TOKEN_TYPES, Value::to_i32)?;
        let pieces = metadata.list(TOKENS, Value::to_string)?;
        if pieces.len() > embeddings {
            return Err(corrupt("it has more tokens than embeddings"));
        }
        // GGUF marks the start of a word, where WordPiece marks its continuation.
        let spelled =
            pieces.iter().zip(types).map(|(piece, kind)| match piece.strip_prefix(SPACE) {
                Some(start) => start.to_owned(),
                None if kind == NORMAL => format!("##{piece}"),
                None => (*piece).clone(),
            });
        let vocabulary: Vocab = spelled.zip(0..).collect();
        let model = WordPiece::builder().vocab(vocabulary).build().map_err(corrupt)?;
        let id =
            |piece| model.token_to_id(piece).ok_or_else(|| corrupt(format!("it has no {piece}")));
        Ok(Self { opening: id("[CLS]")?, closing: id("[SEP]")?, model })
    }

    /// At most `limit` ids, with `[CLS]` and `[SEP]` around them.
    pub fn encode(&self, text: &str, limit: usize) -> Result<Vec<u32>> {
        let text = text::first_chars(text, limit * CHARS_A_TOKEN);
        let encoding = encode(text, &BertNormalizer::default(), &[&BertPreTokenizer], &self.model)?;
        let ids = &encoding.get_ids()[..encoding.len().min(limit - 2)];
        Ok([&[self.opening], ids, &[self.closing]].concat())
    }
}

fn encode(
    text: &str,
    normalizer: &impl Normalizer,
    splitters: &[&dyn PreTokenizer],
    model: &impl Model,
) -> Result<Encoding> {
    let run = || {
        let mut words = PreTokenizedString::from(text);
        words.normalize(|text| normalizer.normalize(text))?;
        splitters.iter().try_for_each(|splitter| splitter.pre_tokenize(&mut words))?;
        words.tokenize(|word| model.tokenize(word.get()))?;
        words.into_encoding(None, 0, OffsetType::Byte)
    };
    run().map_err(|cause| Error::InvalidInput(format!("The text cannot be tokenized: {cause}")))
}
