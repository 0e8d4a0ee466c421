//! A game's rules as HTML. A stranger wrote them, so they can hold no markup and fetch nothing.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

/// HTML in the Markdown stays text, and a picture becomes a link. Only links to the web are kept.
pub fn rules_html(markdown: &str) -> String {
    // The page has its own first heading.
    let lower = |level: HeadingLevel| HeadingLevel::try_from(level as usize + 1).unwrap_or(level);
    let mut is_linked = Vec::new();
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
        .filter_map(|event| {
            Some(match event {
                Event::Html(text) | Event::InlineHtml(text)
                    if text.starts_with("<!--") && text.trim_end().ends_with("-->") =>
                {
                    return None;
                }
                Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
                Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
                Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
                Event::Start(Tag::Heading { level, id, classes, attrs }) => {
                    Event::Start(Tag::Heading { level: lower(level), id, classes, attrs })
                }
                Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
                Event::Start(
                    Tag::Link { link_type, dest_url, title, id }
                    | Tag::Image { link_type, dest_url, title, id },
                ) => {
                    let is_web =
                        ["https://", "http://"].iter().any(|scheme| dest_url.starts_with(scheme));
                    is_linked.push(is_web);
                    is_web.then_some(Event::Start(Tag::Link { link_type, dest_url, title, id }))?
                }
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    is_linked.pop()?.then_some(Event::End(TagEnd::Link))?
                }
                other => other,
            })
        });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}

#[cfg(test)]
mod tests {
    use super::rules_html;

    #[test]
    fn nothing_in_it_runs_or_is_fetched() {
        let markdown = "# Rules\n<script>go()</script>\n\n*a* <b onclick=go()> [b](javascript:go()) [c](/jobs) ![d](https://example.org/d.png)";
        assert_eq!(
            rules_html(markdown),
            "<h2>Rules</h2>\n<p>&lt;script&gt;go()&lt;/script&gt;\n</p>\n\
             <p><em>a</em> &lt;b onclick=go()&gt; b c <a href=\"https://example.org/d.png\">d</a></p>\n"
        );
    }
}
