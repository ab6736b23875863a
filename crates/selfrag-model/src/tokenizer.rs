//! The tokenizers, built from the parts that a GGUF file holds.
//!
//! Neither knows an added or a control token, so all text is encoded as plain characters.

use std::collections::BTreeSet;

use candle_core::quantized::gguf_file::Value;
use selfrag_core::{
    Error, Order, Result, text,
    unicode::{Form, decomposed},
};
use tokenizers::{
    Encoding, Model, Normalizer, OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer,
    Token,
    models::{bpe::Vocab, unigram::Unigram, wordpiece::WordPiece},
    normalizers::{BertNormalizer, Precompiled},
    pre_tokenizers::{
        bert::BertPreTokenizer,
        metaspace::{Metaspace, PrependScheme},
        whitespace::WhitespaceSplit,
    },
};
use unicode_categories::UnicodeCategories;

use crate::{corrupt, shape::Metadata};

pub(crate) const KIND: &str = "tokenizer.ggml.model";
pub(crate) const TOKENS: &str = "tokenizer.ggml.tokens";
pub(crate) const SCORES: &str = "tokenizer.ggml.scores";
pub(crate) const TOKEN_TYPES: &str = "tokenizer.ggml.token_type";
pub(crate) const CHARACTER_MAP: &str = "tokenizer.ggml.precompiled_charsmap";
pub(crate) const ADDS_SPACE: &str = "tokenizer.ggml.add_space_prefix";
pub(crate) const START_ID: &str = "t5.decoder_start_token_id";
pub(crate) const END_ID: &str = "tokenizer.ggml.eos_token_id";
pub(crate) const UNKNOWN_ID: &str = "tokenizer.ggml.unknown_token_id";
/// GGUF's type of a piece that stands for text.
pub(crate) const NORMAL: i32 = 1;
/// Marks the start of a word.
pub(crate) const SPACE: char = '▁';

/// Well above the average, so that a text cut to this still fills its tokens.
const CHARS_A_TOKEN: usize = 16;

// Every back end's `select` takes these two columns for them, so a file must agree.
pub(crate) const START: u32 = 0;
pub(crate) const END: u32 = 1;

/// T5's tokenizer.
pub(crate) struct SentencePieces {
    /// The id of characters that no piece holds.
    pub unknown: u32,
    normalizer: Precompiled,
    metaspace: Metaspace,
    pieces: Vec<String>,
    scores: Vec<f32>,
    lowest_score: f32,
    /// The ids of the pieces that stand for text, in the order of that text.
    by_text: Vec<u32>,
}

impl SentencePieces {
    pub fn new(metadata: &Metadata) -> Result<Self> {
        expect_kind(metadata, "t5")?;
        let id = |key| metadata.get(key, Value::to_u32);
        let (start, end, unknown) = (id(START_ID)?, id(END_ID)?, id(UNKNOWN_ID)?);
        if (start, end) != (START, END) {
            return Err(corrupt(format!(
                "its output starts with token {start}, and ends with {end}"
            )));
        }
        let adds_space = metadata.get(ADDS_SPACE, Value::to_bool)?;
        let scheme = if adds_space { PrependScheme::Always } else { PrependScheme::Never };
        let types = metadata.list(TOKEN_TYPES, Value::to_i32)?;
        let mut scores = metadata.list(SCORES, Value::to_f32)?;
        let mut pieces = metadata.list(TOKENS, |piece| piece.to_string().cloned())?;
        if [types.len(), scores.len()] != [pieces.len(); 2] {
            return Err(corrupt("its tokens and their scores differ in number"));
        }
        let normal = (0..).zip(types).filter(|&(_, kind)| kind == NORMAL);
        let mut by_text: Vec<u32> = normal.map(|(id, _)| id).collect();
        pieces.truncate(by_text.last().map_or(0, |&last| last as usize + 1));
        scores.truncate(pieces.len());
        if unknown as usize >= pieces.len() {
            return Err(corrupt(format!("it has no token {unknown}")));
        }
        by_text.order_by_key(|&id| &pieces[id as usize]);
        let lowest_score = scores.iter().copied().fold(0.0, f32::min);
        let normalizer = Precompiled::from(&metadata.list(CHARACTER_MAP, Value::to_u8)?);
        let (normalizer, metaspace) =
            (normalizer.map_err(corrupt)?, Metaspace::new(SPACE, scheme, true));
        Ok(Self { unknown, normalizer, metaspace, pieces, scores, lowest_score, by_text })
    }

    /// The ids below this are `<pad>`, `</s>`, `<unk>` and the pieces of words.
    pub fn words(&self) -> usize {
        self.pieces.len()
    }

    pub fn piece(&self, id: u32) -> &str {
        &self.pieces[id as usize]
    }

    /// A model of the whole vocabulary takes about 20 MB, so one is made of just the pieces that
    /// stand in `text`, which are all that it could choose from.
    pub fn encode(&self, text: &str) -> Result<Encoding> {
        let words = split(text, &self.normalizer, &[&WhitespaceSplit, &self.metaspace])?;
        let mut present = BTreeSet::new();
        for (word, ..) in words.get_splits(OffsetReferential::Normalized, OffsetType::Byte) {
            present.extend(word.char_indices().flat_map(|(at, _)| self.starting(&word[at..])));
        }
        let scored = present.iter().map(|&id| (self.piece(id), self.scores[id as usize]));
        // No word holds a space, so none matches this stand-in for the unknown piece.
        let vocabulary = [(" ", self.lowest_score)].into_iter().chain(scored);
        let vocabulary = vocabulary.map(|(piece, score)| (piece.to_owned(), f64::from(score)));
        let model = Unigram::from(vocabulary.collect(), Some(0), false).map_err(corrupt)?;
        let ids: Vec<u32> = [self.unknown].into_iter().chain(present).collect();
        let renumbered = |token: Token| Token { id: ids[token.id as usize], ..token };
        encode(words, |word| Ok(model.tokenize(word)?.into_iter().map(renumbered).collect()))
    }

    /// The pieces with which `text` starts.
    fn starting(&self, text: &str) -> impl Iterator<Item = u32> {
        let starts = text.char_indices().map(|(at, last)| &text[..at + last.len_utf8()]);
        let mut later = &self.by_text[..];
        let nearest = starts.map_while(move |start| {
            later = &later[later.partition_point(|&id| self.piece(id) < start)..];
            later.first().filter(|&&id| self.piece(id).starts_with(start)).map(|&id| (id, start))
        });
        nearest.filter(|&(id, start)| self.piece(id) == start).map(|(id, _)| id)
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
        expect_kind(metadata, "bert")?;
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
        // The normaliser's own way to strip accents would link Unicode's tables.
        let mut text = decomposed(text::first_chars(text, limit * CHARS_A_TOKEN), Form::Canonical);
        text.retain(|letter| letter.is_ascii() || !letter.is_mark_nonspacing());
        let normalizer = BertNormalizer::new(true, true, Some(false), true);
        let words = split(&text, &normalizer, &[&BertPreTokenizer])?;
        let encoding = encode(words, |word| self.model.tokenize(word))?;
        let ids = &encoding.get_ids()[..encoding.len().min(limit - 2)];
        Ok([&[self.opening], ids, &[self.closing]].concat())
    }
}

fn expect_kind(metadata: &Metadata, kind: &str) -> Result<()> {
    match metadata.get(KIND, Value::to_string)? {
        found if found == kind => Ok(()),
        found => Err(corrupt(format!("its tokenizer is {found}, not {kind}"))),
    }
}

fn split(
    text: &str,
    normalizer: &impl Normalizer,
    splitters: &[&dyn PreTokenizer],
) -> Result<PreTokenizedString> {
    let mut words = PreTokenizedString::from(text);
    words.normalize(|text| normalizer.normalize(text)).map_err(refused)?;
    splitters.iter().try_for_each(|it| it.pre_tokenize(&mut words)).map_err(refused)?;
    Ok(words)
}

fn encode(
    mut words: PreTokenizedString,
    tokenize: impl Fn(&str) -> tokenizers::Result<Vec<Token>>,
) -> Result<Encoding> {
    words.tokenize(|word| tokenize(word.get())).map_err(refused)?;
    words.into_encoding(None, 0, OffsetType::Byte).map_err(refused)
}

fn refused(cause: tokenizers::Error) -> Error {
    Error::InvalidInput(format!("The text cannot be tokenized: {cause}"))
}
