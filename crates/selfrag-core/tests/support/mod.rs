//! A generator that plays a script, so that the loop's own choices can be seen.

use std::{cell::RefCell, sync::LazyLock};

use selfrag_core::*;

/// What the model thinks of one prompt. Each group is in the order of its tokens.
#[derive(Clone)]
pub struct Script {
    pub retrieve: f32,
    pub relevance: f32,
    pub text: String,
    pub support: [f32; 3],
    /// The probability of full support for a text that is put in its sentence's place.
    pub replaced: f32,
    pub utility: [f32; 5],
    pub next: [f32; 3],
}

pub const TABLE: &str = "table";
pub const STOP: [f32; 3] = [1.0, 0.0, 0.0];
pub const CONTINUE: [f32; 3] = [0.0, 1.0, 0.0];
pub const RETRIEVE: [f32; 3] = [0.0, 0.0, 1.0];

pub fn says(text: &str, relevance: f32, support: f32) -> Script {
    Script {
        retrieve: 0.9,
        relevance,
        text: text.into(),
        support: [support, 0.0, 1.0 - support],
        replaced: 1.0,
        utility: [0.0, 0.0, 0.0, 0.0, 1.0],
        next: STOP,
    }
}

/// Takes the passage, which is empty at the gate, and the answer so far; or `TABLE` and the cells.
pub type Model<'a> = &'a dyn Fn(&str, &str) -> Script;

pub struct Scripted<'a> {
    pub model: Model<'a>,
    pub second: Option<Model<'a>>,
    pub tuning: &'a Tuning,
}

/// Sure from a support of 0.8, or from less when two readers agree.
pub static TUNING: LazyLock<Tuning> = LazyLock::new(|| {
    let weights =
        [("support".into(), 1.0), ("query".into(), 1.0), ("agreement".into(), 2.0)].into();
    let fit = Some(Fit { bias: 0.0, weights, sure: 0.8, least: 0.53 });
    let calibration = Calibration { answer: fit.clone(), table: fit.clone(), claim: fit };
    Tuning {
        calibration,
        plan: Some(Planning { lookups: 3 }),
        passages: 3,
        settled: 0.95,
        ..Tuning::default()
    }
});

pub fn scripted(model: Model<'_>) -> Scripted<'_> {
    Scripted { model, second: None, tuning: &TUNING }
}

pub struct Playing {
    script: Script,
    unwritten: String,
    written: String,
}

impl Generator for Scripted<'_> {
    type Sequence<'a>
        = Playing
    where
        Self: 'a;

    async fn read(&self, prompt: Prompt<'_>) -> Result<Playing> {
        let script = match prompt {
            Prompt::Decide(context) => (self.model)("", context.so_far),
            Prompt::Branch(context, passage) => (self.model)(&passage.text, context.so_far),
            Prompt::Verify(claim, passage) => (self.model)(&passage.text, claim),
            Prompt::Table { cells, .. } => (self.model)(TABLE, cells),
        };
        Ok(Playing { unwritten: script.text.clone(), script, written: String::new() })
    }

    fn is_refusal(&self, sentence: &str) -> bool {
        sentence == "unanswerable"
    }

    fn knows(&self, word: &str) -> bool {
        word == "contact"
    }

    fn tuning(&self) -> &Tuning {
        self.tuning
    }

    fn second(&self) -> Option<Self> {
        Some(Self { model: self.second?, second: None, ..*self })
    }
}

impl Sequence for Playing {
    fn prompt_tokens(&self) -> usize {
        100
    }

    async fn probabilities<const N: usize>(&mut self, group: [Token; N]) -> Result<[f32; N]> {
        let Script { retrieve, relevance, support, utility, next, .. } = &self.script;
        let group: &[f32] = match group[0] {
            Token::Retrieval => &[*retrieve, 1.0 - retrieve],
            Token::Relevant => &[*relevance, 1.0 - relevance],
            Token::FullySupported => support,
            Token::Utility1 => utility,
            _ => next,
        };
        Ok(group.try_into().unwrap())
    }

    fn push(&mut self, _: Token) {}

    async fn write_word(&mut self, may_end: bool) -> Result<Word> {
        let is_forced = self.unwritten.trim().is_empty() && !may_end;
        if is_forced {
            self.unwritten = "forced".into();
        }
        let len = self.unwritten.split_whitespace().next().map_or(0, str::len);
        self.take(len);
        Ok(Word { log_probability: if is_forced { -9.0 } else { -0.1 }, is_end: len == 0 })
    }

    /// A script that goes on with none of the phrases gets the first, and does not want it.
    async fn choose(&mut self, among: &[Phrase]) -> Result<Chosen> {
        let among: Vec<_> = among.iter().map(|it| it.text.clone()).collect();
        let rest = self.unwritten.trim();
        let fits =
            |&at: &usize| rest.starts_with(&among[at]) && among[at].is_empty() == rest.is_empty();
        let index = (0..among.len()).filter(fits).max_by_key(|&at| among[at].len());
        self.take(index.map_or(0, |at| among[at].len()));
        let probability = if index.is_some() { 0.99 } else { 0.0 };
        Ok(Chosen { index: index.unwrap_or(0), probability, rival: None, tokens: 1 })
    }

    fn replace(&mut self, text: &str) -> Result<Option<usize>> {
        self.script.support = [self.script.replaced, 0.0, 1.0 - self.script.replaced];
        self.script.utility = [0.0, 0.0, 0.0, 0.0, 1.0];
        Ok(Some(text.split_whitespace().count()))
    }

    fn text(&self) -> String {
        self.written.trim().into()
    }
}

impl Playing {
    fn take(&mut self, len: usize) {
        let space = self.unwritten.len() - self.unwritten.trim_start().len();
        self.written.extend(self.unwritten.drain(..space + len));
    }
}

/// Gives its passages in order. One written `query => text` is found by that query alone.
pub struct Shelf<'a>(pub &'a [&'a str]);

/// `name| text` is in a document of that name, and `name > heading| text` under that heading. Lines
/// with a dash are a list, and `a: 1; b: 2` is a row of the document's table.
fn passage((start, written): (usize, &&str)) -> Passage {
    let written = written.split_once(" => ").map_or(*written, |it| it.1);
    let (name, text) = written.split_once("| ").unwrap_or(("", written));
    let (name, heading) = name.split_once(" > ").unwrap_or((name, ""));
    let [document, source, heading] = [name, name, heading].map(String::from);
    let place = Place { document, source, heading, start: start * 1000, ..Place::default() };
    let list = text.find("- ").map(|at| Stretch { form: Form::List, range: at..text.len() });
    let is_row = text.contains(": ") && text.starts_with(char::is_uppercase);
    let row = is_row.then_some(Stretch { form: Form::Row, range: 0..text.len() });
    let (table, stretches) = (row.as_ref().map(|_| 0), Vec::from_iter(list.or(row)));
    Passage { place, text: text.into(), stretches, table, ..Passage::default() }
}

impl Shelf<'_> {
    fn all(&self) -> impl Iterator<Item = Passage> {
        self.0.iter().enumerate().map(passage)
    }

    fn within(&self, place: &Place) -> Vec<Passage> {
        self.all().filter(|it| it.place.document == place.document).collect()
    }
}

impl Retriever for Shelf<'_> {
    async fn retrieve(
        &self,
        Search { query, count, reach, .. }: Search<'_>,
    ) -> Result<Vec<Passage>> {
        let is_found =
            |(_, it): &(usize, &&str)| it.split_once(" => ").is_none_or(|it| it.0 == query);
        let found: Vec<_> = self.0.iter().enumerate().filter(is_found).map(passage).collect();
        let is_grouped = |a: &Passage, b: &Passage| {
            reach == Reach::EachDocument && a.place.document == b.place.document
        };
        Ok(found
            .chunk_by(is_grouped)
            .take(count)
            .flat_map(|it| it.iter().take(2).cloned())
            .collect())
    }

    async fn documents(&self, _: &str, count: usize) -> Result<Documents> {
        let mut openings: Vec<_> = self.all().collect();
        openings.dedup_by_key(|it| it.place.document.clone());
        let all = openings.len();
        openings.truncate(count);
        Ok(Documents { are_named: false, count: all, openings })
    }

    async fn sections(&self, document: &Place, count: usize) -> Result<Vec<Passage>> {
        let mut sections = self.within(document);
        sections.dedup_by_key(|it| it.place.heading.clone());
        sections.truncate(count);
        Ok(sections)
    }

    async fn around(&self, place: &Place, _: usize) -> Result<Vec<Passage>> {
        Ok(self.within(place))
    }

    async fn table(&self, row: &Passage) -> Result<Option<Table>> {
        let fields = |row: &Passage| -> (Vec<String>, Vec<String>) {
            let pairs = row.text.split("; ").map(|it| it.split_once(": ").unwrap());
            pairs.map(|(name, cell)| (name.to_owned(), cell.to_owned())).unzip()
        };
        let (names, cells) = fields(row);
        let column = |(name, cell): (String, String)| {
            let values = match cell.parse::<f64>() {
                Ok(_) => Values::Number,
                _ if cell.starts_with("20") => Values::Date,
                _ => Values::Text,
            };
            Column { name, values, unit: None }
        };
        let rows = self
            .within(&row.place)
            .into_iter()
            .map(|passage| Row { cells: fields(&passage).1, passage });
        let columns = names.into_iter().zip(cells).map(column).collect();
        Ok(Some(Table { name: String::new(), columns, rows: rows.collect() }))
    }
}

pub fn asking(question: &str) -> Request {
    Request { question: question.into(), ..Request::default() }
}

pub fn request() -> Request {
    asking("When?")
}

pub fn run(
    request: &Request,
    passages: &[&str],
    model: impl Fn(&str, &str) -> Script,
) -> (Answer, Vec<Event>) {
    run_with(request, passages, &scripted(&model))
}

pub fn run_with(request: &Request, passages: &[&str], model: &Scripted) -> (Answer, Vec<Event>) {
    let events = RefCell::new(Vec::new());
    let observer = |event| events.borrow_mut().push(event);
    let answer = pollster::block_on(ask(model, &Shelf(passages), request, &observer));
    (answer.unwrap(), events.into_inner())
}
