//! Turns the HTML of an answer into an entry.

use scraper::ElementRef;

use crate::heading::Heading;
use crate::language::Language;
use crate::{Accepted, Draft, html, names};

/// The parts of a stack snippet that are not its program.
const PAGE_LABELS: [&str; 2] = ["css", "html"];

/// Why an answer gave no entry.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Skip {
    /// The API gave no text for it.
    #[error("the API sent no text for it")]
    NoBody,
    /// There is no heading to name it from.
    #[error("it has no heading above its code")]
    NoHeading,
    /// Its heading holds no usable name.
    #[error("its heading has no letter or digit to name a file with")]
    NoName,
    /// It has no code block.
    #[error("it has no code block")]
    NoCode,
    /// It is over a limit.
    #[error("its {part} has more than {largest} bytes, which is the limit")]
    TooLarge {
        /// What is too large.
        part: &'static str,
        /// The limit, in bytes.
        largest: u64,
    },
    /// Its HTML would take too long to parse.
    #[error("it has too many HTML tags or attributes")]
    TooMuchMarkup,
    /// It is in this language, which the game does not play.
    #[error("it is in {0}, which the game does not play")]
    Language(&'static str),
}

struct Block<'a> {
    element: ElementRef<'a>,
    code: String,
    language: Option<Language>,
}

pub(crate) fn draft(body: &str, accepted: Accepted) -> Result<Draft, Skip> {
    let html = html::parse(body)?;
    let elements: Vec<_> = html.root_element().descendent_elements().collect();
    let blocks: Vec<_> = elements.iter().copied().filter_map(Block::read).collect();
    let (index, block) = (blocks.iter().enumerate().rev())
        .max_by_key(|(_, block)| (block.promise(accepted), block.code.len()))
        .ok_or(Skip::NoCode)?;
    let above = elements.iter().copied().take_while(|element| *element != block.element);
    let heading = Heading::find(above).ok_or(Skip::NoHeading)?;
    let name = names::safe_stem(&heading.name).ok_or(Skip::NoName)?;
    if block.code.len() as u64 > accepted.largest {
        return Err(Skip::TooLarge { part: "code", largest: accepted.largest });
    }
    let mut notes = Vec::new();
    if blocks.len() > 1 {
        notes.push(format!("took code block {} of {}", index + 1, blocks.len()));
    }
    let language = block.language.or(heading.language).map(Language::as_text);
    let extension = accepted.extension(language, &mut notes)?;
    Ok(Draft { name, extension, code: block.code.clone().into(), notes })
}

impl<'a> Block<'a> {
    fn read(element: ElementRef<'a>) -> Option<Self> {
        let is_block = |element: ElementRef| element.value().name() == "pre";
        if !is_block(element) || element.ancestors().filter_map(ElementRef::wrap).any(is_block) {
            return None;
        }
        let label = (element.descendent_elements().flat_map(|part| part.value().classes()))
            .find_map(|class| class.strip_prefix("lang-").or(class.strip_prefix("language-")));
        let mut code: String = element.text().collect();
        if code.trim().is_empty() || label.is_some_and(|label| PAGE_LABELS.contains(&label)) {
            return None;
        }
        if !code.ends_with('\n') {
            code.push('\n');
        }
        Some(Self { element, code, language: label.and_then(Language::named) })
    }

    /// Higher for a block that is likelier to be the entry than its output or its generator.
    fn promise(&self, accepted: Accepted) -> i8 {
        match self.language.map(Language::as_text) {
            None => 0,
            // A shell block is nearly always the command that runs the entry.
            shell if shell == Language::named("sh") => -1,
            Some(language) if accepted.takes(language) => 1,
            Some(_) => -1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CODE: &str = "<pre><code>go()\n</code></pre>";
    const HOSTED: Accepted =
        Accepted { extensions: &["js", "py", "wat"], has_own_language: false, largest: 100 };

    fn file(body: &str, accepted: Accepted) -> Result<String, Skip> {
        draft(body, accepted).map(|draft| format!("{}.{}", draft.name, draft.extension))
    }

    #[test]
    fn headings_give_the_name_and_the_language() {
        for (heading, expected) in [
            ("<h1>Moth, Python 3</h1>", "Moth.py"),
            ("<h2>Python 3.11 - Moth</h2>", "Moth.py"),
            ("<h3><a href=\"https://example.org/?a=\">Moth</a> (JavaScript ES6)</h3>", "Moth.js"),
            ("<h1>C++17: Half-Moth, 20 lines</h1>", "Half-Moth.cpp"),
            ("<h1>Moth — WebAssembly</h1>", "Moth.wat"),
            ("<h1><s>Grub</s> Moth&#39;s Caf&eacute;</h1>", "Moth's Café.txt"),
            ("<h1>Python</h1>", "Python.txt"),
            ("<h1>Ruby, Python</h1>", "Ruby.py"),
            ("<p><strong>Moth</strong>, Node.js<br>It flies.</p><h2>Code</h2>", "Moth.js"),
            ("<p><b>Moth</b> flies at lamps.</p>", "Moth.txt"),
            ("<p><b>Edit 2</b>: faster.</p><p><b>Never</b> lands.</p><h1>Moth</h1>", "Moth.txt"),
            ("<h1> </h1><h2>Moth</h2>", "Moth.txt"),
        ] {
            assert_eq!(file(&format!("{heading}{CODE}"), Accepted::default()).unwrap(), expected);
        }
    }

    #[test]
    fn the_program_is_chosen_among_the_blocks() {
        let program = "a &lt; b &amp;&amp;\n\t&quot;&amp;lt;&quot;";
        let long = "a much longer block than the program itself is";
        for blocks in [
            format!("<pre>x</pre><pre><code>{program}</code></pre><pre>y</pre>"),
            format!("<pre>{long}</pre><pre><code class=\"language-js\">{program}</code></pre>"),
            format!("<pre class=\"lang-java\">{long}</pre><pre>{program}</pre>"),
            format!(
                "<div class=\"snippet\"><pre class=\"snippet-code-js lang-js\">{program}</pre>\
                 <pre class=\"snippet-code-html lang-html\">{long}</pre></div>"
            ),
        ] {
            let draft = draft(&format!("<h1>Moth</h1>{blocks}"), HOSTED).unwrap();
            assert_eq!(str::from_utf8(&draft.code), Ok("a < b &&\n\t\"&lt;\"\n"), "{blocks}");
        }
    }

    #[test]
    fn guesses_are_noted() {
        assert_eq!(
            draft(&format!("<h1>Moth</h1><pre>x</pre>{CODE}"), HOSTED).unwrap().notes,
            ["took code block 2 of 2", "no language is stated, so .js is a guess"]
        );
    }

    #[test]
    fn a_game_with_its_own_language_ignores_highlighting() {
        let own = Accepted { extensions: &["bot"], has_own_language: true, largest: 100 };
        assert_eq!(file("<h1>Moth</h1><pre class=\"lang-c\">x</pre>", own).unwrap(), "Moth.bot");
    }

    #[test]
    fn each_skip_has_its_reason() {
        for (body, skip) in [
            ("<h1>Moth</h1><p><code>inline</code></p><pre> </pre>".into(), Skip::NoCode),
            (format!("<p>Mine:</p>{CODE}<h2>Explanation</h2>"), Skip::NoHeading),
            (format!("<h1>../..</h1>{CODE}"), Skip::NoName),
            (format!("<h1>Moth, Java 8</h1>{CODE}"), Skip::Language("Java")),
            (
                format!("<h1>Moth</h1><pre>{}</pre>", "x".repeat(100)),
                Skip::TooLarge { part: "code", largest: 100 },
            ),
            ("x".repeat(1 << 20), Skip::TooLarge { part: "text", largest: 512 << 10 }),
        ] {
            assert_eq!(file(&body, HOSTED), Err(skip));
        }
    }

    #[test]
    fn costly_markup_is_not_parsed() {
        let attributes = |count| (0..count).map(|n| format!(" a{n}")).collect::<String>();
        for body in [
            "<div>".repeat(100_000),
            format!("<b{}>", attributes(50_000)),
            format!("<p><b a='>'{}<x>{}", attributes(10_000), "<p>x".repeat(1000)),
            format!("<p><b a=\"<x>\"{}>{}", attributes(10_000), "<p>x".repeat(1000)),
        ] {
            assert_eq!(file(&body, HOSTED), Err(Skip::TooMuchMarkup));
        }
    }

    #[test]
    fn the_deepest_nesting_allowed_fits_a_small_stack() {
        for tag in ["<b>", "<div>", "<pre>", "<blockquote>"] {
            let nest = tag.repeat(950);
            let body = format!("<h1>{}Moth</h1>{nest}{CODE}", "<span>".repeat(950));
            let reader = std::thread::Builder::new().stack_size(128 << 10);
            let read = reader.spawn(move || file(&body, HOSTED)).unwrap().join().unwrap();
            assert_eq!(read.unwrap(), "Moth.js");
        }
    }
}
